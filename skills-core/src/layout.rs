//! Lays text out for a terminal, with users' text kept as text.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::Printable;

const MAX_PADDING: usize = 80;

/// Escapes all that a terminal would obey, but for line ends and tabs.
pub fn escape(text: &str) -> String {
    let line = |line: &str| {
        line.split('\t').map(|cell| Printable(cell).to_string()).collect::<Vec<_>>().join("\t")
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// A number and its noun: `1 skill`, `2 skills`.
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
