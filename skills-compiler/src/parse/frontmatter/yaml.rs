//! Builds nodes from the YAML parser's events, within limits on size and depth.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError};

use super::node::{Field, Node, Value};
use crate::lookalike;

const MAX_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 64;

#[allow(missing_docs)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
    pub help: &'static str,
}

fn fault<T>(
    span: Range<usize>,
    message: impl Into<String>,
    help: &'static str,
) -> Result<T, Fault> {
    Err(Fault { span, message: message.into(), help })
}

/// Parses `text[range]`. Spans count from the start of `text`.
pub(crate) fn parse(text: &str, range: Range<usize>) -> Result<Node, Fault> {
    parse_within(text, range, "the frontmatter", MAX_BYTES)
}

/// The same for any YAML, which messages call `subject`, with a limit of its own.
pub fn parse_within(
    text: &str,
    range: Range<usize>,
    subject: &'static str,
    max_bytes: usize,
) -> Result<Node, Fault> {
    let yaml = &text[range.clone()];
    let origin = range.start;
    if yaml.len() > max_bytes {
        return fault(
            origin..origin,
            format!("{subject} is over {} KiB", max_bytes >> 10),
            "move long text into the body",
        );
    }
    let is_forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    if let Some(at) = yaml.find(is_forbidden) {
        return fault(
            origin + at..origin + at + 1,
            format!("{subject} holds a control character"),
            "remove it",
        );
    }
    // The parser counts characters.
    let offsets =
        if yaml.is_ascii() { Vec::new() } else { yaml.char_indices().map(|(at, _)| at).collect() };
    let mut builder = Builder {
        yaml,
        origin,
        offsets,
        events: Parser::new_from_str(yaml),
        anchors: HashMap::new(),
        expanded_bytes: 0,
        deepest: 0,
        subject,
        max_bytes,
    };
    let mut root = None;
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (_, span) if root.is_some() => {
                return fault(
                    span,
                    "a second YAML document starts here",
                    "close the frontmatter with a line of only `---`",
                );
            }
            (event, span) => root = Some(builder.node(event, span, 0)?),
        }
    }
    Ok(root
        .unwrap_or_else(|| Node { span: origin..origin, value: Rc::new(Value::Map(Vec::new())) }))
}

struct Anchor {
    node: Node,
    expanded_bytes: usize,
    depth: usize,
}

struct Builder<'a> {
    yaml: &'a str,
    origin: usize,
    offsets: Vec<usize>,
    events: Parser<'a, saphyr_parser::StrInput<'a>>,
    anchors: HashMap<usize, Anchor>,
    expanded_bytes: usize,
    /// The greatest depth within the node that is being built.
    deepest: usize,
    subject: &'static str,
    max_bytes: usize,
}

impl<'a> Builder<'a> {
    fn offset(&self, marker: Marker) -> usize {
        let at = if self.offsets.is_empty() {
            Some(marker.index())
        } else {
            self.offsets.get(marker.index()).copied()
        };
        at.unwrap_or(self.yaml.len()).min(self.yaml.len())
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Fault> {
        match self.events.next_event() {
            Some(Ok((event, span))) => Ok((
                event,
                self.origin + self.offset(span.start)..self.origin + self.offset(span.end),
            )),
            Some(Err(error)) => Err(self.syntax_fault(&error)),
            None => Ok((Event::StreamEnd, self.origin..self.origin)),
        }
    }

    fn syntax_fault(&self, error: &ScanError) -> Fault {
        let at = self.offset(*error.marker());
        let start = self.yaml[..at].rfind('\n').map_or(0, |at| at + 1);
        let line = self.yaml[start..].lines().next().unwrap_or_default();
        let value = line.split_once(": ").map_or("", |(_, value)| value.trim());
        let help = if line.trim_start_matches(' ').starts_with('\t') {
            "indent with spaces: YAML forbids tabs there"
        } else if value.contains(": ") || value.ends_with(':') {
            "put the whole value in double quotes, since it holds a colon"
        } else if value
            .starts_with(['`', '@', '*', '%', '[', '{', '"', '\'', '&', '!', '-', '|', '>'])
        {
            "the value starts with a character that YAML reads as syntax: quote all of it, or write `>-` and indent it below"
        } else {
            lookalike::help_near(self.yaml, at).unwrap_or(
                "write each field as `key: value` with a space after the colon, indent evenly, and close every quote and bracket",
            )
        };
        let at = self.origin + at;
        Fault {
            span: at..at + 1,
            message: format!("{} is not valid YAML: {}", self.subject, error.info()),
            help,
        }
    }

    fn spend(&mut self, bytes: usize, depth: usize, span: &Range<usize>) -> Result<(), Fault> {
        self.expanded_bytes += bytes;
        self.deepest = self.deepest.max(depth);
        if self.expanded_bytes > self.max_bytes {
            return fault(
                span.clone(),
                format!(
                    "{} is over {} KiB with aliases expanded",
                    self.subject,
                    self.max_bytes >> 10
                ),
                "use fewer aliases",
            );
        }
        if depth > MAX_DEPTH {
            return fault(
                span.clone(),
                format!("{} nests over 64 deep", self.subject),
                "flatten it, or move the data into a file",
            );
        }
        Ok(())
    }

    fn node(&mut self, event: Event, span: Range<usize>, depth: usize) -> Result<Node, Fault> {
        let bytes_before = self.expanded_bytes;
        let outer_deepest = std::mem::take(&mut self.deepest);
        self.spend(1, depth, &span)?;
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.spend(text.len(), depth, &span)?;
                let plain =
                    style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                (Rc::new(Value::Scalar { text: text.into_owned(), plain }), anchor)
            }
            Event::SequenceStart(anchor, _) => {
                (Rc::new(Value::List(self.items(depth + 1)?)), anchor)
            }
            Event::MappingStart(anchor, _) => {
                (Rc::new(Value::Map(self.fields(depth + 1)?)), anchor)
            }
            Event::Alias(id) if self.anchors.contains_key(&id) => {
                let anchor = &self.anchors[&id];
                let value = anchor.node.value.clone();
                self.spend(anchor.expanded_bytes, depth + anchor.depth, &span)?;
                (value, 0)
            }
            _ => {
                return fault(
                    span,
                    "this alias stands inside the value that it names",
                    "write the value out",
                );
            }
        };
        let node = Node { span, value };
        if anchor != 0 {
            let expanded_bytes = self.expanded_bytes - bytes_before;
            self.anchors.insert(
                anchor,
                Anchor { node: node.clone(), expanded_bytes, depth: self.deepest - depth },
            );
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(node)
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Node>, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items),
                (event, span) => items.push(self.node(event, span, depth)?),
            }
        }
    }

    fn fields(&mut self, depth: usize) -> Result<Vec<Field>, Fault> {
        let mut fields = Vec::new();
        let mut seen = HashSet::new();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => return Ok(fields),
                (event, span) => self.node(event, span, depth)?,
            };
            let Some(text) = key.written() else {
                return fault(
                    key.span,
                    "a list or a map is used as a key",
                    "quote a value that starts with `{{` or `[`",
                );
            };
            if !seen.insert(text.to_owned()) {
                return fault(
                    key.span.clone(),
                    format!("the key `{text}` is given twice"),
                    "keep one of the two",
                );
            }
            let (event, span) = self.next()?;
            fields.push(Field {
                key: text.to_owned(),
                node: self.node(event, span, depth)?,
                key_span: key.span,
            });
        }
    }
}
