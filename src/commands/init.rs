//! `init`

use std::path::PathBuf;

use skills_core::Printable;

use crate::findings;
use crate::init::{SetUp, set_up};
use crate::program::Passed;
use crate::terminal::{self, count};

const SHOWN_PER_RULE: usize = 3;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The repository
    #[arg(default_value = ".")]
    path: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> Passed {
    let SetUp { source, written, left_out, warnings, host_notes, link_roots, examples, outcome } =
        set_up(&arguments.path)?;
    terminal::warn(warnings);
    let mut lines: Vec<_> = written
        .iter()
        .map(|file| format!("wrote {}", file.strip_prefix(".").unwrap_or(file).display()))
        .collect();
    lines.push(format!("{} will be served", count(outcome.skill_folders().len(), "skill")));
    let namesakes = Vec::from_iter(
        outcome.skill_names().filter(|name| skills_core::SkillId::parse(name).group.is_some()),
    );
    lines.extend(
        (!namesakes.is_empty())
            .then(|| format!("namesakes go by their group: {}", namesakes.join(", "))),
    );
    lines.push(crate::routing::text(&outcome.routing()));
    if examples > 0 {
        lines.push(format!("shipped as examples, in `include`: {}", count(examples, "dot-file")));
    }
    if !link_roots.is_empty() {
        lines.push(format!(
            "shipped through symlinks, in `link_roots`: {}",
            Printable(&link_roots.join(", "))
        ));
    }
    lines.extend(crate::init::notes(&outcome));
    if !left_out.is_empty() {
        lines.push("\nLeft out:".into());
        lines.extend(left_out.iter().map(|left| format!("  {left}")));
    }
    let known = outcome.known_findings();
    if !known.is_empty() {
        lines.push(format!("\n{}, now in the baseline:", count(known.len(), "finding")));
    }
    for (rule, findings) in findings::by_rule(known) {
        lines.push(format!("  {} ({})", rule.id(), findings.len()));
        for finding in findings.iter().take(SHOWN_PER_RULE) {
            let line = finding.line().map_or(String::new(), |line| format!(":{line}"));
            lines.push(format!("    {}{line}: {}", Printable(&finding.file()), finding.message()));
        }
    }
    if !host_notes.is_empty() {
        lines.push(
            "\nIf these skills get installed, name the hosts in `hosts`, which would find:".into(),
        );
        lines.extend(host_notes.iter().map(|note| format!("  {note}")));
    }
    if crate::line_ends::are_at_risk(source.root()) {
        let advice = crate::line_ends::advice(source.root());
        lines.push(format!(
            "\nA checkout on Windows may change line ends, which breaks scripts: {advice}."
        ));
    }
    let quoted = |path: &std::path::Path| match path.display().to_string() {
        plain if plain.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) => plain,
        other => format!("'{}'", other.replace('\'', r"'\''")),
    };
    lines.push("\nNext:".into());
    lines.extend(
        (arguments.path != std::path::Path::new("."))
            .then(|| format!("  cd {}", quoted(&arguments.path))),
    );
    lines.push(
        "  skillbake check --deny-warnings    # passes now, and fails on any new finding".into(),
    );
    if let fixable @ 1.. = known.iter().filter(|finding| finding.fix().is_some()).count() {
        lines.push(format!(
            "  skillbake check --fix              # fixes {fixable} of the findings above"
        ));
    }
    lines.push("  skillbake index AGENTS.md          # tells Codex what each skill is for".into());
    lines.push(format!(
        "  claude mcp add skills -- skillbake serve --watch --dir {}",
        quoted(&skills_disk::resolve(source.root())?)
    ));
    terminal::say(lines.join("\n")).map(|()| true)
}
