//! Turns single TOML values into settings.

use std::ops::Range;

use skills_core::hosts::{HOSTS, Host};
use skills_core::name_fault;
use skills_core::near::did_you_mean;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::globs::Glob;
use crate::paths;
use crate::text::Located;

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// Why a value cannot be used. The message continues a sentence that opens with the key.
pub(super) struct Refusal {
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
}

pub(super) fn refuse<T>(
    value: &Value,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Result<T, Refusal> {
    Err(Refusal { span: value.span(), message: message.into(), help: help.into() })
}

fn mistyped<T>(value: &Value, wanted: &str, help: &str) -> Result<T, Refusal> {
    refuse(value, format!("must be {wanted}, but its type is {}", value.get_ref().type_str()), help)
}

pub(super) fn string<'v>(value: &'v Value) -> Result<&'v str, Refusal> {
    value
        .get_ref()
        .as_str()
        .map_or_else(|| mistyped(value, "a string", "put the text in double quotes"), Ok)
}

pub(super) fn boolean(value: &Value) -> Result<bool, Refusal> {
    value
        .get_ref()
        .as_bool()
        .map_or_else(|| mistyped(value, "a boolean", "write `true` or `false`, unquoted"), Ok)
}

pub(super) fn table<'v, 'a>(value: &'v Value<'a>) -> Result<&'v DeTable<'a>, Refusal> {
    let help = "put its name in square brackets on a line of its own, and its keys below";
    value.get_ref().as_table().map_or_else(|| mistyped(value, "a table", help), Ok)
}

pub(super) fn number(value: &Value, range: Range<u64>) -> Result<u64, Refusal> {
    let Some(integer) = value.get_ref().as_integer() else {
        return mistyped(value, "a whole number", "write digits, unquoted");
    };
    match u64::from_str_radix(integer.as_str(), integer.radix()) {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => refuse(
            value,
            "is out of range",
            format!("write a number from {} to {}", range.start, range.end - 1),
        ),
    }
}

pub(super) fn list<T>(
    value: &Value,
    item: impl Fn(&Value) -> Result<T, Refusal>,
) -> Result<Vec<T>, Refusal> {
    let Some(written) = value.get_ref().as_array() else {
        return mistyped(value, "a list", r#"write it as `["first", "second"]`"#);
    };
    let mut items = Vec::new();
    for value in written {
        items.push(item(value)?);
    }
    Ok(items)
}

pub(super) fn one_of<T: Copy>(value: &Value, choices: &[(&str, T)]) -> Result<T, Refusal> {
    let mut words = Vec::new();
    for (word, _) in choices {
        words.push(*word);
    }
    Ok(choices[position_among(value, words)?].1)
}

fn position_among(value: &Value, words: Vec<&str>) -> Result<usize, Refusal> {
    let all = format!("write one of \"{}\"", words.join("\", \""));
    let Some(text) = value.get_ref().as_str() else { return mistyped(value, "a string", &all) };
    match words.iter().position(|word| *word == text) {
        Some(position) => Ok(position),
        None => refuse(value, format!("cannot be `{text}`"), did_you_mean(text, words, &all)),
    }
}

pub(super) fn host(value: &Value) -> Result<&'static Host, Refusal> {
    let known = HOSTS.iter().filter(|host| host.mcp.is_some() || !host.limits.is_empty());
    one_of(value, &known.map(|host| (host.id, host)).collect::<Vec<_>>())
}

pub(super) fn glob(value: &Value) -> Result<Glob, Refusal> {
    Glob::new(string(value)?, value.span())
        .or_else(|help| refuse(value, "holds an unusable glob", help))
}

pub(super) fn catalog_name(value: &Value) -> Result<String, Refusal> {
    match string(value)?.trim() {
        name if name.is_empty() || name.contains(char::is_control) => {
            refuse(value, "must be one line of text", r#"write a short name, such as "acme""#)
        }
        name => Ok(name.to_owned()),
    }
}

pub(super) fn name_prefix(value: &Value) -> Result<String, Refusal> {
    let prefix = string(value)?;
    match name_fault(prefix) {
        Some(fault) => refuse(
            value,
            fault,
            r#"write it like a skill's name: "acme" allows `acme` and `acme-deploy`"#,
        ),
        None => Ok(prefix.to_owned()),
    }
}

/// Some hosts shorten a tool's name to 64 characters, the server's own name included.
pub(super) fn tool_prefix(value: &Value) -> Result<String, Refusal> {
    let prefix = string(value)?.trim_end_matches('_');
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if prefix.starts_with(|c: char| c.is_ascii_alphabetic())
        && prefix.len() <= 32
        && prefix.chars().all(is_allowed)
    {
        return Ok(prefix.to_owned());
    }
    let help = r#"write a letter and up to 31 more letters, digits, `_` or `-`: "acme" gives `acme_read_skill`"#;
    refuse(value, "cannot start a tool's name", help)
}

pub(super) fn field_path(value: &Value) -> Result<String, Refusal> {
    match string(value)? {
        path if path.split('.').any(|key| key.trim().is_empty()) => refuse(
            value,
            "holds a path with an empty key",
            r#"write a path such as "metadata.last_updated""#,
        ),
        path => Ok(path.to_owned()),
    }
}

pub(super) fn stamp_path(value: &Value) -> Result<String, Refusal> {
    match field_path(value)? {
        path if matches!(path.as_str(), "metadata" | "metadata.summary")
            || matches!(path.split('.').next(), Some("name" | "description")) =>
        {
            refuse(value, format!("cannot replace `{path}`"), r#"write "metadata.version""#)
        }
        path => Ok(path),
    }
}

pub(super) fn version(value: &Value) -> Result<String, Refusal> {
    let text = string(value)?;
    semver::Version::parse(text).map(|_| text.to_owned()).or_else(|error| {
        let help = r#"write three numbers, as in "1.4.0" or "2.0.0-beta.1""#;
        refuse(value, format!("is not a semantic version: {error}"), help)
    })
}

/// An entry of `files`.
pub(super) fn path_inside(value: &Value) -> Result<Located, Refusal> {
    let text = paths::normalize(string(value)?);
    if text.starts_with('/') || text.contains('\\') || paths::is_within(&text, "..") || text == "."
    {
        let help = r#"name a file or a folder beside SKILL.md, with `/` between its parts, such as "references""#;
        return refuse(value, format!("cannot hold `{text}`"), help);
    }
    Ok(Located { text, span: value.span() })
}

/// Only what every URI parser leaves as it is, so that a host asks for the URI that it was given.
pub(super) fn uri_prefix(value: &Value) -> Result<String, Refusal> {
    let prefix = string(value)?;
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_lowercase())
            && scheme.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '+' | '-' | '.'))
    };
    let is_segment = |segment: &str| {
        !matches!(segment, "" | "." | "..")
            && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
    };
    let is_path = |path: &str| {
        path.is_empty()
            || path
                .strip_suffix('/')
                .is_some_and(|path| path.trim_start_matches('/').split('/').all(is_segment))
    };
    if prefix.split_once("://").is_some_and(|(scheme, path)| is_scheme(scheme) && is_path(path)) {
        return Ok(prefix.to_owned());
    }
    let help = r#"write a lower-case scheme, `://`, and any segments of letters, digits and `-._~`, each closed by `/`: "skill://" or "acme://skills/""#;
    refuse(value, "cannot start a URI", help)
}
