//! The private folder that a script runs from, and the interpreter that has its requirements.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use skills_core::sha256_hex;
use skills_runtime::SkillRef;
use tempfile::TempDir;

use super::{Runner, arguments, process};
use crate::Doing;
use crate::secrets::{JUDGE_KEY, TOKEN};
use crate::{Error, ErrorKind, Result, folder};

/// For each step before the script starts, of which installing takes the longest.
const SETUP_TIMEOUT: Duration = Duration::from_secs(600);
const VENV_PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

#[derive(Deserialize)]
struct Probe {
    interpreter: String,
    /// The requirements that are no part of Python itself.
    packages: Vec<String>,
    missing: Vec<String>,
}

pub(super) struct Workspace<'a> {
    runner: &'a Runner,
    skill: SkillRef<'a>,
    root: TempDir,
    pub skill_folder: PathBuf,
}

impl<'a> Workspace<'a> {
    pub fn new(runner: &'a Runner, skill: SkillRef<'a>) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let root = builder.prefix("skillbake-").tempdir().doing("create a private folder")?;
        let skills = root.path().join("skills");
        for needed in runner.catalog.get().with_siblings(vec![skill]) {
            folder::write_skill(&skills.join(needed.name()), needed)?;
        }
        for (path, bytes, executable) in skill.shared_files() {
            folder::write_new(&root.path().join("lib").join(path), bytes, executable)?;
        }
        Ok(Self { runner, skill, skill_folder: skills.join(skill.name()), root })
    }

    /// What is in the folder now, apart from Python's own caches.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let walk = walkdir::WalkDir::new(self.root.path()).into_iter();
        let entries = walk.filter_entry(|entry| entry.file_name() != "__pycache__").flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .filter_map(|file| Some(file.path().strip_prefix(self.root.path()).ok()?.into()))
            .collect()
    }

    pub fn command(&self, python: &Path) -> Result<Command> {
        let mut command = Command::new(python);
        command.env_remove(TOKEN).env_remove(JUDGE_KEY);
        let data = dirs::data_dir().map(|data| data.join("skillbake/data").join(self.skill.name()));
        // A script that keeps no data must still run where this cannot be made.
        match data.filter(|folder| fs::create_dir_all(folder).is_ok()) {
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
                .runner
                .env
                .iter()
                .rfind(|(other, _)| other == name)
                .map(|(_, value)| value.clone());
            let rest = given.or_else(|| env::var_os(name)).filter(|rest| !rest.is_empty());
            env::join_paths([folder].into_iter().chain(rest.iter().flat_map(env::split_paths)))
                .doing("extend a search path")
        };
        command.envs(self.runner.env.iter().cloned());
        command.env("PYTHONPATH", prepend(self.root.path().join("lib"), "PYTHONPATH")?);
        command
            .env("PYTHONUTF8", "1")
            .env("PYTHONIOENCODING", "utf-8")
            .env("SKILL_DIR", &self.skill_folder);
        if let Some(programs) = python.parent().filter(|_| python != self.runner.python) {
            command.env("PATH", prepend(programs.to_owned(), "PATH")?);
        }
        Ok(command)
    }

    /// A Python that has the skill's requirements.
    pub fn interpreter(&self) -> Result<PathBuf> {
        let base = PathBuf::from(&self.runner.python);
        if !self.skill.requires_venv() && self.skill.runtime_requirements().next().is_none() {
            return Ok(base);
        }
        let probe = self.probe(&base)?;
        match &probe.missing[..] {
            _ if self.skill.requires_venv() => self.venv(&base, probe),
            [] => Ok(base),
            missing => Err(Error::new(
                ErrorKind::Other,
                format!(
                    "`{}` lacks {}, which the skill requires: install that, or set `requires_venv: true`",
                    base.display(),
                    missing.join(", ")
                ),
            )),
        }
    }

    fn probe(&self, python: &Path) -> Result<Probe> {
        let script = self.root.path().join("probe.py");
        folder::write_new(&script, include_bytes!("probe.py"), false)?;
        let mut command = self.command(python)?;
        command
            .arg(script)
            .arg(self.skill_folder.join("scripts"))
            .args(self.skill.runtime_requirements());
        let printed = self.step("checking its requirements", command)?;
        serde_json::from_str(printed.lines().last().unwrap_or_default())
            .doing("read what Python says of the requirements")
    }

    fn step(&self, what: &str, command: Command) -> Result<String> {
        let finished = process::run(command, "", SETUP_TIMEOUT, &self.runner.waiter)?;
        match finished.ending.is_success() {
            true => Ok(String::from_utf8_lossy(&finished.stdout).into_owned()),
            false => Err(Error::new(
                finished.ending.kind(),
                format!("{what} {}{}", finished.ending, process::quote_stderr(&finished.stderr)),
            )),
        }
    }

    fn venv(&self, base: &Path, Probe { interpreter, mut packages, .. }: Probe) -> Result<PathBuf> {
        // What the tree itself provides must not be fetched from an index by its name.
        let provided = |name: &str| {
            let module = name.split('.').next().unwrap_or(name);
            let homes = [self.root.path().join("lib"), self.skill_folder.join("scripts")];
            !module.is_empty()
                && homes.iter().any(|home| {
                    home.join(module).is_dir() || home.join(format!("{module}.py")).is_file()
                })
        };
        packages.retain(|package| package.contains('/') || !provided(package));
        packages.sort();
        packages.dedup();
        let shipped_wheels = packages
            .iter()
            .filter_map(|path| self.skill.file(path.trim_start_matches("./")))
            .map(|file| file.sha256());
        let key = format!(
            "{interpreter}\n{}\n{}",
            packages.join("\n"),
            shipped_wheels.collect::<String>()
        );

        let cache = dirs::cache_dir()
            .ok_or_else(|| Error::new(ErrorKind::Other, "this user has no cache folder: set HOME"))?
            .join("skillbake/venvs");
        let venv = cache.join(&sha256_hex(key.as_bytes())[..24]);
        let (python, ready) = (venv.join(VENV_PYTHON), venv.join("skillbake-ready"));
        fs::create_dir_all(&cache).on("create", &cache)?;
        let _lock = self.lock(&venv.with_extension("lock"))?;
        if ready.exists() && python.exists() {
            return Ok(python);
        }
        // Isolated, so that nothing in the working folder can stand in for venv or pip.
        let tool =
            |python: &Path, arguments: &[&str], operands: Vec<OsString>| -> Result<Command> {
                let mut command = self.command(python)?;
                command.args(["-I", "-m"]).args(arguments).arg("--").args(operands);
                Ok(command)
            };
        self.step(
            "creating its virtual environment",
            tool(base, &["venv", "--clear"], vec![venv.clone().into()])?,
        )?;
        if !packages.is_empty() {
            let install = ["pip", "install", "--no-input", "--disable-pip-version-check"];
            let mut pip =
                tool(&python, &install, packages.into_iter().map(OsString::from).collect())?;
            // These would send the packages elsewhere than into the environment.
            pip.env("PIP_USER", "0")
                .env_remove("PIP_TARGET")
                .env_remove("PIP_PREFIX")
                .env_remove("PIP_ROOT");
            pip.current_dir(&self.skill_folder);
            self.step("installing its requirements, which must be package names,", pip)?;
        }
        fs::write(&ready, key).on("write", &ready)?;
        Ok(python)
    }

    /// Waits while another run builds the same environment.
    fn lock(&self, path: &Path) -> Result<File> {
        let file = File::create(path).on("create", path)?;
        let locked = self.runner.waiter.spawn(move || file.lock().map(|()| file));
        let locked = self.runner.waiter.wait(Duration::MAX, || locked.try_recv().ok());
        locked.map_err(|_| Error::new(ErrorKind::Cancelled, "interrupted"))?.on("lock", path)
    }
}
