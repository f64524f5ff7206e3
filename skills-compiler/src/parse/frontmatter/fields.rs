//! The fields of the Agent Skills specification, those that hosts add, and those that `require` names.

use skills_core::name_fault;
use skills_core::near::{did_you_mean, distance, nearest};

use super::checker::{Checker, OPENING};
use super::node::{Field, Node};
use super::script::SCRIPT_FIELDS;
use crate::fix::Fix;
use crate::text::Located;
use crate::{Rule, lookalike};

pub(crate) const SPECIFIED: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const FROM_HOSTS: [&str; 14] = [
    "when_to_use",
    "argument-hint",
    "arguments",
    "user-invocable",
    "disable-model-invocation",
    "disallowed-tools",
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "hooks",
    "paths",
    "shell",
];
const INERT: [&str; 3] = ["license", "compatibility", "metadata"];
const MAX_DESCRIPTION: usize = 1024;
const MAX_COMPATIBILITY: usize = 500;

fn located(text: &str, node: &Node) -> Located {
    Located { text: text.to_owned(), span: node.span.clone() }
}

const KNOWN_KEYS: [&[&str]; 3] = [&SPECIFIED, &FROM_HOSTS, &SCRIPT_FIELDS];

fn is_known(key: &str) -> bool {
    KNOWN_KEYS.iter().any(|keys| keys.contains(&key))
}

/// Renames a key that differs from `wanted` in case or punctuation, or a long one by a slip of a letter.
fn respell(map: &Node, field: &Field, wanted: &str) -> Option<Fix> {
    let bare = |key: &str| key.to_lowercase().replace(['-', '_', ' '], "");
    let written = bare(&field.key);
    let right = bare(wanted);
    // A plural may be another key: `agents` is not `agent`.
    let is_slip =
        right.len() > 6 && distance(&written, &right) == 1 && written != format!("{right}s");
    let is_free = map.field(wanted).is_none() && field.key_span.len() == field.key.len();
    let rivals =
        map.fields()?.iter().filter(|other| distance(&bare(&other.key), &right) <= 1).count();
    ((written == right || is_slip) && is_free && rivals == 1)
        .then(|| Fix::replace(field.key_span.clone(), wanted))
}

