//! Results on stdout and notes on stderr, with users' text kept as text.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};

use serde::Serialize;
use skills_core::Printable;

use crate::Doing;
use crate::Result;

const BAR_WIDTH: usize = 24;
const MAX_PADDING: usize = 80;

/// Escapes all that a terminal would obey, but for line ends and tabs.
fn tame(text: &str) -> String {
    let line = |line: &str| {
        line.split('\t').map(|cell| Printable(cell).to_string()).collect::<Vec<_>>().join("\t")
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.doing("write to stdout"),
    }
}

/// Prints a result for people.
pub(crate) fn say(text: impl Display) -> Result<()> {
    finish(writeln!(io::stdout(), "{}", tame(&text.to_string())))
}

/// Prints text that is already tame, in colour on a terminal unless NO_COLOR is set.
pub(crate) fn say_colored(text: &str) -> Result<()> {
    finish(writeln!(anstream::stdout(), "{text}"))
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

pub(crate) fn emit_json(value: &impl Serialize) -> Result<()> {
    emit(&crate::folder::to_json(value)?)
}

/// Prints a note. With stderr gone there is nobody left to tell.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", tame(&text.to_string()));
}

pub(crate) fn note_colored(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A bar that is full at `whole`, and never empty above zero.
pub(crate) fn bar(part: u64, whole: u64) -> String {
    let filled = (u128::from(part) * BAR_WIDTH as u128)
        .div_ceil(whole.max(1).into())
        .min(BAR_WIDTH as u128) as usize;
    "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled)
}

/// Aligns rows into columns; those that hold a number go to the right.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<_>> = rows
        .iter()
        .map(|row| row.iter().map(|cell| Printable(cell).to_string()).collect())
        .collect();
    let column = |index: usize| rows.iter().filter_map(move |row| row.get(index));
    let layout: Vec<_> = (0..rows.first().map_or(0, Vec::len))
        .map(|index| {
            let is_numeric =
                column(index).any(|cell| cell.trim_end_matches('%').parse::<f64>().is_ok());
            (
                column(index).map(|cell| cell.chars().count()).max().unwrap_or(0).min(MAX_PADDING),
                is_numeric && index > 0,
            )
        })
        .collect();
    let line = |row: &Vec<String>| {
        let pad = |(cell, &(width, right)): (&String, _)| {
            if right { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        };
        row.iter().zip(&layout).map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
