//! The typed fields that orchestrators and `skillbake run` read.

use super::checker::Checker;
use super::node::{Node, Scalar};
use super::yaml;
use crate::Rule;

/// They may stand at the top level, or as strings under `metadata`.
pub const SCRIPT_FIELDS: [&str; 6] = [
    "runtime_requirements",
    "estimated_tokens",
    "requires_venv",
    "version",
    "execution_timeout",
    "parameters",
];
const JSON_TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];

#[derive(Default)]
pub(crate) struct ScriptFields {
    pub requirements: Vec<String>,
    pub estimated_tokens: Option<u64>,
    pub requires_venv: bool,
    pub version: String,
    pub timeout_ms: u64,
    pub parameters: String,
}

/// A field's value, and whether a string may spell it.
type Read<T> = fn(&Node, bool) -> Option<T>;

impl<'a> Checker<'a> {
    pub(super) fn script_field(&self, key: &str) -> Option<&'a Node> {
        self.root.get(key).or_else(|| self.root.get("metadata")?.get(key))
    }

    fn typed<T>(&mut self, key: &str, read: Read<T>, wanted: &str, example: &str) -> Option<T> {
        let node = self.script_field(key)?;
        let under_metadata = self.root.get(key).is_none();
        read(node, under_metadata).or_else(|| {
            self.mistyped(key, node, wanted, &format!("write it as `{key}: {example}`"))
        })
    }

    pub(super) fn script_fields(&mut self) -> ScriptFields {
        let requirements = self.typed(
            "runtime_requirements",
            requirements,
            "a list of strings",
            "[requests, pyyaml]",
        );
        let schema =
            self.typed("parameters", schema, "a JSON Schema", "{type: object, properties: {}}");
        ScriptFields {
            requirements: self.usable_requirements(requirements.unwrap_or_default()),
            estimated_tokens: self.typed("estimated_tokens", tokens, "a whole number", "500"),
            requires_venv: self.typed("requires_venv", flag, "a boolean", "true").unwrap_or(false),
            version: self.typed("version", version, "a string", "\"1.2.0\"").unwrap_or_default(),
            timeout_ms: self
                .typed("execution_timeout", milliseconds, "a positive number of seconds", "60")
                .unwrap_or(0),
            parameters: schema.map(|schema| self.usable_schema(&schema)).unwrap_or_default(),
        }
    }

    fn refuse(&mut self, key: &str, subject: &str, fault: &str, help: &str) {
        let span = self.script_field(key).map(|node| node.span.clone()).unwrap_or_default();
        self.report(Rule::BadField, &span, format!("`{subject}` {fault}"), help);
        self.amend(|finding| finding.about([subject]));
    }

    fn usable_requirements(&mut self, requirements: Vec<String>) -> Vec<String> {
        let is_unusable = |text: &&String| {
            text.is_empty() || text.starts_with('-') || text.contains(char::is_control)
        };
        if let Some(unusable) = requirements.iter().find(is_unusable) {
            let help = "name a package or a module, such as `requests>=2`; installer options are not allowed";
            self.refuse("runtime_requirements", unusable, "is not a requirement", help);
            return Vec::new();
        }
        requirements
    }

    fn usable_schema(&mut self, schema: &Node) -> String {
        let is_names = |node: &Node| {
            node.items().is_some_and(|items| items.iter().all(|item| item.string().is_some()))
        };
        // A map under `type` or `required` describes a parameter of that name, which real trees have.
        let keyword = |key| schema.get(key).filter(|node| node.fields().is_none());
        let is_type = |node: &Node| {
            node.string().map_or_else(|| is_names(node), |name| JSON_TYPES.contains(&name))
        };
        let help = if keyword("type").is_some_and(|node| !is_type(node)) {
            Some(format!("`type` is one of {}", JSON_TYPES.join(", ")))
        } else if keyword("properties").is_some() {
            Some("`properties` maps each parameter's name to its schema".into())
        } else {
            keyword("required")
                .filter(|node| !is_names(node))
                .map(|_| "`required` is a list of names".into())
        };
        if let Some(help) = help {
            self.refuse("parameters", "parameters", "is not a valid JSON Schema", &help);
        }
        schema.to_json()
    }
}

fn scalar(node: &Node, from_string: bool) -> Option<Scalar> {
    node.string()
        .filter(|_| from_string)
        .map(|text| Scalar::of(text.trim()))
        .or_else(|| node.scalar())
}

fn tokens(node: &Node, from_string: bool) -> Option<u64> {
    match scalar(node, from_string)? {
        Scalar::Int(count) => count.try_into().ok(),
        _ => None,
    }
}

fn flag(node: &Node, from_string: bool) -> Option<bool> {
    match scalar(node, from_string)? {
        Scalar::Bool(flag) => Some(flag),
        _ => node.flag(),
    }
}

fn version(node: &Node, _: bool) -> Option<String> {
    node.written()
        .filter(|_| !matches!(node.scalar(), Some(Scalar::Bool(_))))
        .map(|text| text.trim().to_owned())
}

fn milliseconds(node: &Node, from_string: bool) -> Option<u64> {
    let seconds = match scalar(node, from_string)? {
        Scalar::Int(seconds) => seconds as f64,
        Scalar::Float(seconds) => seconds,
        _ => return None,
    };
    (seconds > 0.0).then(|| (seconds * 1000.0).ceil() as u64)
}

/// The YAML or JSON that a string holds.
fn reparsed(text: &str) -> Option<Node> {
    yaml::parse(text, 0..text.len()).ok()
}

fn schema(node: &Node, from_string: bool) -> Option<Node> {
    let node =
        node.string().filter(|_| from_string).map_or_else(|| Some(node.clone()), reparsed)?;
    node.fields().is_some().then_some(node)
}

fn requirements(node: &Node, from_string: bool) -> Option<Vec<String>> {
    match node.string().filter(|_| from_string).map(str::trim) {
        Some(text) if text.starts_with('[') => requirements(&reparsed(text)?, false),
        Some(text) => Some(split_requirements(text)),
        None => node
            .items()?
            .iter()
            .map(|item| item.string().map(|text| text.trim().to_owned()))
            .collect(),
    }
}

/// Splits at commas and white space, except inside `pkg[a,b]`, `pkg>=1,<2` and `pkg >= 1`.
fn split_requirements(text: &str) -> Vec<String> {
    let mut requirements: Vec<String> = Vec::new();
    for piece in text.split_inclusive(|c: char| c == ',' || c.is_whitespace()) {
        let is_open = |last: &str| {
            last.matches('[').count() > last.matches(']').count()
                || last.trim_end().ends_with(['<', '>', '=', '@'])
                || (last.contains(';') && !last.trim_end_matches(' ').ends_with([',', '\n']))
        };
        match requirements.last_mut() {
            Some(last)
                if is_open(last)
                    || !piece.starts_with(|c: char| c.is_alphanumeric() || c == '-') =>
            {
                last.push_str(piece)
            }
            _ => requirements.push(piece.to_owned()),
        }
    }
    requirements
        .iter()
        .map(|text| text.trim_matches(|c: char| c == ',' || c.is_whitespace()).to_owned())
        .collect()
}
