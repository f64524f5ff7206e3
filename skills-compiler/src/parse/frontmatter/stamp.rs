//! Writes the version into a frontmatter, and changes no other byte.

use std::collections::HashMap;
use std::ops::Range;

use super::node::{Field, Node};
use super::{fence, yaml};
use crate::text::quoted;

/// The stamped text and its frontmatter, or the place that cannot take the version.
pub(super) fn write(
    text: &str,
    root: &Node,
    path: &str,
    version: &str,
) -> Result<(String, Node), Range<usize>> {
    let keys: Vec<_> = path.split('.').collect();
    let (mut field, mut missing) = (None::<&Field>, keys.as_slice());
    while let [key, rest @ ..] = missing
        && let Some(inner) = field.map_or(root, |field| &field.node).field(key)
    {
        (field, missing) = (Some(inner), rest);
    }
    let stamp = || {
        let (span, new) = edit(text, root, field, missing, &quoted(version))?;
        let stamped = [text.get(..span.start)?, &new, text.get(span.end..)?].concat();
        let read = yaml::parse(&stamped, fence::split(&stamped).ok()?.yaml).ok()?;
        // YAML has too many forms to edit on trust.
        let mut expected = leaves(root);
        expected
            .retain(|path, json| !(keys.starts_with(path) && ["null", "{}"].contains(&&**json)));
        expected.insert(keys.clone(), quoted(version));
        (leaves(&read) == expected).then_some((stamped, read))
    };
    stamp().ok_or_else(|| field.map_or(0..3, |field| field.key_span.clone()))
}

/// `field` is as far as the path exists, and `missing` the rest of it.
fn edit(
    text: &str,
    root: &Node,
    field: Option<&Field>,
    missing: &[&str],
    value: &str,
) -> Option<(Range<usize>, String)> {
    let line_end = if text.split('\n').next()?.ends_with('\r') { "\r\n" } else { "\n" };
    let column = |at: usize| at - text[..at].rfind('\n').map_or(0, |end| end + 1);
    let key = |key: &str| match key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
        true => key.to_owned(),
        false => quoted(key),
    };
    let block = |indent: usize| {
        let lines = missing.iter().enumerate();
        let lines = lines.map(|(depth, name)| " ".repeat(indent + 2 * depth) + &key(name) + ":");
        format!("{} {value}", lines.collect::<Vec<_>>().join(line_end))
    };
    let insert = |at: usize, new: String| Some((at..at, new));

    let node = field.map_or(root, |field| &field.node);
    match (node.fields(), field) {
        (Some(fields), _) if text[node.span.start..].starts_with('{') => {
            let keys: Vec<_> = missing.iter().map(|name| key(name)).collect();
            let closing = "}".repeat(missing.len().checked_sub(1)?);
            let comma = if fields.is_empty() { "" } else { ", " };
            insert(node.span.start + 1, format!("{}: {value}{closing}{comma}", keys.join(": {")))
        }
        (Some(fields), _) => {
            let first = fields.first()?.key_span.start;
            let at = match field {
                Some(_) => first - column(first),
                None => fence::split(text).ok()?.yaml.end,
            };
            insert(at, block(column(first)) + line_end)
        }
        (None, Some(field)) => {
            let after_colon = field.key_span.end + text[field.key_span.end..].find(':')? + 1;
            let line = text[after_colon..].lines().next()?;
            let is_empty =
                node.is_blank() && node.is_plain() && line.trim().split('#').next() == Some("");
            match (missing, is_empty) {
                ([], true) => insert(after_colon, format!(" {value}")),
                ([], false) => Some((scalar_span(text, node)?, value.into())),
                _ => {
                    let indent = column(field.key_span.start) + 2;
                    insert(after_colon + line.len(), format!("{line_end}{}", block(indent)))
                }
            }
        }
        (None, None) => None,
    }
}

/// The parser's span of a quoted value runs on over any comment.
fn scalar_span(text: &str, node: &Node) -> Option<Range<usize>> {
    let source = text.get(node.span.clone())?;
    let length = match source.chars().next()? {
        quote @ ('"' | '\'') => source[1..].find(quote)? + 2,
        _ => source.trim_end().len(),
    };
    Some(node.span.start..node.span.start + length)
}

/// Each value that holds no field, as JSON, by its path.
fn leaves(root: &Node) -> HashMap<Vec<&str>, String> {
    let (mut leaves, mut pending) = (HashMap::new(), vec![(Vec::new(), root)]);
    while let Some((path, node)) = pending.pop() {
        match node.fields() {
            Some(fields @ [_, ..]) => pending.extend(
                fields
                    .iter()
                    .map(|field| ([&path[..], &[field.key.as_str()]].concat(), &field.node)),
            ),
            _ => _ = leaves.insert(path, node.to_json()),
        }
    }
    leaves
}
