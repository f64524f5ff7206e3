//! Finds the code in Markdown, for programs that do not link the compiler's parser.

use alloc::vec::Vec;
use core::ops::Range;

use crate::shell::is_shell;

/// Inline code, or the inside of a fenced block of shell.
#[derive(Clone, Debug)]
pub struct Code {
    /// Without its marks.
    pub span: Range<usize>,
    /// Whether it is inline code.
    pub is_inline: bool,
}

/// The line that the byte `at` is on, counted from 1.
pub fn line_of(text: &str, at: usize) -> usize {
    text.bytes().take(at).filter(|byte| *byte == b'\n').count() + 1
}

/// All such code in `text`, in order.
pub fn shell_and_inline(text: &str) -> Vec<Code> {
    let mut found = Vec::new();
    let mut at = 0;
    let mut paragraph = 0;
    let mut open: Option<(&str, bool, usize)> = None;
    for line in text.split_inclusive('\n').chain([""]) {
        let bare = line.trim_start_matches([' ', '\t', '>']).trim_end();
        let fence =
            ['`', '~'].map(|mark| &bare[..bare.len() - bare.trim_start_matches(mark).len()]);
        let fence =
            fence.into_iter().find(|fence| fence.len() >= 3 && !bare[fence.len()..].contains('`'));
        match open {
            Some((opening, holds_shell, start))
                if line.is_empty()
                    || fence.is_some_and(|fence| fence == bare && fence.starts_with(opening)) =>
            {
                found.extend(holds_shell.then_some(Code { span: start..at, is_inline: false }));
                (open, paragraph) = (None, at + line.len());
            }
            None if fence.is_some() || bare.is_empty() => {
                inline(text, paragraph..at, &mut found);
                paragraph = at;
                open = fence
                    .map(|fence| (fence, is_shell(bare[fence.len()..].trim()), at + line.len()));
            }
            _ => {}
        }
        at += line.len();
    }
    found
}

fn inline(text: &str, Range { mut start, end }: Range<usize>, found: &mut Vec<Code>) {
    while let Some(at) = text[start..end].find('`') {
        let rest = &text[start + at..end];
        let marks = &rest[..rest.len() - rest.trim_start_matches('`').len()];
        start += at + marks.len();
        if let Some(length) = text[start..end].find(marks) {
            found.push(Code { span: start..start + length, is_inline: true });
            start += length + marks.len();
        }
    }
}
