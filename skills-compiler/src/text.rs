//! Small pieces of text that settings and skills both have.

use std::ops::Range;

/// A value, and where its file has it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Located {
    pub text: String,
    pub span: Range<usize>,
}

/// Collapses white space.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` in double quotes, as JSON and YAML both read it.
pub(crate) fn quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            '\r' => quoted += "\\r",
            '\t' => quoted += "\\t",
            '\u{8}' => quoted += "\\b",
            '\u{c}' => quoted += "\\f",
            ..' ' => quoted += &format!("\\u{:04x}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// `text` as a TOML string, which is JSON's but for DEL.
pub fn toml_string(text: &str) -> String {
    quoted(text).replace('\u{7f}', "\\u007f")
}

/// Whether `text` has a control character but a tab or a line end, a bidirectional control, or a byte
/// that starts a tag. It takes 16 bytes a step, since the macro runs unoptimised.
pub(crate) fn has_odd_bytes(text: &str) -> bool {
    const ONES: u128 = u128::MAX / 255;
    const HIGH: u128 = ONES * 0x80;
    // Sets the top bit of each byte that is at least `$n`, for bytes under 0x80.
    macro_rules! at_least {
        ($word:expr, $n:literal) => {
            (($word | HIGH) - const { ONES * $n })
        };
    }
    let bytes = text.as_bytes();
    let (mut chunks, tail) = bytes.as_chunks::<16>();
    let mut last = [b' '; 16];
    last[..tail.len()].copy_from_slice(tail);
    let mut word = u128::from_ne_bytes(last);
    let mut start = bytes.len() - tail.len();
    let mut next = 0;
    loop {
        let is_tab_or_lf = at_least!(word, 9) & !at_least!(word, 11);
        let is_cr = at_least!(word, 13) & !at_least!(word, 14);
        let is_control = !(at_least!(word, 32) | is_tab_or_lf | is_cr) | at_least!(word, 127);
        if is_control & !word & HIGH != 0 {
            return true;
        }
        if word & HIGH != 0 && starts_odd_character(&bytes[start..], 16) {
            return true;
        }
        let [chunk, rest @ ..] = chunks else { return false };
        (word, chunks) = (u128::from_ne_bytes(*chunk), rest);
        start = next;
        next += 16;
    }
}

/// Whether one of the first `count` bytes starts a C1 control, a bidirectional control or a tag.
fn starts_odd_character(mut bytes: &[u8], mut count: usize) -> bool {
    while count > 0
        && let [_, rest @ ..] = bytes
    {
        if matches!(
            bytes,
            [0xC2, 0x80..=0x9F, ..]
                | [0xE2, 0x80, 0xAA..=0xAE, ..]
                | [0xE2, 0x81, 0xA6..=0xA9, ..]
                | [0xF3, ..]
        ) {
            return true;
        }
        bytes = rest;
        count -= 1;
    }
    false
}

#[test]
fn an_odd_character_is_found_at_any_place() {
    for place in 0..40 {
        let with = |c: char| format!("{}{c}{}", "a".repeat(place), "—é".repeat(place % 7));
        assert!(
            [
                '\u{1b}',
                '\u{7f}',
                '\u{85}',
                '\u{202a}',
                '\u{202e}',
                '\u{2066}',
                '\u{2069}',
                '\u{e0041}'
            ]
            .into_iter()
            .all(|c| has_odd_bytes(&with(c)))
        );
        assert!(!['\t', '…', '\u{a0}'].into_iter().any(|c| has_odd_bytes(&with(c))));
    }
}
