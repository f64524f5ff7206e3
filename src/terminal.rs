//! Results on stdout and notes on stderr. Only `commands` calls this.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};

use serde::Serialize;
use skills_core::layout::escape;
pub(crate) use skills_core::layout::{count, table};
use skills_install::__private::Report;

use crate::{Context, Result};

const BAR_WIDTH: usize = 24;

/// The outcome of a write to stdout.
fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("write to stdout"),
    }
}

/// Prints a result for people.
pub(crate) fn say(text: impl Display) -> Result<()> {
    finish(writeln!(io::stdout(), "{}", escape(&text.to_string())))
}

/// Prints a result byte for byte, unless a terminal would show it.
pub(crate) fn emit(text: &str) -> Result<()> {
    let mut stdout = io::stdout();
    if stdout.is_terminal() {
        say(text)
    } else {
        finish(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
    }
}

/// Prints a note. With stderr gone there is nobody left to tell.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escape(&text.to_string()));
}

/// Prints text that is already escaped, in colour on a terminal unless NO_COLOR is set.
pub(crate) fn say_colored(text: &str) -> Result<()> {
    finish(writeln!(anstream::stdout(), "{text}"))
}

pub(crate) fn emit_json(value: &impl Serialize) -> Result<()> {
    emit(&skills_disk::to_json(value)?)
}

/// The same on stderr, for a text that has its line ends.
pub(crate) fn note_colored(text: &str) {
    let _ = write!(anstream::stderr(), "{text}");
}

pub(crate) fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

/// Runs a job of `skills-install`, and prints what it says even if it then fails.
pub(crate) fn reporting(job: impl FnOnce(&mut Report) -> Result<bool>) -> Result<bool> {
    let mut report = Report::default();
    let has_passed = job(&mut report);
    skills_install::__private::print(&report).and(has_passed)
}

/// A bar that is full at `whole`, and never empty above zero.
pub(crate) fn bar(part: u64, whole: u64) -> String {
    let filled = (u128::from(part) * BAR_WIDTH as u128)
        .div_ceil(whole.max(1).into())
        .min(BAR_WIDTH as u128) as usize;
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}
