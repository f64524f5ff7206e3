//! Holds the tools that skills name against a server's own.

use serde_json::Value;
use skills_core::code::{self, Code};
use skills_core::near::{did_you_mean, distance};

use super::Tools;
use crate::{Catalog, File};

/// Tools that hosts bring, as those that spell them in lower case do.
const HOSTS_OWN: [&str; 14] = [
    "bash",
    "shell",
    "read",
    "write",
    "edit",
    "view",
    "grep",
    "glob",
    "list",
    "search",
    "fetch",
    "webfetch",
    "websearch",
    "task",
];

/// Panics if a skill names a tool that the server, whose tools are `names`, does not have. Needs the feature `tools`.
///
/// It checks every entry of `metadata.tools`, each entry of `allowed-tools` that is no host's or other
/// server's, and inline code that is a slip of a letter or two from one of `names`. The catalog's own
/// tools need not be among them. The message has each file, line and nearest name.
#[track_caller]
pub fn assert_tools(catalog: &Catalog, names: impl IntoIterator<Item = impl AsRef<str>>) {
    let own = Tools::new(catalog).definitions().into_iter().map(|tool| tool.name().to_owned());
    let names: Vec<String> =
        names.into_iter().map(|name| name.as_ref().to_owned()).chain(own).collect();
    let is_known = |tool: &str| names.iter().any(|name| name == tool);
    let is_slip = |tool: &str| {
        names.iter().any(|name| name.len() >= 5 && distance(tool, name) <= 1 + name.len() / 10)
    };
    let mut faults = String::new();
    let mut report = |file: File, at: Option<usize>, tool: &str| {
        let text = file.text().unwrap_or_default();
        let line = code::line_of(text, at.or_else(|| text.find(tool)).unwrap_or(0));
        let all = format!("it has {}", names.join(", "));
        let help = did_you_mean(tool, names.iter().map(String::as_str), &all);
        faults += &format!(
            "\n{}/{}:{line}: no tool is called `{}`; {help}",
            file.skill().folder(),
            file.path(),
            skills_core::Printable(tool)
        );
    };
    for skill in catalog.skills() {
        let fields: Value = serde_json::from_str(skill.frontmatter_json()).unwrap_or_default();
        let allowed = entries(&fields["allowed-tools"]);
        let is_our_server = |server: &str| {
            server == catalog.name()
                || allowed.iter().any(|(other, tool)| *other == Some(server) && is_known(tool))
        };
        let is_ours = |(server, tool): &&(Option<&str>, &str)| match server {
            Some(server) => is_our_server(server) || is_slip(tool),
            None => tool.starts_with(char::is_lowercase) && !HOSTS_OWN.contains(tool),
        };
        for (_, tool) in allowed
            .iter()
            .filter(is_ours)
            .chain(&entries(&fields["metadata"]["tools"]))
            .filter(|(_, tool)| !is_known(tool))
        {
            report(skill.entry(), None, tool);
        }
        for file in skill.files().filter(|file| file.kind() == skills_core::FileKind::Markdown) {
            let text = file.text().unwrap_or_default();
            for Code { span, .. } in
                code::shell_and_inline(text).into_iter().filter(|code| code.is_inline)
            {
                let (_, tool) =
                    split(text[span.clone()].split('(').next().unwrap_or_default().trim());
                if is_name(tool)
                    && !is_known(tool)
                    && catalog.skill(tool).is_none()
                    && is_slip(tool)
                {
                    report(file, Some(span.start), tool);
                }
            }
        }
    }
    assert!(faults.is_empty(), "the skills name tools that the server does not have:{faults}");
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'))
}

/// The server, if a host's spelling gives one, and the tool.
fn split(word: &str) -> (Option<&str>, &str) {
    let qualified = word
        .strip_prefix("mcp__")
        .map(|rest| rest.split_once("__").unwrap_or((rest, "*")))
        .or_else(|| word.split_once([':', '/']));
    qualified
        .filter(|(server, _)| is_name(server))
        .map_or((None, word), |(server, tool)| (Some(server), tool))
}

/// The names in a list or a string, without patterns such as `Bash(git add:*)`.
fn entries(value: &Value) -> Vec<(Option<&str>, &str)> {
    let texts = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str);
    let outside_brackets = texts
        .flat_map(|text| text.split(')'))
        .map(|piece| piece.split('(').next().unwrap_or(piece));
    outside_brackets
        .flat_map(|piece| piece.split([',', ' ', '\n', '\t']))
        .map(split)
        .filter(|(_, tool)| is_name(tool))
        .collect()
}
