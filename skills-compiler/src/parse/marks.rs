//! What the backticks and brackets of a Markdown file show. Parsing is what an unoptimised macro is
//! slowest at, and a search for one character is its fastest, so these come first.

use std::ops::Range;

use super::markdown;

#[derive(Default)]
pub(crate) struct Marks {
    /// The code fence that is still open at the end.
    pub open_fence: Option<Range<usize>>,
    /// Each name in "the `name` skill" or "skill `name`".
    pub skill_names: Vec<Range<usize>>,
}

impl Marks {
    /// The Markdown of `text` starts at `body`.
    pub fn scan(text: &str, body: usize) -> Self {
        let mut marks = Self::default();
        let mut fences = Vec::new();
        for mark in ['`', '~'] {
            let mut at = body;
            let mut code_start = at;
            while let Some(found) = text[at..].find(mark) {
                let start = at + found;
                at = start + 1;
                while at < text.len() && text.as_bytes()[at] == mark as u8 {
                    at += 1;
                }
                if at - start >= 3 && opens_line(text, start) {
                    fences.push(start..at);
                } else if mark == '`' && speaks_of_skill(text, code_start..start) {
                    marks.skill_names.push(code_start..start);
                }
                code_start = at;
            }
        }
        skills_core::sort::by_key(&mut fences, |fence| fence.start);
        if may_be_open(text, &fences) {
            marks.open_fence = open_fence(text, body);
        }
        marks
    }
}

/// Whether only indentation, or the marks of a quote or a list, stand before `at` in its line.
fn opens_line(text: &str, at: usize) -> bool {
    let before = text[..at]
        .trim_end_matches(|c: char| c.is_ascii_digit() || " \t>-*+.)\u{feff}".contains(c));
    before.is_empty() || before.ends_with(['\n', '\r'])
}

fn may_be_open(text: &str, fences: &[Range<usize>]) -> bool {
    let mut open = None;
    for fence in fences {
        let marks = &text[fence.clone()];
        let info = text[fence.end..].lines().next().unwrap_or_default().trim();
        match open {
            None if marks.starts_with('~') || !info.contains('`') => open = Some(marks),
            Some(opening) if marks.starts_with(opening) && info.is_empty() => open = None,
            _ => {}
        }
    }
    open.is_some()
}

/// The parser knows when the end of a list or a quote has closed a fence.
fn open_fence(text: &str, body: usize) -> Option<Range<usize>> {
    let last = markdown::code_blocks(&text[body..]).pop()?;
    let start = body + last.start;
    let mut lines = text[start..body + last.end].trim_end().lines();
    let first = lines.next()?.trim_end();
    let mark = first.chars().next().filter(|mark| "`~".contains(*mark))?;
    let opening = &first[..first.len() - first.trim_start_matches(mark).len()];
    let closing = lines.next_back().unwrap_or_default().trim_start_matches([' ', '\t', '>']);
    let is_closed = closing.starts_with(opening) && closing.trim_start_matches(mark).is_empty();
    let is_at_end = text[body + last.end..].trim().is_empty();
    (opening.len() >= 3 && is_at_end && !is_closed).then_some(start..start + first.len())
}

/// Whether the inline code at `code` is a name with the word "skill" before or after it.
pub fn speaks_of_skill(text: &str, code: Range<usize>) -> bool {
    let bytes = text.as_bytes();
    // Nearly all code is told apart by one byte on each side.
    let may_follow = code.end + 2 < bytes.len()
        && matches!(bytes[code.end + 2], b's' | b'S' | b'*' | b'\n' | b'(');
    let may_precede = code.start >= 3 && matches!(bytes[code.start - 3], b'l' | b'*');
    if !may_follow && !may_precede {
        return false;
    }
    let Some((before, after)) =
        text[..code.start].strip_suffix('`').zip(text[code.end..].strip_prefix('`'))
    else {
        return false;
    };
    let is_apart = |c: char| !c.is_alphanumeric() && !"-_./".contains(c);
    let next = after.trim_start_matches(['*', ' ', '\r', '\n']);
    let next = next
        .strip_prefix("skill")
        .or(next.strip_prefix("Skill").filter(|_| after.starts_with([' ', '*'])));
    let follows = next
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(is_apart) || rest.starts_with('.'));
    let previous = before.trim_end_matches(['*', ' ']);
    let precedes = previous
        .strip_suffix("skill")
        .or(previous.strip_suffix("Skill"))
        .is_some_and(|rest| rest.is_empty() || rest.ends_with(is_apart));
    (follows || precedes) && skills_core::name_fault(&text[code]).is_none()
}

/// Whether `text` may have a link to anything but a web address.
pub(super) fn may_link(text: &str) -> bool {
    let mut rest = text;
    while let Some(at) = rest.find(']') {
        rest = &rest[at + 1..];
        if matches!(rest.as_bytes(), [b'(' | b':', ..]) {
            let destination = rest[1..].trim_start();
            if !destination.starts_with("https://") && !destination.starts_with("http://") {
                return true;
            }
        }
    }
    false
}

#[test]
fn a_fence_is_open_only_where_commonmark_says_so() {
    for (text, is_open) in [
        ("```sh\nls\n", true),
        ("~~~\nls\n```\n", true),
        ("````md\n```\nx\n```\n", true),
        ("```md\r\n```sh\r\nls\r\n```\r\n```\r\n", true),
        ("````md\n```sh\nls\n```\n````", false),
        ("- a\n  ```\n  b\n\nOut of the list.\n", false),
        ("```a``` is inline.\n", false),
        ("> ```\n> a\n> ```\n", false),
    ] {
        assert_eq!(Marks::scan(text, 0).open_fence.is_some(), is_open, "{text:?}");
    }
}

#[test]
fn a_name_needs_the_word_skill_beside_it() {
    let text =
        "The `a-b` skill, skill **`c`**, `d` skills, --skill `e`, `F` skill and `g`\nskill. é`h`é";
    assert_eq!(
        Vec::from_iter(Marks::scan(text, 0).skill_names.into_iter().map(|name| &text[name])),
        ["a-b", "c", "g"]
    );
}
