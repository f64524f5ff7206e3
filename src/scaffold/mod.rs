//! Starts a new skill that passes its tree's own checks.

mod entry;
mod template;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use skills_compiler::__private::{TREE_SETTINGS, name_fault};
use skills_compiler::{Finding, Source};

use self::template::Placeholders;
use crate::{Error, Result, folder};

const NEW_SETTINGS: &str =
    "# The settings of this tree. Every key is optional.\nname = \"skills\"\n";
const ENV_TEMPLATE: &str = "\
# Variables for the scripts. Copy this to .env, keep that out of git, and pass it with
# `skillbake run NAME --env-file .env`. Names that start with a dot never ship.
# LLM_API_KEY=
";

pub(crate) struct NewSkill<'a> {
    /// The name, after any category folders.
    pub path: &'a str,
    pub summary: Option<&'a str>,
    pub description: Option<&'a str>,
    pub script: bool,
    pub template: Option<&'a Path>,
}

/// What has been created, which is removed again unless it is kept.
#[derive(Default)]
struct Created {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Created {
    fn file(&mut self, path: PathBuf, bytes: &[u8], executable: bool) -> Result<()> {
        let missing = path
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        self.folders.extend(missing.map(Path::to_owned));
        folder::write_new(&path, bytes, executable)?;
        self.files.push(path);
        Ok(())
    }
}

impl Drop for Created {
    fn drop(&mut self) {
        // A folder that somebody else has put a file in since stays.
        self.files.iter().for_each(|file| drop(fs::remove_file(file)));
        self.folders.sort();
        self.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

impl NewSkill<'_> {
    /// Writes the skill and returns the files created. On an error nothing is left.
    pub fn create(&self, source: &Source, has_own_config: bool) -> Result<Vec<PathBuf>> {
        let root = source.root();
        let settings = source
            .settings()
            .map_err(|findings| refusal("the settings must be mended first", &findings))?;
        let (category, name) = self
            .path
            .trim_end_matches('/')
            .rsplit_once('/')
            .unwrap_or(("", self.path.trim_end_matches('/')));
        let name = match &settings.prefix {
            Some(prefix) if name != prefix && !name.starts_with(&format!("{prefix}-")) => {
                format!("{prefix}-{name}")
            }
            _ => name.to_owned(),
        };
        if let Some(fault) = name_fault(&name) {
            return Err(Error::wrong_call(format!(
                "the name `{name}` {fault}: choose one such as `deploy-app`"
            )));
        }
        if self.path.starts_with('/') || category.split('/').any(|part| part.starts_with('.')) {
            return Err(Error::wrong_call(
                "a category is a plain folder inside the tree, as in `ops/deploy-app`",
            ));
        }
        let home = root.join(category).join(&name);
        if home.symlink_metadata().is_ok() {
            return Err(Error::new(format!(
                "{} exists already: choose another name",
                home.display()
            )));
        }

        let before = source.compile();
        let placeholders = Placeholders {
            summary: self.summary.map(str::to_owned),
            description: self.description.map(str::to_owned),
            date: jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date().to_string(),
            commit: head_commit(root),
            name,
        };
        let files = template::files(self, &placeholders, &settings)?;
        let mut created = Created::default();
        let is_new_tree = fs::read_dir(root).map_or(true, |mut entries| entries.next().is_none());
        if is_new_tree && !has_own_config {
            created.file(root.join(TREE_SETTINGS), NEW_SETTINGS.as_bytes(), false)?;
        }
        if files.iter().any(|file| file.path == template::SCRIPT)
            && root.join(".env.template").symlink_metadata().is_err()
        {
            created.file(root.join(".env.template"), ENV_TEMPLATE.as_bytes(), false)?;
        }
        for file in files {
            created.file(home.join(file.path), &file.bytes, file.executable)?;
        }

        let after = source.compile();
        let count = |findings: &[Finding], like: &Finding| {
            findings.iter().filter(|other| other.rule() == like.rule()).count()
        };
        let is_new = |finding: &&Finding| {
            count(after.findings(), finding) > count(before.findings(), finding)
                && !before.findings().contains(finding)
        };
        let caused: Vec<_> = after.findings().iter().filter(is_new).cloned().collect();
        if !caused.is_empty() {
            return Err(refusal(
                "the new skill would not pass `check`, so nothing was written",
                &caused,
            ));
        }
        if after.skill_folders().len() != before.skill_folders().len() + 1 {
            return Err(Error::new(format!(
                "{} would be left out or lie inside another skill: choose another place",
                home.display()
            )));
        }
        created.folders.clear();
        Ok(std::mem::take(&mut created.files))
    }
}

fn refusal(why: &str, findings: &[Finding]) -> Error {
    Error::new(findings.iter().fold(why.to_owned(), |text, finding| format!("{text}\n\n{finding}")))
}

fn head_commit(root: &Path) -> String {
    let existing = root.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    let output =
        Command::new("git").args(["rev-parse", "--verify", "HEAD"]).current_dir(existing).output();
    let output = output.ok().filter(|output| output.status.success());
    output.map_or("uncommitted".into(), |output| {
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    })
}
