//! Finds a script's answer among whatever else it printed.

use serde_json::{Map, Value};

pub(super) struct Answer {
    pub json: String,
    pub fields: Map<String, Value>,
    /// What was printed around it.
    pub rest: String,
}

impl Answer {
    /// The last JSON object that starts a line. The error says why there is none.
    pub fn find(printed: &str) -> Result<Self, String> {
        let printed = printed.trim_start_matches('\u{feff}').trim();
        let mut found = match serde_json::from_str(printed) {
            Ok(fields) => return Ok(Self { json: printed.into(), fields, rest: String::new() }),
            Err(error) => Err(error.to_string()),
        };
        let starts = printed.match_indices('{').map(|(at, _)| at);
        for start in starts.filter(|&at| at == 0 || printed[..at].ends_with(['\n', '\r'])) {
            let (json, length) = object(&printed[start..]);
            match serde_json::from_str(&json) {
                Ok(fields) => found = Ok((json, fields, start..start + length)),
                // A log line in JSON must not stand in for an answer that is broken.
                Err(error) if json[1..].trim_start().starts_with('"') => {
                    found = Err(error.to_string())
                }
                Err(_) => {}
            }
        }
        let (json, fields, span) = found?;
        let rest = [&printed[..span.start], printed[span.end..].trim_start()].concat();
        Ok(Self { json, fields, rest })
    }

    pub fn is_error(&self) -> bool {
        self.fields.get("status").is_some_and(|status| status == "error")
    }

    pub fn error(&self) -> Option<String> {
        let error = self.fields.get("error").filter(|error| !error.is_null())?;
        Some(error.as_str().map_or_else(|| error.to_string(), str::to_owned))
    }
}

/// The object that opens `text`, with null for the numbers that Python prints and JSON lacks, and
/// the bytes that it takes up. It ends at the latest where the next one would start.
fn object(text: &str) -> (String, usize) {
    let (mut json, mut rest, mut depth, mut is_string) = (String::new(), text, 0, false);
    while let Some(next) =
        rest.chars().next().filter(|_| !rest.starts_with("\n{") && !rest.starts_with("\r{"))
    {
        let not_finite =
            ["NaN", "Infinity", "-Infinity"].iter().find_map(|word| rest.strip_prefix(word));
        if let Some(after) = not_finite.filter(|_| !is_string) {
            json += "null";
            rest = after;
            continue;
        }
        let is_escape = is_string && (rest.starts_with(r#"\""#) || rest.starts_with(r"\\"));
        let taken;
        (taken, rest) = rest.split_at(if is_escape { 2 } else { next.len_utf8() });
        json += taken;
        match next {
            '"' => is_string = !is_string,
            '{' if !is_string => depth += 1,
            '}' if !is_string && depth == 1 => break,
            '}' if !is_string => depth -= 1,
            _ => {}
        }
    }
    (json, text.len() - rest.len())
}
