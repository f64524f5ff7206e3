//! Holds the commands that skills cite against the program's own.

use clap::{Arg, Command};
use skills_core::code::{self, Code};
use skills_core::near::did_you_mean;
use skills_core::shell::{self, Word};
use skills_runtime::Catalog;

/// Panics unless every `program ...` in the skills' inline code and shell blocks has only subcommands
/// and flags that `program` has. Needs the feature `clap`.
///
/// Placeholders such as `<file>`, `NAME` and `$VAR`, pipes and continued lines pass. Values and missing
/// arguments are not checked, since skills show parts of commands. The message has each file, line and nearest name.
#[track_caller]
pub fn assert_commands(catalog: &Catalog, program: &Command) {
    let mut program = program.clone();
    program.build();
    let mut faults = String::new();
    for file in catalog
        .skills()
        .flat_map(|skill| skill.files())
        .filter(|file| code::is_markdown(file.path()))
    {
        let text = file.text().unwrap_or_default();
        for Code { span, .. } in code::shell_and_inline(text) {
            let source = &text[span.clone()];
            // Where some lines have a prompt, the others are output.
            let is_prompt = |line: &str| line.trim_start().starts_with("$ ");
            let is_typed = |words: &Vec<Word>| {
                let line = source[..words[0].span.start].rfind('\n').map_or(0, |at| at + 1);
                is_prompt(&source[line..]) || !source.lines().any(is_prompt)
            };
            for (word, why) in shell::commands(source)
                .iter()
                .filter(|words| is_typed(words))
                .filter_map(|words| fault(&program, words))
            {
                let line = code::line_of(text, span.start + word.span.start);
                faults += &format!(
                    "\n{}/{}:{line}: {}",
                    file.skill().folder(),
                    file.path(),
                    skills_core::Printable(&why)
                );
            }
        }
    }
    assert!(
        faults.is_empty(),
        "the skills cite commands that `{}` does not have:{faults}",
        program.get_name()
    );
}

fn is_placeholder(word: &str) -> bool {
    word.contains(['<', '{', '[', '$', '…', '*', '|'])
        || word.contains("..")
        || !word.contains(char::is_lowercase)
}

fn fault<'w>(program: &Command, words: &'w [Word]) -> Option<(&'w Word, String)> {
    let mut words = words
        .iter()
        .skip_while(|word| {
            word.text.contains('=') || ["sudo", "env", "time", "exec"].contains(&word.text.as_str())
        })
        .peekable();
    let name = words.next()?.text.rsplit('/').next()?;
    if name != program.get_name() && Some(name) != program.get_bin_name() {
        return None;
    }
    let (mut command, mut path, mut has_positional) = (program, name.to_owned(), false);
    let unknown = |path: &str, noun: &str, word: &str, known: Vec<String>| {
        let all = format!("it has {}", known.join(", "));
        let help = did_you_mean(word, known.iter().map(String::as_str), &all);
        format!("`{path}` has no {noun} `{word}`; {help}")
    };
    while let Some(word) = words.next() {
        // A synopsis writes `[--flag <value>]`.
        let text = word
            .text
            .strip_prefix('[')
            .filter(|inside| inside.starts_with('-'))
            .map_or(&*word.text, |inside| inside.split([' ', ']', '|']).next().unwrap_or(inside));
        let takes_rest = |arg: &Arg| {
            arg.is_trailing_var_arg_set() && has_positional || arg.is_allow_hyphen_values_set()
        };
        if text == "--" || (text.starts_with('-') && command.get_positionals().any(takes_rest)) {
            return None;
        }
        if text.starts_with('-') && text.trim_start_matches('-').starts_with(char::is_alphabetic) {
            match flag(command, text) {
                Ok(true) if text == word.text => _ = words.next(),
                Ok(_) => {}
                Err(flag) => {
                    return Some((
                        word,
                        unknown(
                            &path,
                            "flag",
                            &flag,
                            command.get_arguments().flat_map(spellings).collect(),
                        ),
                    ));
                }
            }
        } else if let Some(subcommand) = command.find_subcommand(text) {
            (command, path, has_positional) = (subcommand, format!("{path} {text}"), false);
        } else if command.has_subcommands()
            && (is_placeholder(text) || command.is_allow_external_subcommands_set())
        {
            return None;
        } else if command.has_subcommands() && command.get_positionals().next().is_none() {
            return Some((
                word,
                unknown(
                    &path,
                    "subcommand",
                    text,
                    command.get_subcommands().map(|sub| sub.get_name().into()).collect(),
                ),
            ));
        } else {
            has_positional = true;
        }
    }
    None
}

fn spellings(arg: &Arg) -> impl Iterator<Item = String> {
    let longs = arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
    let shorts = arg.get_short().into_iter().chain(arg.get_all_short_aliases().unwrap_or_default());
    longs.map(|long| format!("--{long}")).chain(shorts.map(|short| format!("-{short}")))
}

/// Whether the next word is the flag's value, or else the flag that `command` lacks.
fn flag(command: &Command, word: &str) -> Result<bool, String> {
    let takes_value = |flag: String| {
        let arg =
            command.get_arguments().find(|arg| spellings(arg).any(|spelling| spelling == flag));
        arg.map(|arg| arg.get_num_args().is_some_and(|values| values.min_values() > 0)).ok_or(flag)
    };
    if word.starts_with("--") {
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        return if name.contains(['<', '{', '*']) {
            Ok(false)
        } else {
            Ok(takes_value(name.into())? && value.is_none())
        };
    }
    for (at, short) in word.char_indices().skip(1) {
        if takes_value(format!("-{short}"))? {
            return Ok(at + short.len_utf8() == word.len());
        }
    }
    Ok(false)
}
