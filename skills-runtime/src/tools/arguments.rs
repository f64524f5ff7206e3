//! Checks what a model passed. Each error is the text that tells it how to call again.

use serde_json::{Map, Value};
use skills_core::wording::{DEFAULT_SEARCH_LIMIT, MAX_SEARCH_LIMIT, READ_ARGUMENT};

pub(super) type Arguments = Map<String, Value>;

pub(super) struct Search<'a> {
    pub query: &'a str,
    pub offset: usize,
    pub limit: usize,
}

pub(super) fn parse(json: &str) -> Result<Arguments, String> {
    if json.trim().is_empty() {
        return Ok(Arguments::new());
    }
    serde_json::from_str::<Option<Arguments>>(json)
        .map(Option::unwrap_or_default)
        .map_err(|_| "Pass the arguments as one JSON object.".into())
}

pub(super) fn request(arguments: &Arguments) -> Result<&str, String> {
    let help = "Pass skill_name as a string: a skill's name, <name>/<path>, or a URI.";
    arguments.get(READ_ARGUMENT).and_then(Value::as_str).ok_or_else(|| help.into())
}

pub(super) fn search(arguments: &Arguments) -> Result<Search<'_>, String> {
    let given = |key| arguments.get(key).filter(|value| !value.is_null());
    let number = |key, least: usize, default: usize| match given(key).map(whole_number) {
        None => Ok(default),
        Some(Some(number)) if number >= least => Ok(number),
        Some(_) => {
            Err(format!("Pass {key} as a whole number of at least {least}, or leave it out."))
        }
    };
    Ok(Search {
        query: given("query")
            .map_or(Some(""), Value::as_str)
            .ok_or("Pass query as a string of a few words.")?,
        offset: number("offset", 0, 0)?,
        limit: number("limit", 1, DEFAULT_SEARCH_LIMIT)?.min(MAX_SEARCH_LIMIT),
    })
}

/// Models and their hosts also write 2 as `2.0` and as `"2"`.
fn whole_number(value: &Value) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}
