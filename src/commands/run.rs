//! `run`

use std::io::{self, IsTerminal};
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;
use skills_runtime::Catalog;

use crate::Context;
use crate::flags;
use crate::flags::Script;
use crate::flags::values;
use crate::program::Passed;
use crate::run::Runner;
use crate::{ErrorKind, terminal};

#[derive(clap::Args)]
#[command(after_help = "This is not a sandbox: the script can do whatever you can.")]
pub(super) struct Arguments {
    /// The skill
    name: String,
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    script: Script,
    /// End the script after this long [default: its execution_timeout, else 300]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    timeout: Option<Duration>,
}

/// The script has a process group of its own, which Ctrl-C does not reach.
#[cfg(unix)]
fn until_signalled(runner: Runner) -> io::Result<Runner> {
    let signals = TERM_SIGNALS.iter().chain(&[signal_hook::consts::SIGHUP]);
    let mut signals = signal_hook::iterator::Signals::new(signals)?;
    let cancel = crate::run::Cancel::default();
    let runner = runner.cancel_with(&cancel);
    std::thread::spawn(move || signals.forever().for_each(|_| cancel.cancel()));
    Ok(runner)
}

#[cfg(not(unix))]
fn until_signalled(runner: Runner) -> io::Result<Runner> {
    let flag = std::sync::Arc::default();
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, std::sync::Arc::clone(&flag))?;
    }
    Ok(runner.cancel_on(flag))
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    let (mut runner, warnings) = arguments.script.apply(Runner::new(catalog))?;
    terminal::warn(warnings);
    if let Some(timeout) = arguments.timeout {
        runner = runner.timeout(timeout);
    }
    let input = if io::stdin().is_terminal() {
        String::new()
    } else {
        io::read_to_string(io::stdin()).context("read stdin")?
    };
    let input = Some(input.trim_start_matches('\u{feff}').trim())
        .filter(|input| !input.is_empty())
        .unwrap_or("{}");

    let runner = until_signalled(runner).context("watch for signals")?;
    let output = runner.run(&arguments.name, input).map_err(|error| {
        error
            .advise(ErrorKind::TimedOut, "--timeout overrides it")
            .advise(ErrorKind::NoPython, "--python names an interpreter")
            .advise(ErrorKind::NoHome, "--ledger names a ledger")
    })?;
    if !output.stderr().is_empty() {
        terminal::note(output.stderr());
    }
    terminal::warn(output.warnings());
    terminal::emit(&format!("{}\n", output.json())).map(|()| true)
}
