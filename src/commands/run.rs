//! `run`

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;

use super::tree::Tree;
use super::{Passed, Program};
use crate::Doing;
use crate::run::Runner;
use crate::{ErrorKind, env_file, terminal};

#[derive(clap::Args)]
#[command(after_help = "This is not a sandbox: the script can do whatever you can.")]
pub(super) struct Arguments {
    /// The skill
    name: String,
    #[command(flatten)]
    tree: Tree,
    /// Give the script the variables in this file, over those that it inherits
    #[arg(long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
    /// End the script after this long [default: its execution_timeout, else 300]
    #[arg(long, value_name = "SECONDS", value_parser = super::seconds)]
    timeout: Option<Duration>,
    /// The interpreter [default: python3]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<OsString>,
    /// Record the run here [default: token_usage.jsonl in the user's data folder]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
}

pub(super) fn run(arguments: Arguments, program: &Program) -> Passed {
    let mut runner = Runner::new(&arguments.tree.catalog(program)?);
    if let Some(timeout) = arguments.timeout {
        runner = runner.timeout(timeout);
    }
    if let Some(python) = arguments.python {
        runner = runner.python(python);
    }
    if let Some(ledger) = arguments.ledger {
        runner = runner.ledger(ledger);
    }
    for (name, value) in env_file::read(&arguments.env_file)? {
        runner = runner.env(name, value);
    }
    let input = if io::stdin().is_terminal() {
        String::new()
    } else {
        io::read_to_string(io::stdin()).doing("read stdin")?
    };
    let input = Some(input.trim_start_matches('\u{feff}').trim())
        .filter(|input| !input.is_empty())
        .unwrap_or("{}");

    // The script has a process group of its own, which Ctrl-C does not reach.
    let cancelled = Arc::default();
    #[cfg(unix)]
    let signals = TERM_SIGNALS.iter().chain(&[signal_hook::consts::SIGHUP]);
    #[cfg(not(unix))]
    let signals = TERM_SIGNALS;
    for &signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&cancelled)).doing("watch for signals")?;
    }
    let output = runner.cancel_on(cancelled).run(&arguments.name, input).map_err(|error| {
        error
            .advise(ErrorKind::TimedOut, "--timeout overrides it")
            .advise(ErrorKind::NoPython, "--python names an interpreter")
            .advise(ErrorKind::NoHome, "--ledger names a ledger")
    })?;
    if !output.stderr().is_empty() {
        terminal::note(output.stderr());
    }
    for warning in output.warnings() {
        terminal::note(format_args!("warning: {warning}"));
    }
    terminal::emit(&format!("{}\n", output.json())).map(|()| true)
}
