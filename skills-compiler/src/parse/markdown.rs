//! Takes the references and headings out of Markdown.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use skills_core::link::{path_of, strip_root};
use skills_core::shell::is_shell;

use super::commands::{Run, runs};

/// A relative path that a document mentions.
pub(crate) struct Reference {
    pub span: Range<usize>,
    pub path: String,
    /// It starts at the skill's root, wherever the document lies.
    pub from_root: bool,
    /// Inline code, which may well mean a file of the reader's own.
    pub in_code: bool,
    /// Where the path itself is written, if that is plain to see.
    pub written: Option<Range<usize>>,
}

impl Reference {
    /// The path in inline code: its first word, without a fragment, a line number or punctuation.
    pub fn cited(&self) -> &str {
        let word = self
            .path
            .split(|c: char| c.is_whitespace() || "#:,;()".contains(c))
            .next()
            .unwrap_or_default();
        word.strip_suffix('.').filter(|rest| !rest.ends_with(['.', '/'])).unwrap_or(word)
    }
}

/// A link with a `#fragment`.
pub(crate) struct AnchorLink {
    pub span: Range<usize>,
    /// Which of the references names its file. Without one, it stays in its own.
    pub reference: Option<usize>,
    pub fragment: String,
}

#[derive(Clone)]
pub(crate) struct Heading {
    /// Where it starts.
    pub offset: usize,
    pub text: String,
}

#[derive(Default)]
pub(crate) struct Outline {
    pub anchor_links: Vec<AnchorLink>,
    pub references: Vec<Reference>,
    pub headings: Vec<Heading>,
    pub runs: Vec<Run>,
    /// Its code blocks, in any language.
    pub blocks: Vec<Range<usize>>,
}

/// Scans SKILL.md from `body` on.
pub(crate) fn scan_entry(text: &str, body: usize) -> Outline {
    scan(text, body, true)
}

/// The links in any other Markdown file.
pub(crate) fn scan_links(text: &str) -> Outline {
    scan(text, 0, false)
}

/// The headings of any Markdown.
pub(crate) fn headings(text: &str) -> Vec<Heading> {
    scan(text, 0, false).headings
}

/// The code blocks of any Markdown.
pub(crate) fn code_blocks(text: &str) -> Vec<Range<usize>> {
    scan(text, 0, false).blocks
}

/// The one of `blocks`, which are in order, that holds the byte `at`.
pub(crate) fn block_at(blocks: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    blocks.get(blocks.partition_point(|block| block.end <= at)).filter(|block| block.contains(&at))
}

pub(crate) fn is_in_block(blocks: &[Range<usize>], at: usize) -> bool {
    block_at(blocks, at).is_some()
}

/// The parser keeps about 60 bytes for each mark.
pub fn is_too_dense(text: &str) -> bool {
    const MAX_MARKS: usize = 2_000_000;
    let is_mark = |byte: &u8| {
        matches!(
            byte,
            b'\n'
                | b'\r'
                | b'['
                | b']'
                | b'*'
                | b'_'
                | b'`'
                | b'<'
                | b'>'
                | b'!'
                | b'\\'
                | b'&'
                | b'-'
                | b'+'
        )
    };
    text.len() > MAX_MARKS && text.bytes().filter(is_mark).nth(MAX_MARKS).is_some()
}

