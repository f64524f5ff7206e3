//! A new skill's SKILL.md. Values go in through the YAML library, so any text stays text, and a
//! field that needs no change keeps the template's own spelling and comments.

use serde_yaml::{Mapping, Value};
use skills_compiler::__private::{SCRIPT_FIELDS, Settings, estimate_tokens, split_at_fences};

use super::template::{Placeholders, replace};
use crate::error::Doing;
use crate::{Error, Result};

/// `{{name}}` is YAML syntax, so placeholders are put between these while the template is parsed.
const OPEN: &str = "__skillbake_";
const CLOSE: &str = "__";

pub(super) fn render(
    template: &str,
    placeholders: &Placeholders,
    settings: &Settings,
) -> Result<String> {
    let parts = split_at_fences(template).map_err(|(cause, help)| {
        Error::new(format!("in the template's SKILL.md, {cause}: {help}"))
    })?;
    let yaml = replace(&template[parts.yaml], "{{", "}}", |key| format!("{OPEN}{key}{CLOSE}"));
    let body = placeholders.fill(&template[parts.body..], "{{", "}}");
    let original = serde_yaml::from_str::<Option<Mapping>>(&yaml)
        .doing("read the template's frontmatter")?
        .unwrap_or_default();

    let mut fields = Value::Mapping(original);
    fill(&mut fields, placeholders);
    for (path, key, is_given) in [
        ("name", "name", true),
        ("description", "description", placeholders.description.is_some()),
        ("metadata.summary", "summary", placeholders.summary.is_some()),
    ] {
        let slot = slot(&mut fields, path)?;
        if is_given || slot.is_null() {
            *slot = placeholders.value(key).into();
        }
    }
    // Longer paths first, so that a required map is not given a string.
    let mut required: Vec<_> = settings.require.iter().collect();
    required.sort_by_key(|path| std::cmp::Reverse(path.matches('.').count()));
    for path in required {
        let is_under_metadata =
            SCRIPT_FIELDS.contains(&path.as_str()) && !fields["metadata"][path].is_null();
        if !is_under_metadata && let slot @ Value::Null = slot(&mut fields, path)? {
            *slot = starting_value(path, placeholders, &body)?;
        }
    }

    let mut text = String::from("---\n");
    let blocks = blocks(&yaml);
    for (key, value) in fields.as_mapping().into_iter().flatten() {
        let field = Mapping::from_iter([(key.clone(), value.clone())]);
        let unchanged = blocks.iter().find(|block| {
            serde_yaml::from_str::<Mapping>(block).is_ok_and(|parsed| parsed == field)
        });
        match unchanged {
            Some(block) => text += &replace(block, OPEN, CLOSE, |key| format!("{{{{{key}}}}}")),
            None => text += &serde_yaml::to_string(&field).doing("write the frontmatter")?,
        }
    }
    Ok(text + "---\n" + &body)
}

/// The text of each top-level field, with the comments above it.
fn blocks(yaml: &str) -> Vec<String> {
    let (mut blocks, mut comments) = (Vec::<String>::new(), String::new());
    for line in yaml.split_inclusive('\n') {
        match blocks.last_mut() {
            _ if line.starts_with('#') => comments += line,
            Some(block) if line.starts_with([' ', '-', '\r', '\n']) => {
                *block += &(std::mem::take(&mut comments) + line)
            }
            _ => blocks.push(std::mem::take(&mut comments) + line),
        }
    }
    blocks
}

fn fill(value: &mut Value, placeholders: &Placeholders) {
    match value {
        Value::String(text) => *text = placeholders.fill(text, OPEN, CLOSE),
        Value::Sequence(items) => items.iter_mut().for_each(|item| fill(item, placeholders)),
        Value::Mapping(fields) => fields.values_mut().for_each(|field| fill(field, placeholders)),
        _ => {}
    }
}

/// The value at a dotted path, which is added as null where it is missing.
fn slot<'a>(fields: &'a mut Value, path: &str) -> Result<&'a mut Value> {
    path.split('.').try_fold(fields, |map, key| {
        if map.is_null() {
            *map = Mapping::new().into();
        }
        let no_map = || Error::new(format!("`{path}` cannot be set, since a part of it is no map: mend the template or `require`"));
        Ok(map.as_mapping_mut().ok_or_else(no_map)?.entry(key.into()).or_insert(Value::Null))
    })
}

fn starting_value(path: &str, placeholders: &Placeholders, body: &str) -> Result<Value> {
    let key = path.rsplit('.').next().unwrap_or(path);
    let has_word = |words: &[&str]| key.split(['_', '-']).any(|word| words.contains(&word));
    let json = match key {
        "runtime_requirements" => "[]".into(),
        "estimated_tokens" => estimate_tokens(body).to_string(),
        "requires_venv" | "disable-model-invocation" | "background" => "false".into(),
        "user-invocable" => "true".into(),
        "execution_timeout" => "60".into(),
        "parameters" => r#"{"type": "object", "properties": {}}"#.into(),
        "version" => return Ok("1.0.0".into()),
        _ if has_word(&["commit", "sha", "revision"]) => {
            return Ok(placeholders.commit.as_str().into());
        }
        _ if has_word(&["updated", "date", "created", "reviewed"]) => {
            return Ok(placeholders.date.as_str().into());
        }
        _ => return Ok("TODO".into()),
    };
    // The specification wants only strings under `metadata`.
    if path.contains('.') {
        Ok(Value::String(json))
    } else {
        serde_yaml::from_str(&json).doing("write a required field")
    }
}
