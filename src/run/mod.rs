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

mod arguments;
mod process;
mod python;
mod usage;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use skills_runtime::{Catalog, Skill};

use self::process::Ending;
use self::python::Workspace;
pub use crate::ledger::Reporting;
use crate::ledger::{self, Entry, Ledger, Status, Usage};
use crate::{Error, ErrorKind, Result, select};

const SCRIPT: &str = "scripts/main.py";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

/// Runs the scripts of a catalog's skills.
#[derive(Clone)]
#[must_use]
pub struct Runner {
    catalog: Catalog,
    timeout: Option<Duration>,
    python: OsString,
    env: Vec<(OsString, OsString)>,
    ledger: Option<PathBuf>,
    cancelled: Arc<AtomicBool>,
}

/// What a script answered.
#[derive(Clone, Debug, Default)]
pub struct Output {
    json: String,
    stderr: String,
    usage: Usage,
    warnings: Vec<String>,
}

impl Output {
    /// The JSON object as the script wrote it, `_usage` included.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The last 64 KiB of the script's stderr.
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    /// What the run is charged: `skill_total_tokens`, else `total_tokens`, else 0.
    pub fn tokens(&self) -> u64 {
        self.usage.tokens
    }

    /// Whether the script reported its tokens.
    pub fn reporting(&self) -> Reporting {
        self.usage.reporting
    }

    /// What went wrong without failing the run, one sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Runner {
    /// A runner with the `python3` on PATH and the ledger in the user's data folder.
    pub fn new(catalog: &Catalog) -> Self {
        let python = if cfg!(windows) { "python" } else { "python3" }.into();
        Self {
            catalog: *catalog,
            timeout: None,
            python,
            env: Vec::new(),
            ledger: None,
            cancelled: Arc::default(),
        }
    }

    /// Overrides the skill's `execution_timeout`. Without either, a script has 300 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Names the Python interpreter.
    pub fn python(self, python: impl Into<OsString>) -> Self {
        Self { python: python.into(), ..self }
    }

    /// Adds a variable to the environment that scripts inherit.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Names the ledger.
    pub fn ledger(self, file: impl Into<PathBuf>) -> Self {
        Self { ledger: Some(file.into()), ..self }
    }

    /// Ends a running script and its children once `flag` is set.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    /// Runs the script of the skill called `name`, with the JSON object `arguments` on its stdin.
    ///
    /// # Errors
    ///
    /// If the script cannot start, fails, runs out of time or does not print one JSON object. The
    /// error holds its stderr, and the ledger has the run.
    pub fn run(&self, name: &str, arguments: &str) -> Result<Output> {
        let skill = select::find(&self.catalog, name)?;
        let mut output = Output::default();
        let variables = arguments::variables(arguments, &mut output.warnings)?;
        // Opened first, so that no tokens are spent that could not be recorded.
        let ledger = Ledger::open(ledger::path(self.ledger.as_deref())?)?;
        let (time, started) = (jiff::Timestamp::now(), Instant::now());

        let mut status = Status::Failed;
        let result = self.execute(skill, arguments, variables, &mut output, &mut status);

        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        let entry = Entry {
            version: ledger::VERSION,
            time,
            skill: name.into(),
            status,
            duration_ms,
            usage: output.usage.clone(),
        };
        output.warnings.extend(ledger.append(&entry).err().map(|error| error.to_string()));
        match result {
            Ok(()) => Ok(output),
            Err(error) => {
                let warnings: String =
                    output.warnings.iter().map(|warning| format!("\nwarning: {warning}")).collect();
                Err(Error::new(
                    error.kind(),
                    format!("{name}: {error}{}{warnings}", process::quote_stderr(&output.stderr)),
                )
                .caused_by(error))
            }
        }
    }

    fn execute(
        &self,
        skill: Skill,
        arguments: &str,
        variables: Vec<(String, String)>,
        output: &mut Output,
        status: &mut Status,
    ) -> Result<()> {
        if skill.file(SCRIPT).is_none() {
            return Err(Error::new(
                ErrorKind::ScriptFailed,
                format!("it has no {SCRIPT}, so there is nothing to run"),
            ));
        }
        let workspace = Workspace::new(self, skill)?;
        let mut command = workspace.command(&workspace.interpreter()?)?;
        command.arg(workspace.skill_folder.join(SCRIPT)).envs(variables);
        let timeout = self.timeout.or(skill.execution_timeout()).unwrap_or(DEFAULT_TIMEOUT);
        let finished = process::run(command, arguments, timeout, &self.cancelled)?;

        output.stderr = finished.stderr;
        let answer = serde_json::from_slice::<Map<String, Value>>(&finished.stdout);
        // Tokens are spent whether or not the script then fails.
        if let Ok(answer) = &answer {
            output.usage = usage::read(answer.get("_usage"), &mut output.warnings);
        }
        if matches!(finished.ending, Ending::TimedOut(_)) {
            *status = Status::Timeout;
            return Err(Error::new(
                ErrorKind::TimedOut,
                format!("the script {}: raise `execution_timeout`", finished.ending),
            ));
        }
        let printed = String::from_utf8_lossy(&finished.stdout);
        let opening: String = printed.chars().take(200).collect();
        if !finished.ending.is_success() {
            let said = if opening.is_empty() {
                String::new()
            } else {
                format!("; its stdout starts {opening:?}")
            };
            return Err(Error::new(
                finished.ending.kind(),
                format!("the script {}{said}", finished.ending),
            ));
        }
        if let Err(error) = answer {
            let help = "print one JSON object on stdout, and logs on stderr";
            return Err(Error::new(
                ErrorKind::ScriptFailed,
                format!(
                    "the script's output is not one JSON object ({error}); it starts {opening:?}: {help}"
                ),
            ));
        }
        (output.json, *status) = (printed.trim().to_owned(), Status::Ok);
        Ok(())
    }
}

/// The environment may hold secrets, so it is not shown.
impl std::fmt::Debug for Runner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner")
            .field("catalog", &self.catalog)
            .field("python", &self.python)
            .finish_non_exhaustive()
    }
}
