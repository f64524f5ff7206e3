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

/// Whether `text` has a control character but a tab or a line end, or a byte that starts a C1
/// control, a bidirectional control or a tag. It takes 16 bytes a step, since the macro runs unoptimised.
pub(crate) fn has_odd_bytes(text: &str) -> bool {
    const ONES: u128 = u128::MAX / 255;
    const HIGH: u128 = ONES * 0x80;
    // Sets the top bit of each byte that is at least `$n`, for bytes under 0x80.
    macro_rules! at_least {
        ($word:expr, $n:literal) => {
            (($word | HIGH) - const { ONES * $n })
        };
    }
    let (mut chunks, tail) = text.as_bytes().as_chunks::<16>();
    let mut last = [b' '; 16];
    last[..tail.len()].copy_from_slice(tail);
    let mut word = u128::from_ne_bytes(last);
    let mut is_ascii = true;
    loop {
        let is_tab_or_lf = at_least!(word, 9) & !at_least!(word, 11);
        let is_cr = at_least!(word, 13) & !at_least!(word, 14);
        if !(at_least!(word, 32) | word | is_tab_or_lf | is_cr) & HIGH != 0 {
            return true;
        }
        is_ascii &= word & HIGH == 0;
        let [chunk, rest @ ..] = chunks else { break };
        (word, chunks) = (u128::from_ne_bytes(*chunk), rest);
    }
    !is_ascii && [0xC2, 0xE2, 0xF3].iter().any(|lead| text.as_bytes().contains(lead))
}
