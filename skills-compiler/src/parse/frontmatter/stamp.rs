//! Writes the version into a frontmatter, and changes no other byte.

use std::collections::HashMap;
use std::ops::Range;

use super::edit::{Position, Yaml};
use super::node::Node;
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
    let stamp = || {
        let range = fence::split(text).ok()?.yaml;
        let mut yaml = Yaml::new(text[range.clone()].into(), text[..range.start].ends_with("\r\n"));
        yaml.set(path, &quoted(version), Position::First).ok()?;
        let stamped = [&text[..range.start], &yaml.text, &text[range.end..]].concat();
        let read = yaml::parse(&stamped, fence::split(&stamped).ok()?.yaml).ok()?;
        // YAML has too many forms to edit on trust.
        let mut expected = leaves(root);
        expected
            .retain(|path, json| !(keys.starts_with(path) && ["null", "{}"].contains(&&**json)));
        expected.insert(keys.clone(), quoted(version));
        (leaves(&read) == expected).then_some((stamped, read))
    };
    stamp().ok_or_else(|| last_key(root, &keys))
}

/// The place of the last of `keys` that exists, or else the opening fence.
fn last_key(mut node: &Node, keys: &[&str]) -> Range<usize> {
    let mut span = 0..3;
    for key in keys {
        let Some(field) = node.field(key) else { break };
        span = field.key_span.clone();
        node = &field.node;
    }
    span
}

/// Each value that holds no field, as JSON, by its path.
fn leaves(root: &Node) -> HashMap<Vec<&str>, String> {
    let mut leaves = HashMap::new();
    let mut pending = vec![(Vec::new(), root)];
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
