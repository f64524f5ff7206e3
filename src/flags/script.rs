//! The flags that `run` and `serve --allow-run` both take.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::run::Runner;
use crate::{Result, env_file};

#[derive(clap::Args)]
pub(crate) struct Script {
    /// Give the script the variables in this file, over those that it inherits
    #[arg(long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
    /// The interpreter [default: python3]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<OsString>,
    /// Record the run here [default: token_usage.jsonl in the user's data folder]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
}

impl Script {
    /// The runner with these flags, and any warnings about them.
    pub fn apply(&self, mut runner: Runner) -> Result<(Runner, Vec<String>)> {
        if let Some(python) = &self.python {
            runner = runner.python(python);
        }
        if let Some(ledger) = &self.ledger {
            runner = runner.ledger(ledger);
        }
        let (variables, warnings) = env_file::read(&self.env_file)?;
        Ok((
            variables.into_iter().fold(runner, |runner, (name, value)| runner.env(name, value)),
            warnings,
        ))
    }
}
