//! The marked block of a Markdown file. It works on bytes, so that the rest of the file stays as it is.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};
use skills_core::code::line_of;

const START: &str = "<!-- skillbake:index:start -->";
const END: &str = "<!-- skillbake:index:end -->";
const NOTICE: &str = "<!-- Written by `skillbake index`. Edit the skills, not this block. -->";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What the markers add to a block's text.
pub(crate) const FRAME_BYTES: usize = START.len() + NOTICE.len() + END.len() + "\n\n\n\n\n".len();

/// A file with its block up to date.
pub(crate) struct Updated {
    pub bytes: Vec<u8>,
    /// Where the block ends.
    pub end: usize,
}

/// `file` with `text` in its block, which is added at the end if there is none. The error names
/// what is wrong with the file, and the fix.
pub(crate) fn update(file: &[u8], text: &str) -> Result<Updated, String> {
    if file.contains(&0) {
        return Err("it is not UTF-8 text, but perhaps UTF-16: save it as UTF-8".into());
    }
    let found = find(file)?;
    let near = &file[found.as_ref().map_or(0, |block| block.start)..];
    let first_break = near.iter().position(|byte| *byte == b'\n');
    let line_end =
        if first_break.is_some_and(|at| near[..at].ends_with(b"\r")) { "\r\n" } else { "\n" };
    let block =
        format!("{START}\n{NOTICE}\n\n{}\n\n{END}", text.trim_end()).replace('\n', line_end);
    let (before, gap, after) = match found {
        Some(old) => (&file[..old.start], 0, &file[old.end..]),
        None if file.is_empty() || file == BYTE_ORDER_MARK => (file, 0, line_end.as_bytes()),
        None => {
            let blank = &file[file.trim_ascii_end().len()..];
            let breaks = blank.iter().filter(|byte| **byte == b'\n').count();
            let gap = if file.ends_with(b"\n") { usize::from(breaks < 2) } else { 2 };
            (file, gap, line_end.as_bytes())
        }
    };
    let bytes = [before, line_end.repeat(gap).as_bytes(), block.as_bytes(), after].concat();
    if find(&bytes)?.is_none() {
        return Err("it ends inside a code block: close that first".into());
    }
    Ok(Updated { end: bytes.len() - after.len(), bytes })
}

/// Where Markdown has code, in order. A marker there is an example, and not the block.
fn code(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new(text).into_offset_iter();
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    events.filter(|(event, _)| is_code(event)).map(|(_, span)| span).collect()
}

/// From the first byte of the opening marker to the last of the closing one.
fn find(file: &[u8]) -> Result<Option<Range<usize>>, String> {
    let origin = if file.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    // One `?` for each byte of another encoding keeps every offset.
    let chunks = file[origin..].utf8_chunks();
    let text: String =
        chunks.map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let code = code(&text);
    let mut markers = Vec::new();
    for (at, _) in text.match_indices("skillbake:index") {
        let comment = text[..at].trim_end_matches([' ', '-']).strip_suffix("<!");
        let Some(start) = comment.filter(|before| !before.ends_with('\\')).map(str::len) else {
            continue;
        };
        if code
            .get(code.partition_point(|span| span.end <= at))
            .is_some_and(|span| span.contains(&at))
        {
            continue;
        }
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let marker = text[line_start..].lines().next().unwrap_or_default().trim();
        let line = line_of(&text, at);
        if marker != START && marker != END {
            return Err(format!(
                "the marker on line {line} is damaged: write {START} and {END}, each on a line of its own"
            ));
        }
        markers.push((marker == START, line, origin + start..origin + start + marker.len()));
    }
    Err(match markers.as_slice() {
        [] => return Ok(None),
        [(true, _, start), (false, _, end)] => return Ok(Some(start.start..end.end)),
        [(true, line, _)] => {
            format!("the block on line {line} is never closed: put {END} after it")
        }
        [(false, line, _), ..] => {
            format!(
                "the marker on line {line} closes no block: put {START} before it, or delete it"
            )
        }
        [.., (_, line, _)] => {
            format!("the marker on line {line} is one too many: keep one {START} and one {END}")
        }
    })
}
