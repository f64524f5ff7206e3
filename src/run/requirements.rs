//! Finds or builds an interpreter that has a skill's requirements.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use skills_core::sha256_hex;

use super::process;
use super::workspace::Workspace;
use crate::Context;
use crate::{Error, ErrorKind, Result};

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

impl Workspace<'_> {
    /// A Python that has the skill's requirements.
    pub fn interpreter(&self) -> Result<PathBuf> {
        let base = PathBuf::from(&self.python.program);
        if !self.skill.requires_venv() && self.skill.runtime_requirements().next().is_none() {
            return Ok(base);
        }
        let probe = self.probe(&base)?;
        match &probe.missing[..] {
            _ if self.skill.requires_venv() => self.venv(&base, probe),
            [] => Ok(base),
            missing => Err(Error::new(
                ErrorKind::ScriptFailed,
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
        skills_disk::write_new(&script, include_bytes!("probe.py"), false)?;
        let mut command = self.command(python)?;
        command
            .arg(script)
            .arg(self.skill_folder.join("scripts"))
            .args(self.skill.runtime_requirements());
        let printed = self.step("checking its requirements", command)?;
        serde_json::from_str(printed.lines().last().unwrap_or_default())
            .context("read what Python says of the requirements")
    }

    fn step(&self, what: &str, command: Command) -> Result<String> {
        let finished = process::run(command, "", SETUP_TIMEOUT, &self.python.waiter)?;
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
        // pip installs a local requirement from the skill's own files, so those tell it from a namesake.
        let is_local = |package: &String| {
            let path = package.split(['[', ';']).next().unwrap_or(package).trim();
            package.contains("file:") || self.skill_folder.join(path).exists()
        };
        let local = if packages.iter().any(is_local) { self.digest.as_str() } else { "" };
        let key = format!("{interpreter}\n{}\n{local}", packages.join("\n"));

        let cache = dirs::cache_dir()
            .ok_or_else(|| {
                Error::new(ErrorKind::NoHome, "this user has no cache folder: set HOME")
            })?
            .join("skillbake/venvs");
        let venv = cache.join(&sha256_hex(key.as_bytes())[..24]);
        let python = venv.join(VENV_PYTHON);
        let ready = venv.join("skillbake-ready");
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
        let locked = self.python.waiter.spawn(move || file.lock().map(|()| file));
        let locked = self.python.waiter.wait(Duration::MAX, || locked.try_recv().ok());
        locked.map_err(|_| Error::new(ErrorKind::Cancelled, "interrupted"))?.on("lock", path)
    }
}
