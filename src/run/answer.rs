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
        let lines: Vec<_> = printed.split_inclusive(['\n', '\r']).collect();
        let mut text = String::new();
        let mut starts = Vec::new();
        for line in &lines {
            starts.push(text.len());
            text += &with_nulls(line);
        }
        let mut read_to = 0;
        for &start in starts.iter().filter(|start| text[**start..].starts_with('{')) {
            if start < read_to {
                continue;
            }
            let (fields, length) = object(&text[start..]);
            match fields {
                // With `indent=0`, an object inside a list starts a line too.
                Ok(_)
                    if text[..start].trim_end().ends_with(['[', ',', ':'])
                        && text[start + length..].trim_start().starts_with([',', ']', '}']) => {}
                Ok(fields) => found = Ok((fields, start..start + length)),
                // A log line in JSON must not stand in for an answer that is broken.
                Err(error) if text[start + 1..].trim_start().starts_with('"') => {
                    found = Err(error.to_string())
                }
                Err(_) => {}
            }
            read_to = start + length;
        }
        let (fields, span) = found?;
        let [first, after] =
            [span.start, span.end].map(|at| starts.partition_point(|start| *start < at));
        let tail = &text[span.end..starts.get(after).copied().unwrap_or(text.len())];
        let rest =
            lines[..first].concat() + (tail.to_owned() + &lines[after..].concat()).trim_start();
        Ok(Self { json: text[span].into(), fields, rest })
    }

    pub fn is_error(&self) -> bool {
        self.fields.get("status").is_some_and(|status| status == "error")
    }

    pub fn error(&self) -> Option<String> {
        let error = self.fields.get("error").filter(|error| !error.is_null())?;
        Some(error.as_str().map_or_else(|| error.to_string(), str::to_owned))
    }
}

/// The object that opens `text` and its length, or the fault and how many bytes of whole lines were sound.
fn object(text: &str) -> (serde_json::Result<Map<String, Value>>, usize) {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    match values.next().unwrap_or(Ok(Map::new())) {
        Ok(fields) => (Ok(fields), values.byte_offset()),
        Err(error) if error.is_eof() => (Err(error), text.len()),
        Err(error) => {
            let sound = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let length = sound.map(str::len).sum();
            (Err(error), length)
        }
    }
}

/// One line, with null for the numbers that Python prints and JSON lacks. No JSON string spans lines.
fn with_nulls(line: &str) -> String {
    let mut json = String::new();
    let mut rest = line;
    let mut is_string = false;
    while let Some(next) = rest.chars().next() {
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
        is_string ^= next == '"';
    }
    json
}