impl Checker<'_> {
    /// Reports that `key` is missing from `map`, at the key that misspells it if there is one.
    fn report_missing(&mut self, rule: Rule, map: &Node, path: &str, help: &str) {
        let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
        let others = map.fields().unwrap_or_default().iter().map(|field| field.key.as_str());
        let misspelt = nearest(key, others.filter(|other| !is_known(other)))
            .and_then(|other| map.field(other));
        match (map.field(key), misspelt) {
            (Some(field), _) => {
                self.report(rule, &field.key_span, format!("`{path}` is blank"), help)
            }
            (_, Some(field)) => {
                self.report(
                    rule,
                    &field.key_span,
                    format!("`{path}` is missing"),
                    format!("did you mean `{key}`?"),
                );
                // The skill is refused without this key, so no host can act on it differently.
                self.amend(|finding| finding.with_fix(respell(map, field, key)));
            }
            _ => {
                let span = self.root.field(parent).map_or(OPENING, |field| field.key_span.clone());
                self.report(rule, &span, format!("`{path}` is missing"), help);
            }
        }
        self.amend(|finding| finding.about([path]));
    }

    pub(super) fn name(&mut self, folder: &str) -> Option<Located> {
        let Some(node) = self.root.get("name") else {
            self.report_missing(Rule::BadName, self.root, "name", &format!("add `name: {folder}`"));
            return None;
        };
        let Some(name) = node.string() else {
            let message = format!("`name` must be a string, but is {}", node.noun());
            self.report(Rule::BadName, &node.span, message, format!("write `name: \"{folder}\"`"));
            return None;
        };
        let Some(fault) = name_fault(name) else { return Some(located(name, node)) };
        let lower = name.to_lowercase();
        let words: Vec<_> = lower
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let help = match words.join("-") {
            _ if name_fault(folder).is_none() => {
                format!("write `name: {folder}`, as its folder is called")
            }
            fixed if name_fault(&fixed).is_none() => {
                format!("call the skill and its folder `{fixed}`")
            }
            _ => "give the skill and its folder a short name such as `deploy-app`".into(),
        };
        self.report(Rule::BadName, &node.span, format!("the name {fault}"), help);
        None
    }

    pub(super) fn description(&mut self) -> Option<Located> {
        let Some(node) = self.root.get("description") else {
            let help = "add `description:` with what the skill does and when to use it; quote one that starts with `#`";
            self.report_missing(Rule::MissingDescription, self.root, "description", help);
            return None;
        };
        let Some(text) = self.string("description", node) else {
            self.findings.last_mut()?.is_fatal = true;
            return None;
        };
        let length = text.chars().count();
        if length > MAX_DESCRIPTION {
            let message = format!(
                "the description is {length} characters, {} over the limit of 1024",
                length - MAX_DESCRIPTION
            );
            self.report(
                Rule::LongDescription,
                &node.span,
                message,
                "shorten it, and move the detail into the body",
            );
            self.amend(|finding| finding.sized(length));
        }
        Some(located(text.trim(), node))
    }

    pub(super) fn summary(&mut self) -> Option<Located> {
        let metadata = self.root.get("metadata")?;
        if metadata.fields().is_none() {
            return self.mistyped(
                "metadata",
                metadata,
                "a map",
                metadata
                    .written()
                    .and_then(lookalike::help)
                    .unwrap_or("indent `key: value` lines below it"),
            );
        }
        let node = metadata.get("summary")?;
        self.string("metadata.summary", node).map(|text| located(text, node))
    }

    fn string<'n>(&mut self, key: &str, node: &'n Node) -> Option<&'n str> {
        node.string().or_else(|| {
            self.mistyped(key, node, "a string", "put the whole value in double quotes")
        })
    }

    pub(super) fn flag(&mut self, key: &str) -> Option<bool> {
        let node = self.root.get(key)?;
        node.flag().or_else(|| self.mistyped(key, node, "a boolean", "write `true` or `false`"))
    }

    pub(super) fn other_fields(&mut self) {
        let root = self.root;

        if let Some(node) = root.get("license") {
            self.string("license", node);
        }
        if let Some(node) = root.get("compatibility")
            && let Some(length) =
                self.string("compatibility", node).map(|text| text.chars().count())
            && length > MAX_COMPATIBILITY
        {
            let message = format!(
                "`compatibility` is {length} characters, {} over the limit of 500",
                length - MAX_COMPATIBILITY
            );
            self.report(
                Rule::BadField,
                &node.span,
                message,
                "shorten it, and move the detail into the body",
            );
            self.amend(|finding| finding.about(["compatibility"]).sized(length));
        }
        for (key, node) in ["allowed-tools", "disallowed-tools"]
            .into_iter()
            .filter_map(|key| Some((key, root.get(key)?)))
        {
            let tools = node.items().unwrap_or(std::slice::from_ref(node));
            if let Some(tool) = tools.iter().find(|tool| tool.string().is_none()) {
                self.mistyped::<()>(
                    key,
                    tool,
                    "a string or a list of strings",
                    "write it as `[Read, Grep]`",
                );
            }
        }
        self.unknown_fields();
    }

    fn unknown_fields(&mut self) {
        let root = self.root;
        let settings = self.settings;
        let mut allowed = KNOWN_KEYS.concat();
        for path in &settings.require {
            allowed.push(path.split('.').next().unwrap_or_default());
        }
        for key in &settings.fields {
            allowed.push(key);
        }
        for field in root.fields().unwrap_or_default() {
            let key = field.key.as_str();
            let is_reported =
                |wanted: &str| root.field(wanted).is_none() && nearest(wanted, [key]).is_some();
            if allowed.contains(&key) || is_reported("name") || is_reported("description") {
                continue;
            }
            let otherwise = "name it in `fields` in skills.toml, or move it under `metadata`";
            let help = lookalike::help(key)
                .map_or_else(|| did_you_mean(key, allowed.clone(), otherwise), str::to_owned);
            self.report(
                Rule::UnknownField,
                &field.key_span,
                format!("unknown field `{key}`"),
                help,
            );
            let fix = nearest(key, allowed.clone()).and_then(|wanted| {
                // Hosts act on most keys, so a rename could grant tools or change how the skill runs.
                let is_inert = INERT.contains(&wanted) || !is_known(wanted);
                Some(respell(root, field, wanted)?.safe_if(is_inert))
            });
            self.amend(|finding| finding.about([key]).with_fix(fix));
        }
    }

    pub(super) fn required_fields(&mut self) {
        let root = self.root;
        let metadata_is_faulty = root.get("metadata").is_some_and(|node| node.fields().is_none())
            && self
                .findings
                .iter()
                .any(|finding| finding.rule == Rule::BadField && self.settings.refuses(finding));
        for path in &self.settings.require {
            let has_own_finding = matches!(path.as_str(), "name" | "description")
                || (metadata_is_faulty && path.starts_with("metadata."));
            let is_present = path.split('.').try_fold(root, Node::get).is_some()
                || self.settings.stamp.as_ref().is_some_and(|stamp| stamp.text == *path)
                || (SCRIPT_FIELDS.contains(&path.as_str()) && self.script_field(path).is_some());
            if has_own_finding || is_present {
                continue;
            }
            let (map, help) = match path.rsplit_once('.') {
                None => (
                    Some(root),
                    format!(
                        "add `{path}: ...`, which `require` in the settings asks of every skill"
                    ),
                ),
                Some((parent, key)) => (
                    parent.split('.').try_fold(root, Node::get),
                    format!(
                        "add `{key}: ...` under `{parent}:`, which `require` in the settings asks of every skill"
                    ),
                ),
            };
            match map {
                Some(map) => self.report_missing(Rule::MissingField, map, path, &help),
                None => {
                    self.report(Rule::MissingField, &OPENING, format!("`{path}` is missing"), help);
                    self.amend(|finding| finding.about([path]));
                }
            }
        }
    }
}