fn scan(text: &str, start: usize, with_code: bool) -> Outline {
    if is_too_dense(text) {
        return Outline::default();
    }
    let markdown = text[start..].trim_start_matches('\u{feff}');
    let origin = text.len() - markdown.len();
    let mut outline = Outline::default();
    let mut heading: Option<Heading> = None;
    let mut in_link = false;
    let mut events =
        Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS)
            .into_offset_iter();
    while let Some((event, span)) = events.next() {
        let span = origin + span.start..origin + span.end;
        if let (Event::Text(words) | Event::Code(words), Some(heading)) = (&event, &mut heading) {
            heading.text.push_str(words);
        }
        match event {
            Event::Start(Tag::Heading { .. }) => {
                heading = Some(Heading { offset: span.start, text: String::new() })
            }
            Event::End(TagEnd::Heading(_)) => outline.headings.extend(heading.take()),
            Event::Start(
                Tag::Link { link_type, dest_url, id, .. }
                | Tag::Image { link_type, dest_url, id, .. },
            ) => {
                in_link = true;
                let definition = events
                    .reference_definitions()
                    .get(&id)
                    .filter(|_| link_type != LinkType::Inline);
                let home = definition.map_or(span.clone(), |found| {
                    origin + found.span.start..origin + found.span.end
                });
                let reference =
                    link(&dest_url, span.clone()).filter(|_| link_type != LinkType::Email);
                if let Some((path, fragment)) = dest_url.split_once('#')
                    && (path.is_empty() || reference.is_some())
                {
                    outline.anchor_links.push(AnchorLink {
                        span,
                        reference: reference.as_ref().map(|_| outline.references.len()),
                        fragment: percent_decode_str(fragment).decode_utf8_lossy().into(),
                    });
                }
                outline.references.extend(
                    reference.map(|found| Reference {
                        written: written(text, home, &dest_url),
                        ..found
                    }),
                );
            }
            Event::End(TagEnd::Link | TagEnd::Image) => in_link = false,
            // Code that labels a link is no second reference.
            Event::Code(code) if with_code && !in_link => {
                let marks =
                    text[span.clone()].len() - text[span.clone()].trim_start_matches('`').len();
                let inside = span.start + marks..(span.end - marks).max(span.start + marks);
                if code.contains(' ') || code.starts_with('.') {
                    outline.runs.extend(runs(&text[inside.clone()], inside.start, true));
                }

                outline.references.extend(cited_path(&code, span));
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                if let CodeBlockKind::Fenced(info) = kind
                    && with_code
                    && is_shell(&info)
                {
                    let block = &text[span.clone()];
                    let start = block.find('\n').map_or(block.len(), |at| at + 1);
                    let inside = span.start + start
                        ..span.start
                            + block.trim_end().trim_end_matches(['`', '~']).len().max(start);
                    outline.runs.extend(runs(&text[inside.clone()], inside.start, false));
                }
                outline.blocks.push(span);
            }
            _ => {}
        }
    }
    outline
}

/// Where the path of `destination` stands in the link or the definition at `home`.
fn written(text: &str, home: Range<usize>, destination: &str) -> Option<Range<usize>> {
    let path = strip_root(path_of(destination)).0;
    let source = &text[home.clone()];
    let after_label = source.rfind("](").or_else(|| source.find("]:"))?;
    let start = home.start + after_label + source[after_label..].find(destination)?;
    let start = start + destination.len() - strip_root(destination).0.len();
    Some(start..start + path.len())
}

fn link(destination: &str, span: Range<usize>) -> Option<Reference> {
    if destination.starts_with("https://") {
        return None;
    }
    let encoded = path_of(destination);
    let has_scheme = encoded.split('/').next()?.contains(':');
    let decoded = percent_decode_str(encoded).decode_utf8_lossy();
    let (path, from_root) = strip_root(&decoded);
    let is_placeholder = encoded.starts_with(['$', '~', '{']) && !from_root;
    let is_relative = !(path.is_empty() || path.starts_with('/') || has_scheme || is_placeholder);
    is_relative.then(|| Reference {
        span,
        path: path.to_owned(),
        from_root,
        in_code: false,
        written: None,
    })
}

fn cited_path(code: &str, span: Range<usize>) -> Option<Reference> {
    let (word, _) = strip_root(code.split_whitespace().next()?);
    let is_pattern = word.contains(['*', '?', '[', ']', '{', '}', '<', '>', '$', '%', '|', '…'])
        || word.contains("...");
    let (whole, _) = strip_root(code.trim());
    (word.contains('/') && !is_pattern).then(|| Reference {
        span,
        path: whole.to_owned(),
        from_root: true,
        in_code: true,
        written: None,
    })
}
