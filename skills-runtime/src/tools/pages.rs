//! Cuts an answer into pages. An offset is a byte of the file, so any replica can go on from it.
//! Past the file's end it counts the entries of the footer, and in a miss those of its list.

use std::cell::LazyCell;
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

use skills_core::wording::{BREAK, LEAST_PAGE_TEXT, VERSION, Wording};
use skills_core::{Limits, Printable, floor_boundary};

use crate::error::MAX_LISTED;
use crate::request::Shown;
use crate::{AnswerRef, ReadErrorRef};

/// Writing to a string cannot fail.
fn written(write: impl FnOnce(&mut dyn Write) -> fmt::Result) -> String {
    let mut text = String::new();
    let _ = write(&mut text);
    text
}

/// Eight hex digits that change with the file, and with its footer.
pub(super) fn version(answer: &AnswerRef) -> String {
    let mut hasher = DefaultHasher::new();
    answer.file.sha256().hash(&mut hasher);
    for line in answer.listed() {
        line.to_string().hash(&mut hasher);
    }
    format!("{:08x}", hasher.finish() as u32)
}

/// The page of `answer` that starts at `from`, with `note` after its header.
/// With it comes where the next page starts, if there is one.
pub(super) fn answer(
    answer: &AnswerRef,
    note: &str,
    from: usize,
    limits: Limits,
    names_version: bool,
) -> Result<(String, Option<usize>), String> {
    let file = answer.file;
    let wording = answer.wording;
    let bytes = file.bytes();
    if !file.is_text() {
        return Ok((
            shorten(answer.to_string().replacen(BREAK, &[note, BREAK].concat(), 1), limits),
            None,
        ));
    }
    if from > bytes.len() + answer.listed().count().saturating_sub(1) {
        let why =
            format!("That offset is past the end of {file}, which has {} bytes.", bytes.len());
        return Err(shorten(why, limits));
    }
    let from = floor_boundary(bytes, from);
    let rest = bytes.get(from..).unwrap_or_default();
    let head = |is_paged: bool| {
        written(|f| {
            answer.write_header(f)?;
            if is_paged {
                wording.page_notice(f, from, bytes.len())?;
            }
            f.write_str(note)
        })
    };
    let heading = written(|f| answer.open_footer(f));
    let lines =
        || answer.listed().skip(from.saturating_sub(bytes.len())).map(|line| line.to_string());
    let request = LazyCell::new(|| match names_version {
        true => format!("{file}{VERSION}{}", version(answer)),
        false => file.to_string(),
    });
    let more = |next: usize| written(|f| wording.more(f, &*request, next));

    // Only a rest that may fit is copied, so that a page costs no more in a large file.
    if limits.fit(rest) == rest.len() {
        let gap = if rest.is_empty() && from > 0 && !heading.is_empty() { "" } else { BREAK };
        let mut last = [&head(from > 0), gap, text(rest), &heading].concat();
        last.extend(lines());
        if limits.fit(last.as_bytes()) == last.len() {
            return Ok((last, None));
        }
    }
    if rest.is_empty() {
        let (page, shown) =
            list(head(true) + &heading, lines(), limits, |shown| more(from + shown));
        return Ok((page, shown.map(|shown| from + shown)));
    }
    let head = head(true) + BREAK;
    let left = limits.after(&head).and_then(|left| left.after(&more(bytes.len())));
    let length = cut(rest, left.map_or(0, |left| left.fit(rest)));
    let is_last = length == rest.len() && heading.is_empty();
    let marker = if is_last { String::new() } else { more(from + length) };
    Ok((head + text(&rest[..length]) + &marker, (!is_last).then_some(from + length)))
}

/// A text file is cut only between characters.
fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

/// Where a page of at most `fits` bytes ends: after a line, else after white space, else anywhere.
fn cut(rest: &[u8], fits: usize) -> usize {
    let fits = fits.max(floor_boundary(rest, LEAST_PAGE_TEXT.min(rest.len())));
    let page = text(&rest[..fits]);
    let after_space =
        || page.rmatch_indices(char::is_whitespace).next().map(|(at, space)| at + space.len());
    if fits == rest.len() {
        return fits;
    }
    page.rfind('\n').map(|at| at + 1).or_else(after_space).unwrap_or(fits)
}

/// The page of a miss, or of a folder's list, that starts at its entry `from`.
pub(super) fn miss(
    miss: &ReadErrorRef,
    wording: &Wording,
    shown: Shown,
    from: usize,
    limits: Limits,
) -> String {
    if limits == Limits::NONE && from == 0 {
        return written(|f| miss.write(f, wording, shown));
    }
    if let Some(folder) = miss.folder() {
        let lines = folder.files().skip(from).map(|file| format!("\n- {file}"));
        let more =
            |listed: usize| written(|f| wording.more(f, folder, from.saturating_add(listed)));
        return shorten(list(written(|f| folder.write_opening(f)), lines, limits, more).0, limits);
    }
    let lines = miss.lines(shown).skip(from).map(|line| line.to_string());
    let more = |listed: usize| {
        written(|f| wording.more(f, Printable(miss.echo()), from.saturating_add(listed)))
    };
    let limits = Limits { lines: limits.lines.min(MAX_LISTED + BREAK.len()), ..limits };
    shorten(list(written(|f| miss.write_opening(f, wording, shown)), lines, limits, more).0, limits)
}

/// `text`, then as many `lines` as fit and at least one. If some remain, `more` gets the number shown.
/// With it comes how many lines it has, if some are left.
fn list(
    mut text: String,
    lines: impl Iterator<Item = String>,
    limits: Limits,
    more: impl Fn(usize) -> String,
) -> (String, Option<usize>) {
    let mut left = limits.after(&text);
    let mut lines = lines.enumerate().peekable();
    while let Some((index, line)) = lines.next() {
        left = left.and_then(|left| left.after(&line));
        let closing = if lines.peek().is_some() { more(index + 1) } else { String::new() };
        if index > 0 && left.and_then(|left| left.after(&closing)).is_none() {
            return (text + &more(index), Some(index));
        }
        text += &line;
    }
    (text, None)
}

/// The last resort, for a text that has no pages.
pub(super) fn shorten(mut text: String, limits: Limits) -> String {
    const MARK: &str = " [cut to fit]";
    if limits.fit(text.as_bytes()) < text.len() {
        text.truncate(limits.after(MARK).map_or(0, |left| left.fit(text.as_bytes())));
        text += MARK;
    }
    text
}
