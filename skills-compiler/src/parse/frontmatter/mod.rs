//! Reads the frontmatter of one SKILL.md and checks its fields.

mod checker;
pub(crate) mod edit;
mod fence;
mod fields;
mod node;
mod pitfalls;
mod quote;
mod script;
mod stamp;
mod yaml;

use std::ops::Range;

use self::checker::{Checker, OPENING};
pub use self::fence::split as split_at_fences;
pub(crate) use self::fields::SPECIFIED;
pub use self::node::{Field, Node};
pub(crate) use self::pitfalls::tag_in;
pub use self::script::SCRIPT_FIELDS;
pub(crate) use self::script::ScriptFields;
pub use self::yaml::{Fault, parse_within as parse_yaml};
use crate::finding::Document;
use crate::settings::Settings;
use crate::text::Located;
use crate::{Finding, Rule, lookalike};

/// What the frontmatter says. A field is `None` where it is absent or has a finding.
#[derive(Default)]
pub(crate) struct Frontmatter {
    pub name: Option<Located>,
    pub description: Option<Located>,
    pub summary: Option<Located>,
    /// A field that decides the routing line has a finding.
    pub routing_is_faulty: bool,
    pub routed: bool,
    pub user_invocable: bool,
    pub when_to_use: String,
    /// Where a field that is missing from `metadata` belongs.
    pub metadata_span: Range<usize>,
    pub script: ScriptFields,
    pub json: String,
    pub keys: Vec<Located>,
    /// Where the Markdown starts.
    pub body: usize,
    /// The whole file as it ships, under `stamp`.
    pub stamped: Option<String>,
}

pub(crate) fn read(
    document: &Document,
    folder: &str,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Option<Frontmatter> {
    let (root, body) = parse(document).map_err(|finding| findings.push(finding)).ok()?;
    let mut checker = Checker { document, root: &root, settings, findings };
    let name = checker.name(folder);
    let description = checker.description();
    let findings_before = checker.findings.len();
    let summary = checker.summary();
    let routed = checker.flag("disable-model-invocation") != Some(true);
    let routing_is_faulty =
        checker.findings[findings_before..].iter().any(|finding| settings.refuses(finding));
    let user_invocable = checker.flag("user-invocable") != Some(false);
    // Some trees give a list of situations.
    let when_to_use = root.get("when_to_use").map_or(String::new(), |node| {
        let parts = node.items().unwrap_or(std::slice::from_ref(node));
        parts.iter().filter_map(Node::written).collect::<Vec<_>>().join("\n")
    });
    checker.other_fields();
    checker.required_fields();
    checker.pitfalls();
    let script = checker.script_fields();
    let metadata_span = root.field("metadata").map_or(OPENING, |field| field.key_span.clone());
    let mut frontmatter = Frontmatter {
        name,
        description,
        summary,
        routing_is_faulty,
        routed,
        user_invocable,
        when_to_use,
        metadata_span,
        script,
        json: root.to_json(),
        keys: root
            .fields()
            .unwrap_or_default()
            .iter()
            .map(|field| Located { text: field.key.clone(), span: field.key_span.clone() })
            .collect(),
        body,
        stamped: None,
    };
    if let Some((path, version)) = settings.stamping() {
        match stamp::write(document.text, &root, path, version) {
            Ok((text, root)) => frontmatter.take_stamp(path, version, text, &root),
            // A `metadata` that is no map has its own finding.
            Err(_) if findings.iter().any(|finding| settings.refuses(finding)) => {}
            Err(span) => {
                let message = format!("`stamp` cannot write the version to `{path}`");
                let help =
                    format!("give the skill a plain `{path}: \"0.0.0\"`, with no alias or tag");
                let finding = Finding::new(Rule::BadField, document.at(&span), message, help);
                findings.push(Finding { is_fatal: true, ..finding.about(["stamp"]) });
            }
        }
    }
    Some(frontmatter)
}

impl Frontmatter {
    /// Findings go on pointing into the file as it was written.
    fn take_stamp(&mut self, path: &str, version: &str, text: String, root: &Node) {
        let key = path.split('.').next().unwrap_or_default();
        if !self.keys.iter().any(|known| known.text == key) {
            self.keys.push(Located { text: key.into(), span: OPENING });
        }
        if matches!(path, "version" | "metadata.version") {
            self.script.version = version.into();
        }
        (self.json, self.stamped) = (root.to_json(), Some(text));
    }
}

fn parse(document: &Document) -> Result<(Node, usize), Finding> {
    let parts = fence::split(document.text).map_err(|(cause, help)| {
        Finding::new(Rule::MissingFrontmatter, document.at(&OPENING), cause, help)
    })?;
    let root = yaml::parse(document.text, parts.yaml.clone()).map_err(|fault| {
        let fix = quote::value_with_colon(document.text, parts.yaml, fault.span.start);
        Finding::new(Rule::BadYaml, document.at(&fault.span), fault.message, fault.help)
            .with_fix(fix)
    })?;
    if root.fields().is_none() {
        let message = format!("the frontmatter must be a map of fields, but is {}", root.noun());
        let help = "write each field as `key: value`, with a space after the colon";
        let help = root.written().and_then(lookalike::help).unwrap_or(help);
        return Err(Finding::new(Rule::BadYaml, document.at(&root.span), message, help));
    }
    Ok((root, parts.body))
}

/// The name and the frontmatter's JSON, if `text` gives a name and a description as strings.
pub fn identity(text: &str) -> Option<(String, String)> {
    let (root, _) = parse(&Document::new("", text)).ok()?;
    root.get("description")?.string()?;
    Some((root.get("name")?.string()?.to_owned(), root.to_json()))
}
