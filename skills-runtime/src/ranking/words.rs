//! Splits text into words, for the search index and for the manifest's tags.

use unicode_normalization::UnicodeNormalization;

/// Particles, which end a word as a space would.
const CJK_PARTICLES: &str = "的了吗呢吧和与及或把请是のをがはにでとへもや";

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Spaced,
    Cjk,
    Gap,
}

fn script(c: char) -> Script {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Script::Spaced,
        _ if c.is_ascii() || !c.is_alphanumeric() || CJK_PARTICLES.contains(c) => Script::Gap,
        '\u{3040}'..='\u{30FF}'
        | '\u{3400}'..='\u{9FFF}'
        | '\u{AC00}'..='\u{D7AF}'
        | '\u{F900}'..='\u{FAFF}'
        | '\u{20000}'..='\u{3FFFF}' => Script::Cjk,
        _ => Script::Spaced,
    }
}

/// Calls `visit` with each word of `text` in lower case. Chinese, Japanese and Korean give every
/// pair of neighbouring characters, which finds their words without a dictionary.
///
/// Manifests store these words as tags, so later releases split text in the same way. Needs the feature `search`.
pub fn words(text: &str, mut visit: impl FnMut(&str)) {
    let text = lower_case(text);
    let mut rest = text.as_str();
    loop {
        // Most text is ASCII, which needs no decoding.
        let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
        rest = &rest[rest.bytes().take_while(is_gap).count()..];
        let Some(first) = rest.chars().next() else { return };
        let mut end = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let kind = if end > 0 { Script::Spaced } else { script(first) };
        if !rest.as_bytes().get(end).is_none_or(u8::is_ascii) {
            end += rest[end..].find(|c| script(c) != kind).unwrap_or(rest.len() - end);
        }
        if end == 1 {
            // Without these signs, C, C# and C++ would be one word.
            let sign = ["++", "#"].into_iter().find(|sign| rest[end..].starts_with(sign));
            end += sign.map_or(0, str::len);
        }
        let run;
        (run, rest) = rest.split_at(end);
        match kind {
            Script::Gap => {}
            Script::Spaced => visit(run),
            Script::Cjk => pairs(run, &mut visit),
        }
    }
}

/// Composed too, since an accent or a Hangul syllable may be saved in parts. That is slow, so it
/// is done only between the spaces around what is not ASCII.
fn lower_case(text: &str) -> String {
    let mut lower = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(odd) = first_non_ascii(rest.as_bytes()) {
        let is_space = |c: char| c.is_ascii_whitespace();
        let start = rest[..odd].rfind(is_space).map_or(0, |at| at + 1);
        let end = rest[odd..].find(is_space).map_or(rest.len(), |length| odd + length);
        lower += &rest[..start];
        lower += &rest[start..end].nfc().collect::<String>().to_lowercase();
        rest = &rest[end..];
    }
    lower += rest;
    lower.make_ascii_lowercase();
    lower
}

fn first_non_ascii(bytes: &[u8]) -> Option<usize> {
    const STEP: usize = 64;
    let near = bytes.chunks(STEP).position(|chunk| !chunk.is_ascii())? * STEP;
    bytes[near..].iter().position(|byte| !byte.is_ascii()).map(|at| near + at)
}

fn pairs(run: &str, visit: &mut impl FnMut(&str)) {
    let starts = || run.char_indices().map(|(at, _)| at).chain([run.len()]);
    if run.chars().nth(1).is_none() {
        visit(run);
    }
    for (start, end) in starts().zip(starts().skip(2)) {
        visit(&run[start..end]);
    }
}

/// Whether a word from [`words`] is Chinese, Japanese or Korean.
pub(super) fn is_cjk(word: &str) -> bool {
    word.starts_with(|c| script(c) == Script::Cjk)
}

#[test]
fn lowering_in_pieces_equals_lowering_the_whole() {
    let pieces = [
        "A",
        "e",
        "\u{301}",
        "Σ",
        ".",
        " ",
        "\n",
        "İ",
        "\u{1100}",
        "\u{1161}",
        "—",
        &"x".repeat(63),
    ];
    let count = pieces.len();
    for number in 0..count.pow(4) {
        let text: String = (0..4).map(|place| pieces[number / count.pow(place) % count]).collect();
        assert_eq!(lower_case(&text), text.nfc().collect::<String>().to_lowercase());
    }
}
