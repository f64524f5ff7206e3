//! The private folder that a script runs from, and its environment.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use skills_core::Litter;
use skills_runtime::{CatalogRef, SkillRef};
use tempfile::TempDir;

use super::arguments;
use super::cancel::Waiter;
use crate::Context;
use crate::Result;
use crate::secrets::{JUDGE_KEY, TOKEN};

/// How Python is started and waited for.
#[derive(Clone)]
pub(super) struct Python {
    pub program: OsString,
    pub env: Vec<(OsString, OsString)>,
    pub waiter: Waiter,
}

pub(super) struct Workspace<'a> {
    pub python: &'a Python,
    pub skill: SkillRef<'a>,
    pub root: TempDir,
    pub skill_folder: PathBuf,
    /// Of the files of the skill and its siblings, but for their SKILL.md.
    pub digest: String,
}

impl<'a> Workspace<'a> {
    pub fn new(python: &'a Python, catalog: &CatalogRef<'a>, skill: SkillRef<'a>) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let root = builder.prefix("skillbake-").tempdir().context("create a private folder")?;
        let skills = root.path().join("skills");
        let mut hasher = skills_core::Hasher::default();
        for needed in catalog.beside(skill) {
            for file in needed.files().skip(1) {
                hasher.update(format!("{file}\0{}", file.sha256()).as_bytes());
            }
            skills_disk::skill::write(&skills.join(needed.bare_name()), needed)?;
        }
        for (path, bytes, executable) in skill.shared_files() {
            skills_disk::write_new(&root.path().join("lib").join(path), bytes, executable)?;
        }
        Ok(Self {
            python,
            skill,
            skill_folder: skills.join(skill.bare_name()),
            root,
            digest: hasher.hex(),
        })
    }

    /// What is in the folder now, apart from Python's own caches.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let walk = walkdir::WalkDir::new(self.root.path()).into_iter();
        let entries = walk
            .filter_entry(|entry| {
                entry.file_name().to_str().and_then(Litter::of) != Some(Litter::Bytecode)
            })
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .filter_map(|file| Some(file.path().strip_prefix(self.root.path()).ok()?.into()))
            .collect()
    }

    pub fn command(&self, python: &Path) -> Result<Command> {
        let mut command = Command::new(python);
        command.env_remove(TOKEN).env_remove(JUDGE_KEY);
        match super::data::folder(self.skill) {
            Some(folder) => command.env("SKILL_DATA_DIR", folder),
            None => command.env_remove("SKILL_DATA_DIR"),
        };
        // An outer run's arguments are not this one's.
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(arguments::PREFIX))
        {
            command.env_remove(name);
        }
        let prepend = |folder: PathBuf, name: &str| {
            let given = self
                .python
                .env
                .iter()
                .rfind(|(other, _)| other == name)
                .map(|(_, value)| value.clone());
            let rest = given.or_else(|| env::var_os(name)).filter(|rest| !rest.is_empty());
            env::join_paths([folder].into_iter().chain(rest.iter().flat_map(env::split_paths)))
                .context("extend a search path")
        };
        command.envs(self.python.env.iter().cloned());
        command.env("PYTHONPATH", prepend(self.root.path().join("lib"), "PYTHONPATH")?);
        command
            .env("PYTHONUTF8", "1")
            .env("PYTHONIOENCODING", "utf-8")
            .env("SKILL_DIR", &self.skill_folder);
        if let Some(programs) = python.parent().filter(|_| python != self.python.program) {
            command.env("PATH", prepend(programs.to_owned(), "PATH")?);
        }
        Ok(command)
    }
}
