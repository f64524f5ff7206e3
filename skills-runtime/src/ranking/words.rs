//! Splits text into words, for the search index and for the manifest's tags.

use unicode_normalization::UnicodeNormalization;

/// Sorted, for binary search.
const STOP_WORDS: [&str; 124] = [
    "a",
    "about",
    "after",
    "all",
    "also",
    "am",
    "an",
    "and",
    "any",
    "anything",
    "are",
    "as",
    "at",
    "be",
    "been",
    "before",
    "but",
    "by",
    "can",
    "could",
    "d",
    "did",
    "do",
    "does",
    "doesn",
    "don",
    "each",
    "etc",
    "every",
    "everything",
    "for",
    "from",
    "get",
    "give",
    "got",
    "had",
    "has",
    "have",
    "here",
    "how",
    "i",
    "if",
    "in",
    "into",
    "is",
    "isn",
    "it",
    "its",
    "just",
    "keep",
    "keeps",
    "let",
    "like",
    "ll",
    "m",
    "may",
    "me",
    "more",
    "most",
    "my",
    "need",
    "no",
    "not",
    "now",
    "of",
    "on",
    "only",
    "or",
    "our",
    "out",
    "over",
    "own",
    "please",
    "re",
    "really",
    "s",
    "should",
    "so",
    "some",
    "something",
    "still",
    "such",
    "t",
    "than",
    "that",
    "the",
    "their",
    "them",
    "then",
    "there",
    "these",
    "they",
    "this",
    "those",
    "to",
    "too",
    "up",
    "us",
    "use",
    "used",
    "uses",
    "using",
    "ve",
    "very",
    "via",
    "want",
    "wants",
    "was",
    "we",
    "were",
    "what",
    "when",
    "where",
    "whether",
    "which",
    "while",
    "who",
    "why",
    "will",
    "with",
    "won",
    "would",
    "you",
    "your",
];
const CJK_STOP_WORDS: [&str; 16] = [
    "一个", "一下", "使用", "可以", "如何", "怎么", "或者", "用于", "以及", "进行", "这个", "通过",
    "需要", "什么", "帮我", "时候",
];
/// Particles, which end a word as a space would.
const CJK_PARTICLES: &str = "的了吗呢吧和与及或把请是のをがはにでとへもや";

/// Whether a word from [`words`] says nothing about a topic.
pub(super) fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok() || CJK_STOP_WORDS.contains(&word)
}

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
    // An accent or a Hangul syllable may be saved in parts, and is still the same word.
    let text = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfc().collect::<String>().to_lowercase(),
    };
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let kind = script(first);
        // Most text is ASCII, which needs no decoding.
        let is_alike = |byte: &u8| byte.is_ascii() && script(char::from(*byte)) == kind;
        let mut end = rest.bytes().take_while(is_alike).count();
        if !rest.as_bytes().get(end).is_none_or(u8::is_ascii) {
            end += rest[end..].find(|c| script(c) != kind).unwrap_or(rest.len() - end);
        }
        if kind == Script::Spaced {
            // Without these signs, C, C# and C++ would be one word.
            end += ["++", "#"]
                .iter()
                .find(|sign| end == 1 && rest[end..].starts_with(**sign))
                .map_or(0, |sign| sign.len());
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
fn stop_words_are_sorted() {
    assert!(STOP_WORDS.is_sorted());
}
