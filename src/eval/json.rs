//! Cases in JSON: `evals.json` in its several forms, and trigger sets.

use serde::Deserialize;
use serde_json::Value;

/// A request, and where it belongs.
pub(super) struct Labelled {
    pub phrase: String,
    pub should_trigger: bool,
    /// The skill that it is for, where the file names one.
    pub expected: Option<String>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Labelled>, String> {
    let root: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let list = [&root, &root["evals"], &root["cases"]].into_iter().find_map(Value::as_array);
    let list = list.ok_or("it is neither a list of cases nor an object with one in `evals`")?;
    let numbered = list.iter().zip(1..);
    numbered
        .map(|(case, number)| labelled(case).map_err(|why| format!("case {number} {why}")))
        .collect()
}

/// A case a line. One document over several lines is taken too, as it always was.
pub(super) fn parse_lines(text: &str) -> Result<Vec<Labelled>, String> {
    if let Ok(cases) = parse(text) {
        return Ok(cases);
    }
    let case = |(line, number): (&str, usize)| {
        let case = serde_json::from_str(line).map_err(|error| {
            format!("line {number} is not JSON, from column {}", error.column())
        })?;
        labelled(&case).map_err(|why| format!("line {number} {why}"))
    };
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(case).collect()
}

fn labelled(case: &Value) -> Result<Labelled, &'static str> {
    let phrase = ["prompt", "question", "query"].iter().find_map(|key| case[key].as_str());
    let phrase = phrase.map(str::trim).filter(|phrase| !phrase.is_empty());
    let given = Option::<bool>::deserialize(&case["should_trigger"])
        .map_err(|_| "has a `should_trigger` that is neither true nor false")?;
    let expected = Option::<String>::deserialize(&case["expected_skill"])
        .map_err(|_| "has an `expected_skill` that is neither a name nor null")?;
    Ok(Labelled {
        phrase: phrase.ok_or("has no text in `prompt`, `question` or `query`")?.into(),
        should_trigger: given
            .unwrap_or(case.get("expected_skill").is_none_or(|name| !name.is_null())),
        expected,
    })
}
