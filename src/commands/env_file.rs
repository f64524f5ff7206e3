//! `--env-file`

use std::path::{Path, PathBuf};

use crate::error::Doing;
use crate::{Error, Result};

/// Hides `$` from the library, which would end `$API_HOST` at its underscore and cut a password
/// short at an unset name. No text holds this noncharacter.
const DOLLAR: &str = "\u{FDD0}";

/// The variables of all `files` in order, with each `${NAME}` expanded.
pub(super) fn read(files: &[PathBuf]) -> Result<Vec<(String, String)>> {
    let mut variables = Vec::new();
    for file in files {
        for (name, value) in parse(file)? {
            let value = expand(&value, &variables).map_err(|unset| {
                let help = r"set it above, or write `\$` outside single quotes for a dollar sign";
                let file = file.display();
                Error::new(format!("{file}: {name} uses `{unset}`, which is not set: {help}"))
            })?;
            variables.push((name, value));
        }
    }
    Ok(variables)
}

fn parse(file: &Path) -> Result<Vec<(String, String)>> {
    let text = std::fs::read_to_string(file).on("read", file)?;
    let text = text.trim_start_matches('\u{feff}').replace('$', DOLLAR);
    let text = text.replace(&format!(r"\{DOLLAR}"), r"\$");
    // The library would take the whole file for one line, perhaps a comment.
    if text.lines().any(|line| line.contains('\r')) {
        return Err(Error::new(format!(
            "{} has lines that end in a bare carriage return: save it with LF or CRLF line ends",
            file.display()
        )));
    }
    // The library's own message quotes the line, which may hold a secret.
    let refuse = |error| {
        let faulty = if let dotenvy::Error::LineParse(line, _) = error {
            text.find(line.trim())
        } else {
            None
        };
        let line =
            faulty.map_or(String::new(), |at| format!(":{}", text[..at].matches('\n').count() + 1));
        Error::new(format!(
            "{}{line} is not `NAME=value`: put a value with spaces or quotes in single quotes",
            file.display()
        ))
    };
    dotenvy::from_read_iter(text.as_bytes()).collect::<Result<_, _>>().map_err(refuse)
}

/// Only `${NAME}` expands, to what the script would get. The error is a name that is not set.
fn expand(value: &str, earlier: &[(String, String)]) -> Result<String, String> {
    let mut pieces = value.split(DOLLAR);
    let opening = pieces.next().unwrap_or_default().to_owned();
    pieces.try_fold(opening, |text, piece| {
        let Some((name, rest)) = piece.strip_prefix('{').and_then(|inner| inner.split_once('}'))
        else {
            return Ok(text + "$" + piece);
        };
        let own = earlier.iter().rfind(|(other, _)| other == name).map(|(_, value)| value.clone());
        Ok(text + &own.or_else(|| std::env::var(name).ok()).ok_or(name)? + rest)
    })
}
