//! `run`

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;
use skills_runtime::Catalog;

use super::Passed;
use super::tree::Tree;
use crate::error::Doing;
use crate::run::Runner;
use crate::{Error, Result, terminal};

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

pub(super) fn run(arguments: Arguments, embedded: &Catalog) -> Passed {
    let mut runner = Runner::new(&arguments.tree.catalog(embedded)?);
    runner = arguments.timeout.into_iter().fold(runner, Runner::timeout);
    runner = arguments.python.into_iter().fold(runner, Runner::python);
    runner = arguments.ledger.into_iter().fold(runner, Runner::ledger);
    for file in &arguments.env_file {
        runner = read_env_file(file)?
            .into_iter()
            .fold(runner, |runner, (name, value)| runner.env(name, value));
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
    let output = runner.cancel_on(cancelled).run(&arguments.name, input)?;
    if !output.stderr().is_empty() {
        terminal::note(output.stderr());
    }
    for warning in output.warnings() {
        terminal::note(format_args!("warning: {warning}"));
    }
    terminal::emit(&format!("{}\n", output.json())).map(|()| true)
}

fn read_env_file(file: &Path) -> Result<Vec<(String, String)>> {
    let text = std::fs::read_to_string(file).on("read", file)?;
    let text = text.trim_start_matches('\u{feff}');
    // The library would take the whole file for one line, perhaps a comment.
    if text.lines().any(|line| line.contains('\r')) {
        return Err(Error::new(format!(
            "{} has lines that end in a bare carriage return: save it with LF or CRLF line ends",
            file.display()
        )));
    }
    // The library's own message quotes the line, which may hold a secret.
    let refuse = |error| {
        let faulty = if let dotenvy::Error::LineParse(line, _) = error {
            text.find(line.trim())
        } else {
            None
        };
        let line =
            faulty.map_or(String::new(), |at| format!(":{}", text[..at].matches('\n').count() + 1));
        Error::new(format!(
            "{}{line} is not `NAME=value`: put a value with spaces or quotes in single quotes",
            file.display()
        ))
    };
    dotenvy::from_read_iter(text.as_bytes()).collect::<Result<_, _>>().map_err(refuse)
}
