//! Splits SKILL.md at its fences.

use std::ops::Range;

/// Where the parts of a SKILL.md lie.
#[derive(Debug, PartialEq, Eq)]
pub struct Parts {
    /// Between the fences.
    pub yaml: Range<usize>,
    /// After the closing fence.
    pub body: usize,
}

/// Finds the fences. The error is a cause and its fix.
pub fn split(text: &str) -> Result<Parts, (&'static str, &'static str)> {
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t', '\r', '\n']) == "---";
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    if !is_fence(first.strip_prefix('\u{feff}').unwrap_or(first)) {
        let opening = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        return Err(if opening.starts_with("---\r") && !opening.starts_with("---\r\n") {
            ("the lines end in a bare carriage return", "save the file with LF or CRLF line ends")
        } else if opening.lines().next().is_some_and(is_fence) {
            (
                "white space stands before the opening `---`",
                "remove it: hosts look for the fence at the very start",
            )
        } else {
            (
                "the file does not open with `---`",
                "start it with `---`, a `name:` line, a `description:` line and `---`",
            )
        });
    }
    let mut at = first.len();
    for line in lines {
        if is_fence(line) {
            return Ok(Parts { yaml: first.len()..at, body: at + line.len() });
        }
        at += line.len();
    }
    Err(("the frontmatter is never closed", "add a line with only `---` after the last field"))
}
