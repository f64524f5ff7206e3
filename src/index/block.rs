//! The marked block of a Markdown file. It works on bytes, so that the rest of the file stays as it is.

use std::ops::Range;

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
    Ok(Updated { end: bytes.len() - after.len(), bytes })
}

/// From the first byte of the opening marker to the last of the closing one.
fn find(file: &[u8]) -> Result<Option<Range<usize>>, String> {
    let mut at = if file.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let (mut markers, mut fence) = (Vec::new(), None::<(usize, &[u8])>);
    for (number, line) in (1..).zip(file[at..].split_inclusive(|byte| *byte == b'\n')) {
        let (bare, start) = (line.trim_ascii(), at + line.len() - line.trim_ascii_start().len());
        at += line.len();
        let marks =
            bare.iter().take_while(|byte| b"`~".contains(byte) && **byte == bare[0]).count();
        // Markers in a code block are an example, and not the block.
        match fence {
            Some((_, opening)) if marks == bare.len() && bare.starts_with(opening) => fence = None,
            Some(_) => {}
            None if marks >= 3 && !bare[marks..].contains(&b'`') => {
                fence = Some((number, &bare[..marks]))
            }
            None if bare == START.as_bytes() || bare == END.as_bytes() => {
                markers.push((bare == START.as_bytes(), number, start..start + bare.len()));
            }
            None if is_damaged_marker(bare) => {
                return Err(format!(
                    "the marker on line {number} is damaged: write {START} and {END}, each on a line of its own"
                ));
            }
            None => {}
        }
    }
    let fault = match (markers.as_slice(), fence) {
        ([(true, _, start), (false, _, end)], _) => return Ok(Some(start.start..end.end)),
        ([], None) => return Ok(None),
        ([] | [_], Some((line, _))) => {
            format!("the code block on line {line} is never closed: close it")
        }
        ([(true, line, _)], _) => {
            format!("the block on line {line} is never closed: put {END} after it")
        }
        ([(false, line, _), ..], _) => {
            format!(
                "the marker on line {line} closes no block: put {START} before it, or delete it"
            )
        }
        ([.., (_, line, _)], _) => {
            format!("the marker on line {line} is one too many: keep one {START} and one {END}")
        }
    };
    Err(fault)
}

/// A marker that is quoted as inline code, or escaped, is only text.
fn is_damaged_marker(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let opens_comment = |before: &str| {
        before
            .trim_end_matches([' ', '-'])
            .strip_suffix("<!")
            .is_some_and(|rest| !rest.ends_with('\\'))
    };
    let mut prose = line.split('`').step_by(2);
    prose
        .any(|text| text.match_indices("skillbake:index").any(|(at, _)| opens_comment(&text[..at])))
}
