//! Finds the programs that a piece of shell starts.

use std::ops::Range;

use skills_core::shell::{self, Word};

const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];
/// Programs that start another, each with its options that take a value.
const WRAPPERS: [(&str, &[&str]); 9] = [
    ("env", &["-u", "-C"]),
    ("exec", &[]),
    ("nice", &["-n"]),
    ("nohup", &[]),
    ("sudo", &["-u", "-g"]),
    ("time", &[]),
    ("timeout", &["-k", "-s", "--kill-after", "--signal"]),
    ("watch", &["-n"]),
    ("xargs", &["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"]),
];
const MAX_DEPTH: usize = 8;

/// Each call, from the program's name on.
pub(super) fn in_code(code: &str) -> Vec<Vec<Word>> {
    // Where some lines have a prompt, the others are output.
    let is_prompt = |line: &str| line.trim_start().starts_with("$ ");
    let has_prompts = code.lines().any(is_prompt);
    let is_typed = |words: &Vec<Word>| {
        let line = code[..words[0].span.start].rfind('\n').map_or(0, |at| at + 1);
        !has_prompts || is_prompt(&code[line..])
    };
    let mut calls = commands(code, 0..code.len(), 0);
    calls.retain(is_typed);
    calls.into_iter().map(|words| unwrapped(&words).to_vec()).collect()
}

/// The commands in a `part` of `code`. A substitution is a placeholder, and its commands follow.
fn commands(code: &str, part: Range<usize>, depth: usize) -> Vec<Vec<Word>> {
    let mut masked = code[part.clone()].to_owned();
    let inner = substitutions(&code[part.clone()]);
    for span in inner.iter() {
        masked.replace_range(span.clone(), &"$".repeat(span.len()));
    }
    let shifted = |span: &Range<usize>| span.start + part.start..span.end + part.start;
    let mut all = Vec::new();
    for words in shell::commands(&masked) {
        // Those in comments, here-documents and single quotes are not run.
        let is_run = |span: &&Range<usize>| {
            let word = words.iter().find(|word| word.span.contains(&span.start));
            word.is_some_and(|word| !ends_in_single_quotes(&masked[word.span.start..span.start]))
        };
        all.push(
            words.iter().map(|word| Word { span: shifted(&word.span), ..word.clone() }).collect(),
        );
        for span in inner.iter().filter(is_run).filter(|_| depth < MAX_DEPTH).map(shifted) {
            all.extend(commands(code, span.start + 2..span.end - 1, depth + 1));
        }
    }
    all
}

/// Each outermost `$(...)`.
fn substitutions(code: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some(start) = code[from..].find("$(").map(|at| from + at) {
        // Examples have apostrophes and here-documents, in which quotes do not pair up.
        let length = |heeds_quotes| substitution_length(&code[start..], heeds_quotes);
        let Some(length) = length(true).or_else(|| length(false)) else { break };
        from = start + length;
        spans.push(start..from);
    }
    spans
}

/// How far the `$(` at the start of `code` reaches. A quote ends with its line.
fn substitution_length(code: &str, heeds_quotes: bool) -> Option<usize> {
    let mut depth = 0;
    let mut quote = None;
    let mut chars = code.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, quote) {
            ('\n', _) => quote = None,
            ('\\', None | Some('"')) if heeds_quotes => _ = chars.next(),
            (_, Some(open)) => quote = (c != open).then_some(open),
            ('"' | '\'', _) if heeds_quotes => quote = Some(c),
            ('(', _) => depth += 1,
            (')', _) if depth == 1 => return Some(at + 1),
            (')', _) => depth -= 1,
            _ => {}
        }
    }
    None
}

fn ends_in_single_quotes(text: &str) -> bool {
    let step = |open: Option<char>, c: char| match open {
        None => matches!(c, '"' | '\'').then_some(c),
        Some(quote) => (quote != c).then_some(quote),
    };
    text.chars().fold(None, step) == Some('\'')
}

/// Without the keywords, variables and wrappers before the program.
fn unwrapped(mut words: &[Word]) -> &[Word] {
    let mut options: Option<&[&str]> = None;
    while let [Word { text, .. }, rest @ ..] = words {
        let wrapper = WRAPPERS.iter().find(|(name, _)| name == text);
        // `timeout` takes its duration without an option.
        let is_argument = options.is_some()
            && text.starts_with(|c: char| c.is_ascii_digit() || "-$<".contains(c));
        if options.is_some_and(|options| options.contains(&text.as_str())) {
            words = rest.get(1..).unwrap_or_default();
        } else if wrapper.is_some()
            || is_argument
            || text.contains('=')
            || KEYWORDS.contains(&text.as_str())
        {
            (options, words) = (wrapper.map(|(_, options)| *options).or(options), rest);
        } else {
            break;
        }
    }
    words
}
