//! Edits YAML as text, so that all else keeps its spelling, comments and line ends.

use std::ops::Range;

use super::node::{Field, Node};
use super::yaml::{self, Fault};
use crate::text::quoted;

/// The YAML of a frontmatter, as it is being edited.
pub struct Yaml {
    /// All of it.
    pub text: String,
    line_end: &'static str,
}

/// Where a new field goes among those of an inner map. One at the top level always goes last.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Position {
    First,
    Last,
}

type Result<T> = std::result::Result<T, Fault>;

fn parse(text: &str) -> Result<Node> {
    yaml::parse(text, 0..text.len())
}

fn key_text(key: &str) -> String {
    if key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
        key.into()
    } else {
        quoted(key)
    }
}

/// `text` as a scalar that every YAML reader takes for that string, in a block or between brackets.
#[inline]
pub fn scalar(text: &str) -> String {
    let is_word = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"]
        .contains(&text.to_lowercase().as_str());
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " .-_/()".contains(c));
    if is_plain && !is_word { text.into() } else { quoted(text) }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

impl Yaml {
    /// New lines end in CRLF if `is_crlf`.
    pub fn new(text: String, is_crlf: bool) -> Self {
        Self { text, line_end: if is_crlf { "\r\n" } else { "\n" } }
    }

    /// The value at a dotted path, unless it is missing or blank.
    #[inline]
    pub fn get(&self, path: &str) -> Result<Option<Node>> {
        Ok(path.split('.').try_fold(&parse(&self.text)?, Node::get).cloned())
    }

    /// Passes each scalar that holds `mark` through `fill`.
    pub fn fill(&mut self, mark: &str, fill: impl Fn(&str) -> String) -> Result<()> {
        let mut pending = vec![parse(&self.text)?];
        let mut marked = Vec::new();
        while let Some(node) = pending.pop() {
            pending.extend(node.items().unwrap_or_default().iter().cloned());
            pending
                .extend(node.fields().unwrap_or_default().iter().map(|field| field.node.clone()));
            if node.written().is_some_and(|text| text.contains(mark))
                && !self.text[node.span.start..].starts_with('*')
            {
                marked.push(node);
            }
        }
        marked.sort_by_key(|node| std::cmp::Reverse(node.span.start));
        // What an alias repeats has the place of its original.
        marked.dedup_by_key(|node| node.span.start);
        for node in marked {
            let range = self.extent(&node);
            let filled = match self.is_block(&node) {
                // In a block scalar nothing is syntax but the indentation.
                true => {
                    let start = self.line_start(range.end);
                    let next_line =
                        format!("{}{}", self.line_end, " ".repeat(indent(&self.text[start..])));
                    let lines = self.text[range.clone()]
                        .split('\n')
                        .map(|line| fill(line).replace('\n', &next_line));
                    lines.collect::<Vec<_>>().join("\n")
                }
                false => scalar(&fill(node.written().unwrap_or_default())),
            };
            self.text.replace_range(range, &filled);
        }
        Ok(())
    }

    /// Gives the field at a dotted path this `value`, which is YAML on one line.
    pub fn set(&mut self, path: &str, value: &str, position: Position) -> Result<()> {
        let root = parse(&self.text)?;
        let keys: Vec<_> = path.split('.').collect();
        let (mut map, mut parent): (&Node, Option<&Field>) = (&root, None);
        for (depth, key) in keys.iter().enumerate() {
            if (map.fields().is_none() && !map.is_blank())
                || self.text[map.span.start..].starts_with('*')
            {
                let message =
                    format!("`{path}` cannot be set, since a part of it is an alias or no map");
                return Err(Fault {
                    span: map.span.clone(),
                    message,
                    help: "write that part out as a map",
                });
            }
            let Some(field) = map.field(key) else {
                self.insert(map, parent, &keys[depth..], value, position);
                return Ok(());
            };
            (map, parent) = (&field.node, Some(field));
        }
        if let Some(field) = parent {
            let range = self.value_range(field);
            let old = &self.text[range.clone()];
            let gap = &old[..old.len() - old.trim_start_matches([' ', '\t']).len()];
            let new = format!("{}{value}", if gap.is_empty() { " " } else { gap });
            self.text.replace_range(range, &new);
        }
        Ok(())
    }

