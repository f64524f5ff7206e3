//! `--env-file`, read as python-dotenv reads it. The Rust libraries follow the shell's rules instead,
//! which take the quotes out of JSON and the backslashes out of Windows paths.

use std::path::PathBuf;

use crate::{Context, Error, ErrorKind, Result};

/// Stands for `\$` in double quotes until variables are expanded. No text holds this noncharacter.
const DOLLAR: char = '\u{FDD0}';

/// The variables of all `files` in order, with each `${NAME}` and `${NAME:-default}` expanded, and
/// a warning for each of those that is not set.
pub(crate) fn read(files: &[PathBuf]) -> Result<(Variables, Vec<String>)> {
    let mut variables = Variables::new();
    let mut warnings = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(file).on("read", file)?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            // The line may hold a secret, so it is not quoted.
            let (binding, after) = binding(rest).ok_or_else(|| {
                let line = skills_core::code::line_of(&text, text.len() - rest.len());
                let help = "write a name without spaces, and close any quote at the line's end";
                Error::new(
                    ErrorKind::BadFile,
                    format!("{}:{line} is not `NAME=value`: {help}", file.display()),
                )
            })?;
            if let Some((name, value)) = binding {
                let value = expand(&value, |wanted, default| {
                    let own = variables
                        .iter()
                        .rfind(|(other, _)| other == wanted)
                        .map(|(_, value)| value.clone());
                    own.or_else(|| std::env::var(wanted).ok())
                        .or(default.map(str::to_owned))
                        .unwrap_or_else(|| {
                            warnings.push(format!(
                                "{}: {name} uses `{wanted}`, which is not set",
                                file.display()
                            ));
                            String::new()
                        })
                });
                variables.push((name.into(), value.replace(DOLLAR, "$")));
            }
            rest = after.trim_start();
        }
    }
    Ok((variables, warnings))
}

type Variables = Vec<(String, String)>;
type Binding<'a> = Option<(&'a str, String)>;

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n')
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').unwrap_or(text.len()))
}

/// One statement and what follows it. A comment, or a name with no `=`, binds nothing.
fn binding(text: &str) -> Option<(Binding<'_>, &str)> {
    let exported = text.strip_prefix("export").filter(|rest| skip_blanks(rest).len() < rest.len());
    let text = exported.map_or(text, skip_blanks);
    let (name, rest) = match text.strip_prefix('\'') {
        Some(quoted) => quoted.split_once('\'')?,
        None => text.split_at(
            text.find(|c: char| c == '=' || c == '#' || c.is_whitespace()).unwrap_or(text.len()),
        ),
    };
    let (bound, rest) = match skip_blanks(rest).strip_prefix('=') {
        Some(_) if name.is_empty() => return None,
        Some(after) => value(after).map(|(value, rest)| (Some((name, value)), rest))?,
        None => (None, rest),
    };
    let (tail, rest) = split_line(skip_blanks(rest));
    (tail.is_empty() || tail.starts_with('#')).then_some((bound, rest))
}

fn value(text: &str) -> Option<(String, &str)> {
    let mut characters = skip_blanks(text).chars();
    let Some(quote @ ('"' | '\'')) = characters.next() else {
        let (line, rest) = split_line(text);
        let comment =
            line.match_indices('#').find(|(at, _)| line[..*at].ends_with(char::is_whitespace));
        return Some((line[..comment.map_or(line.len(), |(at, _)| at)].trim().into(), rest));
    };
    let mut value = String::new();
    loop {
        match characters.next()? {
            '\\' => match (characters.next()?, quote) {
                (c @ ('\\' | '\''), _) | (c @ '"', '"') => value.push(c),
                ('$', '"') => value.push(DOLLAR),
                (c, '"') if "abfnrtv".contains(c) => {
                    value.extend("\x07\x08\x0c\n\r\t\x0b".chars().nth("abfnrtv".find(c)?))
                }
                (c, _) => value.extend(['\\', c]),
            },
            c if c == quote => return Some((value, characters.as_str())),
            c => value.push(c),
        }
    }
}

fn expand(mut text: &str, mut value_of: impl FnMut(&str, Option<&str>) -> String) -> String {
    let mut expanded = String::new();
    while let Some((before, after)) = text.split_once("${")
        && let Some((inside, rest)) = after.split_once('}')
    {
        expanded += before;
        let (name, default) =
            inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
        let piece;
        (piece, text) =
            if name.contains(':') { ("${".into(), after) } else { (value_of(name, default), rest) };
        expanded += &piece;
    }
    expanded + text
}
