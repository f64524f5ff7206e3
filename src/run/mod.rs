//! Runs a skill's `scripts/main.py` from the tables, and records the tokens that it reports.
//!
//! **This is not a sandbox.** The script can do whatever the calling user can.
//!
//! ```no_run
//! # fn call(skills: &skills_runtime::Catalog) -> skillbake::Result<()> {
//! let output = skillbake::run::Runner::new(skills).run("mcp-weather", r#"{"city": "Oslo"}"#)?;
//! println!("{} cost {} tokens", output.json(), output.tokens());
//! # Ok(()) }
//! ```

mod answer;
mod arguments;
mod cancel;
mod data;
mod group;
mod output;
mod process;
mod requirements;
mod usage;
mod workspace;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use skills_runtime::{Catalog, OwnedCatalog, SkillRef};

pub use self::cancel::Cancel;
use self::cancel::Waiter;
pub use self::output::{Outcome, Output};
use self::process::Finished;
use self::workspace::{Python, Workspace};
pub use crate::ledger::Reporting;
use crate::ledger::{self, Entry, Ledger, Status};
use crate::{Error, ErrorKind, Result};

const SCRIPT: &str = "scripts/main.py";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

/// Runs the scripts of a catalog's skills.
#[derive(Clone)]
#[must_use]
pub struct Runner {
    pub(crate) catalog: OwnedCatalog,
    timeout: Option<Duration>,
    python: Python,
    ledger: Option<PathBuf>,
}

pub(crate) fn require_script(skill: SkillRef) -> Result<()> {
    let missing = || {
        Error::new(
            ErrorKind::ScriptFailed,
            format!("it has no {SCRIPT}, so there is nothing to run"),
        )
    };
    skill.file(SCRIPT).map(drop).ok_or_else(missing)
}

impl Runner {
    /// A runner with the `python3` on PATH and the ledger in the user's data folder.
    pub fn new(catalog: &Catalog) -> Self {
        Self::of(catalog.into())
    }

    pub(crate) fn of(catalog: OwnedCatalog) -> Self {
        let program = if cfg!(windows) { "python" } else { "python3" }.into();
        let python = Python { program, env: Vec::new(), waiter: Waiter::default() };
        Self { catalog, timeout: None, python, ledger: None }
    }

    /// Overrides the skill's `execution_timeout`. Without either, a script has 300 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Names the Python interpreter.
    pub fn python(mut self, python: impl Into<OsString>) -> Self {
        self.python.program = python.into();
        self
    }

    /// Adds a variable to the environment that scripts inherit.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.python.env.push((name.into(), value.into()));
        self
    }

    /// Names the ledger.
    pub fn ledger(self, file: impl Into<PathBuf>) -> Self {
        Self { ledger: Some(file.into()), ..self }
    }

    /// Ends a running script and its children as soon as `cancel` is called.
    pub fn cancel_with(mut self, cancel: &Cancel) -> Self {
        self.python.waiter.cancel = cancel.clone();
        self
    }

    /// Ends them once `flag` is set, which is looked at every 10 ms. It suits a signal handler.
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.python.waiter.flag = Some(flag);
        self
    }

    /// Runs the script of the skill called `name`, with the JSON object `arguments` on its stdin.
    ///
    /// # Errors
    ///
    /// If the script cannot start, fails, runs out of time or prints no JSON object. The error
    /// holds its stderr, and the ledger has the run.
    pub fn run(&self, name: &str, arguments: &str) -> Result<Output> {
        let output = self.attempt(name, arguments)?;
        let Some(failure) = output.failure() else { return Ok(output) };
        let kind = match output.outcome() {
            Outcome::TimedOut => ErrorKind::TimedOut,
            Outcome::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::ScriptFailed,
        };
        Err(explained(name, Error::new(kind, failure), &output))
    }

    /// As [`run`](Self::run), but a script that started gives an [`Output`] however it ended.
    ///
    /// # Errors
    ///
    /// If the script cannot start.
    pub fn attempt(&self, name: &str, arguments: &str) -> Result<Output> {
        let skill = skills_disk::select::skill(&self.catalog.get(), name)?;
        let mut warnings = Vec::new();
        let variables = arguments::variables(arguments, &mut warnings)?;
        // Opened first, so that no tokens are spent that could not be recorded.
        let ledger = Ledger::open(ledger::path(self.ledger.as_deref())?)?;
        let time = jiff::Timestamp::now();
        let started = Instant::now();

        let (mut output, error) = match self.execute(skill, arguments, variables, &mut warnings) {
            Ok(finished) => (Output::new(finished, warnings), None),
            Err(error) => {
                let mut output = Output::default();
                output.warnings = warnings;
                (output, Some(error))
            }
        };
        let entry = Entry {
            version: ledger::VERSION,
            time,
            skill: skill.name().into(),
            status: match output.outcome() {
                Outcome::Answered if error.is_none() => Status::Ok,
                Outcome::TimedOut => Status::Timeout,
                _ => Status::Failed,
            },
            ran_to_end: matches!(output.outcome(), Outcome::AnsweredError | Outcome::NoAnswer),
            duration_ms: started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            usage: output.usage.clone(),
        };
        output.warnings.extend(ledger.append(&[entry]).err().map(|error| error.to_string()));
        match error {
            None => Ok(output),
            Some(error) => Err(explained(name, error, &output)),
        }
    }

    fn execute(
        &self,
        skill: SkillRef,
        arguments: &str,
        variables: Vec<(String, String)>,
        warnings: &mut Vec<String>,
    ) -> Result<Finished> {
        require_script(skill)?;
        let workspace = Workspace::new(&self.python, &self.catalog.get(), skill)?;
        let mut command = workspace.command(&workspace.interpreter()?)?;
        command.arg(workspace.skill_folder.join(SCRIPT)).envs(variables);
        let timeout = self.timeout.or(skill.execution_timeout()).unwrap_or(DEFAULT_TIMEOUT);
        let before = workspace.files();
        let finished = process::run(command, arguments, timeout, &self.python.waiter)?;
        warnings.extend(workspace.files().difference(&before).next().map(|file| {
            format!(
                "the script wrote {}, which goes with its temporary folder: keep data in the folder that SKILL_DATA_DIR names",
                file.display()
            )
        }));
        Ok(finished)
    }
}

fn explained(name: &str, error: Error, output: &Output) -> Error {
    let warnings: String =
        output.warnings.iter().map(|warning| format!("\nwarning: {warning}")).collect();
    let message = format!("{name}: {error}{}{warnings}", process::quote_stderr(output.stderr()));
    Error::new(error.kind(), message).caused_by(error)
}

/// The environment may hold secrets, so it is not shown.
impl std::fmt::Debug for Runner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner")
            .field("catalog", &self.catalog)
            .field("python", &self.python.program)
            .finish_non_exhaustive()
    }
}
