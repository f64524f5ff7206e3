//! What the command line prints beyond plain text: colour, JSON and bars.

use std::io::Write;

use serde::Serialize;
use skills_install::shared::terminal::finish;
pub(crate) use skills_install::shared::terminal::{count, emit, exit_code, note, say, table};

use crate::Result;

const BAR_WIDTH: usize = 24;

/// Prints text that is already tame, in colour on a terminal unless NO_COLOR is set.
pub(crate) fn say_colored(text: &str) -> Result<()> {
    finish(writeln!(anstream::stdout(), "{text}"))
}

pub(crate) fn emit_json(value: &impl Serialize) -> Result<()> {
    emit(&crate::disk::to_json(value)?)
}

pub(crate) fn note_colored(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// A bar that is full at `whole`, and never empty above zero.
pub(crate) fn bar(part: u64, whole: u64) -> String {
    let filled = (u128::from(part) * BAR_WIDTH as u128)
        .div_ceil(whole.max(1).into())
        .min(BAR_WIDTH as u128) as usize;
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}