    fn insert(
        &mut self,
        map: &Node,
        parent: Option<&Field>,
        keys: &[&str],
        value: &str,
        position: Position,
    ) {
        let keys = Vec::from_iter(keys.iter().map(|key| key_text(key)));
        if map.fields().is_some() && self.text[map.span.start..].starts_with('{') {
            let nested = keys[1..]
                .iter()
                .rfold(value.to_owned(), |inner, key| format!("{{{key}: {inner}}}"));
            let comma = if map.fields().is_some_and(<[_]>::is_empty) { "" } else { ", " };
            return self
                .text
                .insert_str(map.span.start + 1, &format!("{}: {nested}{comma}", keys[0]));
        }
        let column = |field: &Field| field.key_span.start - self.line_start(field.key_span.start);
        let first = map.fields().and_then(<[_]>::first);
        let margin = first.map(column).or(parent.map(|field| column(field) + 2)).unwrap_or(0);
        let line =
            |(depth, key): (usize, &String)| format!("{}{key}:", " ".repeat(margin + 2 * depth));
        let lines: Vec<_> = keys.iter().enumerate().map(line).collect();
        let at = match (parent, first) {
            (None, _) => self.text.len(),
            (Some(_), Some(first)) if position == Position::First => {
                self.line_start(first.key_span.start)
            }
            (Some(field), _) => self.block_end(field),
        };
        self.text
            .insert_str(at, &format!("{} {value}{}", lines.join(self.line_end), self.line_end));
        if let Some(field) = parent.filter(|_| first.is_none()) {
            let range = self.value_range(field);
            self.text.replace_range(range, "");
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |at| at + 1)
    }

    /// Where the lines of a field end: before the first that is indented no deeper than its key.
    fn block_end(&self, field: &Field) -> usize {
        let start = self.line_start(field.key_span.start);
        let mut at = start;
        let mut end = start;
        for line in self.text[start..].split_inclusive('\n') {
            let is_deeper =
                indent(line) > field.key_span.start - start || line.trim_start().starts_with("- ");
            let is_filler = line.trim().is_empty() || line.trim_start().starts_with('#');
            if at > start && !is_deeper && !is_filler {
                break;
            }
            at += line.len();
            end = if is_filler { end } else { at };
        }
        end
    }

    /// All after a field's colon that is its value.
    fn value_range(&self, field: &Field) -> Range<usize> {
        let colon = self.text[field.key_span.end..]
            .find(':')
            .map_or(self.text.len(), |at| field.key_span.end + at + 1);
        match field.node.written() {
            Some(_)
                if field.node.is_blank()
                    && self.text[colon..]
                        .trim_start_matches(' ')
                        .starts_with(['\r', '\n', '#']) =>
            {
                colon..colon
            }
            Some(_) if !self.is_block(&field.node) => {
                // An alias may refer to it, so its anchor stays.
                let start = self.start(&field.node);
                let colon = if start > field.node.span.start {
                    self.text[..start].trim_end().len()
                } else {
                    colon
                };
                colon..self.extent(&field.node).end.max(colon)
            }
            _ => colon..self.text[..self.block_end(field)].trim_end().len().max(colon),
        }
    }

    /// Where a scalar starts, after any anchor and tag.
    fn start(&self, scalar: &Node) -> usize {
        let mut text = &self.text[scalar.span.clone()];
        while text.starts_with(['&', '!']) {
            text = text.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        }
        scalar.span.end - text.len()
    }

    fn is_block(&self, scalar: &Node) -> bool {
        self.text[self.start(scalar)..].starts_with(['|', '>'])
    }

    /// A scalar's own text. The parser's span of a quoted one may run on over a comment.
    fn extent(&self, node: &Node) -> Range<usize> {
        let start = self.start(node);
        let text = &self.text[start..node.span.end];
        let mut characters = text.char_indices().peekable();
        if let Some((_, quote @ ('"' | '\''))) = characters.next() {
            while let Some((at, c)) = characters.next() {
                let is_escape = if quote == '"' {
                    c == '\\'
                } else {
                    c == quote && characters.peek().is_some_and(|(_, next)| *next == quote)
                };
                if is_escape {
                    characters.next();
                } else if c == quote {
                    return start..start + at + 1;
                }
            }
        }
        start..start + text.trim_end().len()
    }
}
