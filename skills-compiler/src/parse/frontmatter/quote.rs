//! Fixes that put a plain value in quotes.

use std::ops::Range;

use super::yaml;
use crate::fix::Fix;

/// Line breaks fold in double quotes as they do without, so they stay.
pub(super) fn around(text: &str, value: Range<usize>) -> Fix {
    Fix::replace(
        value.clone(),
        format!("\"{}\"", text[value].replace('\\', "\\\\").replace('"', "\\\"")),
    )
}

/// For a fault `at` a second colon in `key: value`, if quotes get the parser past that value.
pub(super) fn value_with_colon(text: &str, frontmatter: Range<usize>, at: usize) -> Option<Fix> {
    let line_start = text.get(..at)?.rfind('\n')? + 1;
    let mut lines = text.get(line_start..frontmatter.end)?.split_inclusive('\n');
    let line = lines.next()?;
    let (key, value) = line.split_once(": ")?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_key = key.trim_start().chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let is_plain =
        !value.trim_start().starts_with(['"', '\'', '[', '{', '|', '>', '&', '*', '!', '#']);
    let has_colon = value.contains(": ") || value.trim_end().ends_with(':');
    let folded: Vec<_> =
        lines.take_while(|next| indent(next) > indent(line) && !next.trim().is_empty()).collect();
    // Such lines may be fields or comments of their own.
    let is_open =
        folded.iter().any(|next| next.contains(": ") || next.trim_start().starts_with(['-', '#']))
            || value.contains(" # ");
    if !is_key || !is_plain || !has_colon || is_open {
        return None;
    }
    let start = line_start + line.len() - value.trim_start().len();
    let end = start + text[start..line_start + line.len() + folded.concat().len()].trim_end().len();
    let fix = around(text, start..end);
    let fixed = [&text[frontmatter.start..start], &fix.edits[0].text, "\n"].concat();
    yaml::parse(&fixed, 0..fixed.len()).is_ok().then_some(fix)
}
