//! Splits the shell that skills show into commands. It reads examples, and is no shell's grammar.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

/// One word of a command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Without its quotes.
    pub text: String,
    /// Where it stands in the code.
    pub span: Range<usize>,
}

/// Whether a code block with this info string holds shell.
pub fn is_shell(info: &str) -> bool {
    let language = info.split([' ', ',', '{']).next().unwrap_or_default().to_lowercase();
    [
        "",
        "sh",
        "bash",
        "zsh",
        "fish",
        "shell",
        "console",
        "shell-session",
        "terminal",
        "powershell",
        "pwsh",
        "cmd",
    ]
    .contains(&language.as_str())
}

/// Each command of `code`, never empty, without comments, prompts, redirections or here-documents.
pub fn commands(code: &str) -> Vec<Vec<Word>> {
    let mut commands = Vec::new();
    let mut words = Vec::<Word>::new();
    let mut at = 0;
    let mut here_document: Option<String> = None;
    while let Some(c) = code[at..].chars().next() {
        let rest = &code[at..];
        let line_length = || rest.find('\n').unwrap_or(rest.len());
        if rest.starts_with("\\\n") || rest.starts_with("\\\r\n") {
            at += line_length() + 1;
        } else if c == '#' {
            at += line_length();
        } else if matches!(c, '\n' | '|' | '&' | ';' | '(' | ')' | '`') || rest.starts_with("$(") {
            commands.extend((!words.is_empty()).then(|| core::mem::take(&mut words)));
            at += 1;
            if let Some(end) = here_document.take_if(|_| c == '\n') {
                at += code[at..]
                    .split_inclusive('\n')
                    .take_while(|line| line.trim() != end)
                    .map(str::len)
                    .sum::<usize>();
            }
        } else if c.is_whitespace()
            || (words.is_empty()
                && ["$ ", "> ", "% "].iter().any(|prompt| rest.starts_with(prompt)))
        {
            at += c.len_utf8();
        } else if let Some(length) = redirection(rest) {
            let gap = rest[length..].len() - rest[length..].trim_start_matches([' ', '\t']).len();
            let target = word(code, at + length + gap);
            at = target.span.end;
            here_document = (rest.starts_with("<<") && !rest.starts_with("<<<"))
                .then_some(target.text)
                .or(here_document);
        } else {
            let word = word(code, at);
            at = word.span.end.max(at + c.len_utf8());
            words.push(word);
        }
    }
    commands.extend((!words.is_empty()).then_some(words));
    commands
}

/// The length of the operator that `rest` starts with. `<name>` is a placeholder, and none.
fn redirection(rest: &str) -> Option<usize> {
    let operators = ["<<<", "<<-", "<<", "< ", "2>>", "2>&", "2>", "1>", ">>", ">&", ">"];
    operators.iter().find(|operator| rest.starts_with(**operator)).map(|operator| operator.len())
}

fn word(code: &str, start: usize) -> Word {
    let mut text = String::new();
    let mut at = start;
    while let Some(c) = code[at..].chars().next() {
        let after = &code[at + c.len_utf8()..];
        // A placeholder may hold spaces and bars, but stays on its line. A quote that is never closed is an apostrophe.
        let closing = match c {
            '"' | '\'' => near(after, 4096).find(c),
            '<' => near(after, 80).lines().next().and_then(|line| line.find('>')),
            '[' => near(after, 80).lines().next().and_then(|line| line.find(']')),
            _ => None,
        };
        match closing {
            Some(length) if matches!(c, '"' | '\'') => text.push_str(&after[..length]),
            Some(length) => text.push_str(&code[at..at + length + 2]),
            None if c.is_whitespace() || matches!(c, '|' | '&' | ';' | '(' | ')' | '`') => break,
            None if c == '\\' && after.starts_with(['\r', '\n']) => break,
            None => text.push(c),
        }
        at += c.len_utf8() + closing.map_or(0, |length| length + 1);
    }
    Word { text, span: start..at }
}

/// The start of `text`, so that no search for a closing mark is long.
fn near(text: &str, bytes: usize) -> &str {
    &text[..crate::floor_boundary(text.as_bytes(), bytes.min(text.len()))]
}
