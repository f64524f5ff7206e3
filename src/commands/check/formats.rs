//! Findings for other programs: JSON, SARIF and GitHub's annotations.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use skills_compiler::Finding;

use crate::{Result, };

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
}

#[derive(Serialize)]
struct Records<'a> {
    findings: Vec<Record<'a>>,
}

pub(super) fn json(findings: &[Finding]) -> impl Serialize {
    let records = findings.iter().map(|finding| Record {
        rule: finding.rule().id(),
        level: finding.level().as_str(),
        path: finding.path(),
        file: finding.file(),
        line: finding.line(),
        column: finding.column(),
        message: finding.message(),
        help: finding.help(),
    });
    Records { findings: records.collect() }
}

pub(super) fn sarif(findings: &[Finding]) -> Value {
    let rules = Vec::from_iter(findings.iter().map(Finding::rule).collect::<BTreeSet<_>>());
    let rule = |rule: &skills_compiler::Rule| {
        json!({
            "id": rule.id(),
            "shortDescription": {"text": rule.catches()},
            "fullDescription": {"text": rule.why()},
            "help": {"text": rule.fix()},
            "defaultConfiguration": {"level": rule.default_level().as_str()},
        })
    };
    let result = |finding: &Finding| {
        let artifact = json!({"uri": uri(&finding.file())});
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
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'/');
    match utf8_percent_encode(file, ESCAPED).to_string() {
        path if Path::new(file).is_absolute() => {
            format!("file:///{}", path.trim_start_matches('/'))
        }
        path => path,
    }
}

pub(super) fn annotation(finding: &Finding) -> Result<String> {
    // GitHub wants the path from the repository's root, wherever the step runs.
    let repository =
        skills_disk::resolve(Path::new(&std::env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into())))?;
    let file = std::path::PathBuf::from(finding.file());
    // The file itself may be a symlink that dangles.
    let file =
        match file.parent().filter(|parent| !parent.as_os_str().is_empty()).zip(file.file_name()) {
            Some((parent, name)) => {
                skills_disk::resolve(parent).unwrap_or_else(|_| parent.into()).join(name)
            }
            None => std::path::absolute(&file).unwrap_or(file),
        };
    let file = file.strip_prefix(&repository).map_or(file.display().to_string(), skills_disk::slashed);
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file = data(&file).replace(':', "%3A").replace(',', "%2C");
    let position = finding
        .line()
        .zip(finding.column())
        .map_or(String::new(), |(line, column)| format!(",line={line},col={column}"));
    let text = data(&format!("{}\nhelp: {}", finding.message(), finding.help()));
    Ok(format!(
        "::{} file={file}{position},title={}::{text}",
        finding.level().as_str(),
        finding.rule().id()
    ))
}
