//! Results on stdout and notes on stderr, with users' text kept as text.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};

use skills_core::Printable;

use crate::Result;
use crate::error::Doing;

const MAX_PADDING: usize = 80;

/// Escapes all that a terminal would obey, but for line ends and tabs.
fn tame(text: &str) -> String {
    let line = |line: &str| {
        line.split('\t').map(|cell| Printable(cell).to_string()).collect::<Vec<_>>().join("\t")
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// The outcome of a write to stdout.
pub fn finish(written: io::Result<()>) -> Result<()> {
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.doing("write to stdout"),
    }
}

/// Prints a result for people.
pub fn say(text: impl Display) -> Result<()> {
    finish(writeln!(io::stdout(), "{}", tame(&text.to_string())))
}

/// Prints a result byte for byte, unless a terminal would show it.
pub fn emit(text: &str) -> Result<()> {
    let mut stdout = io::stdout();
    if stdout.is_terminal() {
        say(text)
    } else {
        finish(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
    }
}

/// Prints a note. With stderr gone there is nobody left to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", tame(&text.to_string()));
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Aligns rows into columns; those that hold a number go to the right.
pub fn table(rows: &[Vec<String>]) -> String {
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

/// Prints any error, and gives the status: 0, 1 for findings or a failed job, 2 for a wrong call.
pub fn exit_code(has_passed: Result<bool>) -> std::process::ExitCode {
    match has_passed {
        Ok(passed) => u8::from(!passed).into(),
        Err(error) => {
            note(format_args!("error: {error}"));
            (1 + u8::from(error.kind() == crate::ErrorKind::InvalidInput)).into()
        }
    }
}
