//! A new skill's SKILL.md: the template's own text, with values spliced in.

use skills_compiler::__private::{
    Fault, Position, SCRIPT_FIELDS, Settings, Yaml, estimate_tokens, scalar, split_at_fences,
};

use super::placeholders::{Placeholders, replace};
use crate::{Error, ErrorKind, Result};

/// `{{name}}` is YAML syntax, so placeholders are put between these while the template is parsed.
const OPEN: &str = "__skillbake_";
const CLOSE: &str = "__";

pub(super) fn render(
    template: &str,
    placeholders: &Placeholders,
    settings: &Settings,
) -> Result<String> {
    let template = template.trim_start_matches('\u{feff}');
    let parts = split_at_fences(template).map_err(|(cause, help)| {
        Error::new(ErrorKind::BadFile, format!("in the template's SKILL.md, {cause}: {help}"))
    })?;
    let opening = &template[..parts.yaml.start];
    let closing = &template[parts.yaml.end..parts.body];
    let marked = replace(&template[parts.yaml], "{{", "}}", |key| format!("{OPEN}{key}{CLOSE}"));
    let body = placeholders.fill(&template[parts.body..], "{{", "}}");

    let mut yaml = Yaml::new(marked, opening.ends_with("\r\n"));
    fill_in(&mut yaml, placeholders, settings, &body).map_err(|fault| {
        Error::new(
            ErrorKind::BadFile,
            format!("in the template's SKILL.md, {}: {}", fault.message, fault.help),
        )
    })?;
    // What is still marked stands in a comment or a key, which a line break would end.
    let yaml =
        replace(&yaml.text, OPEN, CLOSE, |key| placeholders.value(key).replace(['\r', '\n'], " "));
    Ok([opening, &yaml, closing, &body].concat())
}

fn fill_in(
    yaml: &mut Yaml,
    placeholders: &Placeholders,
    settings: &Settings,
    body: &str,
) -> Result<(), Fault> {
    yaml.fill(OPEN, |text| placeholders.fill(text, OPEN, CLOSE))?;
    for (path, key, is_given) in [
        ("name", "name", true),
        ("description", "description", placeholders.description.is_some()),
        ("metadata.summary", "summary", placeholders.summary.is_some()),
    ] {
        let value = placeholders.value(key);
        let present = yaml.get(path)?;
        if present.is_none_or(|node| is_given && node.string().map(str::trim_end) != Some(&value)) {
            yaml.set(path, &scalar(&value), Position::Last)?;
        }
    }
    // Longer paths first, so that a required map is not given a string.
    let mut required: Vec<_> = settings.require.iter().collect();
    required.sort_by_key(|path| std::cmp::Reverse(path.matches('.').count()));
    for path in required {
        let is_under_metadata = SCRIPT_FIELDS.contains(&path.as_str())
            && yaml.get(&format!("metadata.{path}"))?.is_some();
        if !is_under_metadata && yaml.get(path)?.is_none() {
            yaml.set(path, &starting_value(path, placeholders, body), Position::Last)?;
        }
    }
    Ok(())
}

/// As YAML.
fn starting_value(path: &str, placeholders: &Placeholders, body: &str) -> String {
    let key = path.rsplit('.').next().unwrap_or(path);
    let has_word = |words: &[&str]| key.split(['_', '-']).any(|word| words.contains(&word));
    let yaml = match key {
        "runtime_requirements" => "[]".into(),
        "estimated_tokens" => estimate_tokens(body).to_string(),
        "requires_venv" | "disable-model-invocation" | "background" => "false".into(),
        "user-invocable" => "true".into(),
        "execution_timeout" => "60".into(),
        "parameters" => r#"{"type": "object", "properties": {}}"#.into(),
        "version" => return scalar("1.0.0"),
        _ if has_word(&["commit", "sha", "revision"]) => return scalar(&placeholders.commit),
        _ if has_word(&["updated", "date", "created", "reviewed"]) => {
            return scalar(&placeholders.date);
        }
        _ => return "TODO".into(),
    };
    // The specification wants only strings under `metadata`.
    if path.contains('.') { scalar(&yaml) } else { yaml }
}
