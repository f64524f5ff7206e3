//! Cases in YAML.

use skills_compiler::__private::{Node, parse_yaml};
use skills_core::near::nearest;

const MAX_BYTES: usize = 4 << 20;
const HELP: &str = "`triggering` holds `should_trigger` and `should_not_trigger`, each a list of phrases; quote a phrase with `: ` in it";

/// Each phrase, and whether it should trigger. Other tools keep their own keys beside `triggering`.
pub(super) fn triggering(text: &str) -> Result<Vec<(String, bool)>, String> {
    let at = |offset: usize, why: &str| {
        let line = skills_core::code::line_of(text, offset);
        format!("{why} at line {line}\n{HELP}")
    };
    let root = parse_yaml(text, 0..text.len(), "the file", MAX_BYTES)
        .map_err(|fault| at(fault.span.start, &fault.message))?;
    let mistyped = |node: &Node, wanted: &str| {
        at(node.span.start, &format!("expected {wanted}, but found {}", node.noun()))
    };
    let ours = ["triggering", "should_trigger", "should_not_trigger"];
    let fields = if root.is_blank() {
        &[]
    } else {
        root.fields().ok_or_else(|| mistyped(&root, "a map"))?
    };
    if let Some(field) =
        fields.iter().find(|field| field.key != ours[0] && nearest(&field.key, ours).is_some())
    {
        return Err(at(field.key_span.start, &format!("`{}` is misspelt or misplaced", field.key)));
    }
    let Some(lists) = root.get(ours[0]) else { return Ok(Vec::new()) };
    let mut phrases = Vec::new();
    for field in lists.fields().ok_or_else(|| mistyped(lists, "a map"))? {
        if !ours[1..].contains(&field.key.as_str()) {
            return Err(at(field.key_span.start, &format!("unknown field `{}`", field.key)));
        }
        let items = if field.node.is_blank() {
            &[]
        } else {
            field.node.items().ok_or_else(|| mistyped(&field.node, "a list"))?
        };
        for item in items {
            let phrase = item.written().ok_or_else(|| mistyped(item, "a phrase"))?.trim();
            if item.is_blank() {
                return Err(at(item.span.start, "a phrase is blank"));
            }
            phrases.push((phrase.to_owned(), field.key == ours[1]));
        }
    }
    Ok(phrases)
}
