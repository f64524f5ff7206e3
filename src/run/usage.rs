//! Reads a script's `_usage`.

use serde_json::Value;

use crate::ledger::{Reporting, Usage};

/// Keeps a script from putting its output into the ledger by way of this field.
const MAX_MODEL_BYTES: usize = 200;

pub(super) fn read(usage: Option<&Value>, warnings: &mut Vec<String>) -> Usage {
    match usage.filter(|usage| !usage.is_null()).map(parse) {
        None => Usage::default(),
        Some(Ok(usage)) => usage,
        Some(Err(why)) => {
            warnings.push(format!("`_usage` is malformed, so this run counts 0 tokens: {why}"));
            Usage { reporting: Reporting::Malformed, ..Usage::default() }
        }
    }
}

fn parse(usage: &Value) -> Result<Usage, String> {
    let fields = usage.as_object().ok_or("it must be an object")?;
    let given = |key: &str| fields.get(key).filter(|value| !value.is_null());
    let count = |key: &str| {
        // Python sums easily give 12.0.
        let whole = |number: f64| {
            (number.fract() == 0.0 && (0.0..1e15).contains(&number)).then_some(number as u64)
        };
        let read = |value: &Value| {
            value
                .as_f64()
                .and_then(whole)
                .ok_or_else(|| format!("`{key}` must be a whole number, 0 or more"))
        };
        given(key).map(read).transpose()
    };
    let model = given("model").map(|model| {
        model
            .as_str()
            .filter(|name| name.len() <= MAX_MODEL_BYTES)
            .ok_or("`model` must be a short string")
    });
    let skill_total = count("skill_total_tokens")?;
    let total = count("total_tokens")?;
    Ok(Usage {
        reporting: Reporting::Reported,
        tokens: skill_total.or(total).ok_or("it needs `skill_total_tokens` or `total_tokens`")?,
        model: model.transpose()?.filter(|name| !name.is_empty()).map(str::to_owned),
        input_tokens: count("input_tokens")?,
        output_tokens: count("output_tokens")?,
    })
}
