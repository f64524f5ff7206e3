//! `check`

use std::path::Path;

use serde::Serialize;
use skills_compiler::{Finding, Level};

use super::Passed;
use super::tree::Sources;
use crate::terminal::{self, count};
use crate::{Result, folder};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    /// Excerpts, in colour on a terminal
    Text,
    /// {"findings": [...]}
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Serialize)]
struct Record<'a> {
    rule: &'a str,
    level: &'a str,
    path: &'a str,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
    help: &'a str,
}

#[derive(Serialize)]
struct Records<'a> {
    findings: Vec<Record<'a>>,
}

pub(super) fn run(arguments: Arguments) -> Passed {
    let source = arguments.sources.source();
    let outcome = source.compile();
    let findings = outcome.findings();
    let errors = findings.iter().filter(|finding| finding.level() == Level::Error).count();
    let (skills, warnings) =
        (count(outcome.skill_folders().len(), "skill"), count(findings.len() - errors, "warning"));
    let tally =
        format!("{}: {skills}, {}, {warnings}", source.root().display(), count(errors, "error"));
    match arguments.format {
        Format::Json => {
            terminal::emit_json(&Records { findings: findings.iter().map(record).collect() })?
        }
        Format::Text => {
            findings
                .iter()
                .try_for_each(|finding| terminal::say_colored(&(finding.colored() + "\n")))?;
            terminal::say(tally)?;
        }
        Format::Github => {
            findings
                .iter()
                .try_for_each(|finding| terminal::say(annotation(finding, source.root())?))?;
            terminal::note(tally);
        }
    }
    Ok(errors == 0 && (findings.is_empty() || !arguments.deny_warnings))
}

fn record(finding: &Finding) -> Record<'_> {
    Record {
        rule: finding.rule().id(),
        level: finding.level().as_str(),
        path: finding.path(),
        line: finding.line(),
        column: finding.column(),
        message: finding.message(),
        help: finding.help(),
    }
}

fn annotation(finding: &Finding, root: &Path) -> Result<String> {
    // GitHub wants the path from the repository's root, not from the tree's.
    let repository =
        folder::resolve(Path::new(&std::env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into())))?;
    let mut file = folder::resolve(root)?;
    for part in finding.path().split('/').filter(|part| *part != ".") {
        if part == ".." {
            file.pop();
        } else {
            file.push(part);
        }
    }
    let file = file.strip_prefix(&repository).map_or(file.display().to_string(), folder::slashed);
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
