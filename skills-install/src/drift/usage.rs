//! Holds one call against a clap command.

use clap::{Arg, Command};
use skills_core::near::did_you_mean;
use skills_core::shell::Word;

fn is_placeholder(word: &str) -> bool {
    word.contains(['<', '{', '[', '$', '…', '*', '|'])
        || word.contains("..")
        || !word.contains(char::is_lowercase)
}

fn unknown(path: &str, noun: &str, word: &str, known: Vec<String>) -> String {
    let all = format!("it has {}", known.join(", "));
    let help = did_you_mean(word, known.iter().map(String::as_str), &all);
    format!("`{path}` has no {noun} `{word}`; {help}")
}

/// The first word that `program` would refuse, and why.
pub(super) fn fault<'w>(program: &Command, words: &'w [Word]) -> Option<(&'w Word, String)> {
    let mut words = words.iter();
    let name = words.next()?.text.rsplit('/').next()?;
    if name != program.get_name() && Some(name) != program.get_bin_name() {
        return None;
    }
    let mut command = program;
    let mut path = name.to_owned();
    let mut positionals = 0;
    // After a placeholder or an open-ended flag, nobody can tell which argument a word is for.
    let mut is_counted = true;
    while let Some(word) = words.next() {
        // A synopsis writes `[--flag <value>]`.
        let text = word
            .text
            .strip_prefix('[')
            .filter(|inside| inside.starts_with('-'))
            .map_or(&*word.text, |inside| inside.split([' ', ']', '|']).next().unwrap_or(inside));
        let takes_rest = |arg: &Arg| {
            arg.is_trailing_var_arg_set() && positionals > 0 || arg.is_allow_hyphen_values_set()
        };
        if text == "--" || (text.starts_with('-') && command.get_positionals().any(takes_rest)) {
            return None;
        }
        let fault = if text.starts_with('-')
            && text.trim_start_matches('-').starts_with(char::is_alphabetic)
        {
            match flag(command, text) {
                Ok(None) => None,
                Ok(Some((arg, attached))) => {
                    let values = arg.get_num_args().unwrap_or_default();
                    is_counted &= values.min_values() == 1 && values.max_values() == 1;
                    let is_next =
                        attached.is_none() && values.min_values() > 0 && text == word.text;
                    let value = attached.or_else(|| Some(&is_next.then(|| words.next())??.text));
                    value.and_then(|value| {
                        wrong_value(&format!("{path} {}", spellings(arg).next()?), arg, value)
                    })
                }
                Err(flag) => Some(unknown(
                    &path,
                    "flag",
                    &flag,
                    command.get_arguments().flat_map(spellings).collect(),
                )),
            }
        } else if let Some(subcommand) = command.find_subcommand(text) {
            (command, path, positionals) = (subcommand, format!("{path} {text}"), 0);
            is_counted = true;
            None
        } else if command.has_subcommands()
            && (is_placeholder(text) || command.is_allow_external_subcommands_set())
        {
            return None;
        } else if command.has_subcommands() && command.get_positionals().next().is_none() {
            let known = command.get_subcommands().map(|sub| sub.get_name().into()).collect();
            Some(unknown(&path, "subcommand", text, known))
        } else {
            positionals += 1;
            is_counted &= !text.starts_with(['[', '$']) && !text.contains(['.', '…']);
            let arg = positional(command, positionals).filter(|_| is_counted);
            arg.and_then(|arg| wrong_value(&path, arg, text))
        };
        if let Some(why) = fault {
            return Some((word, why));
        }
    }
    None
}

/// The argument that takes the positional value of this `number`, counted from 1, if that is sure.
fn positional(command: &Command, number: usize) -> Option<&Arg> {
    let is_many = |arg: &Arg| arg.get_num_args().is_some_and(|values| values.max_values() > 1);
    let all: Vec<_> = command.get_positionals().collect();
    let (last, others) = all.split_last()?;
    if command.is_allow_missing_positional_set() || others.iter().any(|arg| is_many(arg)) {
        return None;
    }
    all.iter()
        .find(|arg| arg.get_index() == Some(number))
        .or(is_many(last).then_some(last))
        .copied()
}

fn wrong_value(path: &str, arg: &Arg, text: &str) -> Option<String> {
    let possible = arg.get_possible_values();
    // A parser may take more than it lists, so it is asked too.
    let is_refused = |value: &str| {
        let probe = Arg::new("value")
            .value_parser(arg.get_value_parser().clone())
            .ignore_case(arg.is_ignore_case_set());
        !is_placeholder(value)
            && Command::new("probe")
                .arg(probe)
                .try_get_matches_from(["probe", "--", value])
                .is_err()
    };
    // Prose writes `json/text` for either.
    let is_listed = possible.iter().any(|value| value.matches(text, true));
    let mut values =
        text.split(|c| Some(c) == arg.get_value_delimiter() || (c == '/' && !is_listed));
    let wrong =
        values.find(|value| !possible.is_empty() && !is_placeholder(text) && is_refused(value))?;
    Some(unknown(
        path,
        "value",
        wrong,
        possible.iter().map(|value| value.get_name().into()).collect(),
    ))
}

fn spellings(arg: &Arg) -> impl Iterator<Item = String> {
    let longs = arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
    let shorts = arg.get_short().into_iter().chain(arg.get_all_short_aliases().unwrap_or_default());
    longs.map(|long| format!("--{long}")).chain(shorts.map(|short| format!("-{short}")))
}

/// The flag in `word` that takes a value, with any value that is attached; or the flag that `command` lacks.
fn flag<'c, 'w>(
    command: &'c Command,
    word: &'w str,
) -> Result<Option<(&'c Arg, Option<&'w str>)>, String> {
    let with_value = |flag: String| {
        let arg =
            command.get_arguments().find(|arg| spellings(arg).any(|spelling| spelling == flag));
        arg.map(|arg| arg.get_action().takes_values().then_some(arg)).ok_or(flag)
    };
    if word.starts_with("--") {
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let is_pattern = name.contains(['<', '{', '*', '$']);
        return Ok(if is_pattern {
            None
        } else {
            with_value(name.into())?.map(|arg| (arg, value))
        });
    }
    for (at, short) in word.char_indices().skip(1) {
        if let Some(arg) = with_value(format!("-{short}"))? {
            let rest = &word[at + short.len_utf8()..];
            return Ok(Some((arg, (!rest.is_empty()).then(|| rest.trim_start_matches('=')))));
        }
    }
    Ok(None)
}
