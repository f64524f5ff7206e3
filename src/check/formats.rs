//! Findings for other programs: JSON, SARIF and GitHub's annotations.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use skills_compiler::Finding;

use crate::past::Note;
use crate::project::Tree;

/// A finding, and whether the baseline holds it.
pub(crate) type Shown<'a> = (&'a Finding, bool);

#[derive(Serialize)]
struct Record<'a> {
    rule: &'a str,
    level: &'a str,
    path: &'a str,
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
    help: &'a str,
    subjects: Vec<&'a str>,
    size: Option<usize>,
    related: Vec<&'a str>,
    fix: Option<&'static str>,
    known: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

#[derive(Serialize)]
struct Records<'a> {
    findings: Vec<Record<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Vec<Record<'a>>>,
}

/// There are `notes` only under `--since`.
pub(crate) fn json<'a>(
    findings: &[Shown<'a>],
    notes: Option<&'a [(Finding, Note)]>,
) -> impl Serialize + use<'a> {
    let noted = |(finding, note): &'a (Finding, Note)| Record {
        note: Some(note.id()),
        ..record(finding, *note == Note::Accepted)
    };
    Records {
        findings: findings.iter().map(|&(finding, known)| record(finding, known)).collect(),
        notes: notes.map(|notes| notes.iter().map(noted).collect()),
    }
}

/// `file:line:column: level[rule]: message`, which editors read.
pub(crate) fn concise(finding: &Finding, level: &str) -> String {
    let line = finding.line().unwrap_or(1);
    let column = finding.column().unwrap_or(1);
    format!(
        "{}:{line}:{column}: {level}[{}]: {}",
        skills_core::Printable(&finding.file()),
        finding.rule().id(),
        finding.message()
    )
}

fn record(finding: &Finding, known: bool) -> Record<'_> {
    Record {
        rule: finding.rule().id(),
        level: finding.level().as_str(),
        path: finding.path(),
        file: finding.file(),
        line: finding.line(),
        column: finding.column(),
        message: finding.message(),
        help: finding.help(),
        subjects: finding.subjects().collect(),
        size: finding.size(),
        related: finding.related().collect(),
        fix: finding.fix().map(|_| "safe").or(finding.unsafe_fix().map(|_| "unsafe")),
        known,
        note: None,
    }
}

pub(crate) fn sarif(findings: &[Shown], tree: &Tree) -> Value {
    let rules =
        Vec::from_iter(findings.iter().map(|(finding, _)| finding.rule()).collect::<BTreeSet<_>>());
    let rule = |rule: &skills_compiler::Rule| {
        json!({
            "id": rule.id(),
            "shortDescription": {"text": rule.catches()},
            "fullDescription": {"text": rule.why()},
            "help": {"text": rule.fix()},
            "defaultConfiguration": {"level": rule.default_level().as_str()},
        })
    };
    let result = |&(finding, is_known): &Shown| {
        let artifact = json!({"uri": uri(&tree.in_repository(finding.path()))});
        let mut location = json!({"artifactLocation": artifact});
        if let Some((line, column)) = finding.line().zip(finding.column()) {
            location["region"] = json!({"startLine": line, "startColumn": column});
        }
        // Brackets would make a link of users' text, and braces a placeholder.
        let text = format!("{}\nhelp: {}", finding.message(), finding.help());
        let text =
            text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
        let mut result = json!({
            "ruleId": finding.rule().id(),
            "ruleIndex": rules.iter().position(|rule| *rule == finding.rule()),
            "level": finding.level().as_str(),
            "message": {"text": text},
            "locations": [{"physicalLocation": location}],
        });
        if is_known {
            result["baselineState"] = "unchanged".into();
        }
        let replacement = |edit: &skills_compiler::Edit| json!({"deletedRegion": {"byteOffset": edit.range().start, "byteLength": edit.range().len()}, "insertedContent": {"text": edit.text()}});
        if let Some(fix) = finding.fix().filter(|fix| !fix.edits().is_empty()) {
            let replacements: Value = fix.edits().iter().map(replacement).collect();
            result["fixes"] = json!([{"artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}]}]);
        }
        result
    };
    let driver = json!({"name": "skillbake", "version": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(rule).collect::<Value>()});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": findings.iter().map(result).collect::<Value>()}],
    })
}

fn uri(file: &str) -> String {
    match crate::address::encode_path(file) {
        path if Path::new(file).is_absolute() => {
            format!("file:///{}", path.trim_start_matches('/'))
        }
        path => path,
    }
}

pub(crate) fn annotation(&(finding, is_known): &Shown, tree: &Tree) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file = tree.in_repository(finding.path());
    let rule = finding.rule().id();
    let (position, place) = match finding.line().zip(finding.column()) {
        Some((line, column)) => {
            (format!(",line={line},col={column}"), format!("{file}:{line}:{column}"))
        }
        None => (String::new(), file.clone()),
    };
    // GitHub shows ten annotations of a level, and its log has only the messages of the rest.
    let text = data(&format!("{place}: [{rule}] {}\nhelp: {}", finding.message(), finding.help()));
    let file = data(&file).replace(':', "%3A").replace(',', "%2C");
    let level = if is_known { "notice" } else { finding.level().as_str() };
    format!("::{level} file={file}{position},title={rule}::{text}")
}
