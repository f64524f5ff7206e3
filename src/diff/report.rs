//! A diff in sentences, the most important first.

use serde_json::Value;
use skills_core::Printable;
use skills_core::layout::count;
use skills_runtime::Skill;

use super::permissions::{Change, Permission};
use super::reach::LostCase;
use super::skill::{Changed, Pair, tokens};
use super::{Diff, words};

/// A comment on GitHub holds 65,536 characters.
const MAX_MARKDOWN: usize = 60_000;
/// A longer value is shown by the words that changed.
const MAX_WHOLE: usize = 100;
const MAX_FILES: usize = 20;

/// A line, and those that stand under it.
type Item = (String, Vec<String>);

fn alone(line: String) -> Item {
    (line, Vec::new())
}

fn value(value: &Value) -> String {
    if value.is_null() { "(not set)".into() } else { value.to_string() }
}

fn growth(Pair { before, after }: Pair<u64>) -> String {
    match before == after {
        true => format!("{after} tokens"),
        false => format!("{before} → {after} tokens ({:+})", after as i64 - before as i64),
    }
}

fn permission(Permission { name, change }: &Permission) -> Item {
    alone(match change {
        Change::Field { key, values } => {
            format!("{name}: {key}: {} → {}", value(&values.before), value(&values.after))
        }
        Change::Script { path } => format!("{name}: new script {path}"),
        Change::Executable { path } => format!("{name}: new executable {path}"),
        Change::Command { command } => {
            format!("{name}: Claude Code runs this when it loads the skill: {command}")
        }
    })
}

fn lost_case(LostCase { skill, phrase, should_trigger, winner }: &LostCase) -> Item {
    alone(match should_trigger {
        true => {
            format!("{phrase:?} reached {skill}, and now reaches {}", winner.unwrap_or("no skill"))
        }
        false => format!("{phrase:?} should not reach {skill}, and now does"),
    })
}

/// The lines that show how the value of `key` has changed.
fn change(key: &str, before: &Value, after: &Value) -> Vec<String> {
    match (before.as_str(), after.as_str()) {
        (Some(before), Some(after)) if before.len().min(after.len()) > MAX_WHOLE => {
            vec![format!("{key}: {}", words::changes(before, after))]
        }
        _ => vec![format!("{key} was {}", value(before)), format!("{key} is  {}", value(after))],
    }
}

fn changed(Changed { name, fields, files, tokens, .. }: &Changed) -> Item {
    let fields = fields
        .iter()
        .filter(|(key, _)| *key != "summary")
        .flat_map(|(key, values)| change(key, &values.before, &values.after));
    let listed = files.iter().take(MAX_FILES).map(|file| match file.tokens {
        Pair { before: 0, after: 0 } => format!("{}: {}", file.change, file.path),
        tokens => format!("{}: {}, {}", file.change, file.path, growth(tokens)),
    });
    let more = (files.len() > MAX_FILES)
        .then(|| format!("and {} more, which --format json lists", files.len() - MAX_FILES));
    (
        format!("{name}: SKILL.md has {}", growth(*tokens)),
        fields.chain(listed).chain(more).collect(),
    )
}

type Section = (&'static str, Vec<Item>);

/// The sections that need a reviewer's attention, and the rest.
fn sections(diff: &Diff) -> [Vec<Section>; 2] {
    let Pair { before, after } = diff.routing_step;
    let step = |is_worse| {
        (before != after && diff.has_worse_step == is_worse)
            .then(|| alone(format!("the routing step goes from {before} to {after}")))
    };
    let hosts = diff.fewer_described.iter().map(|(host, Pair { before, after })| {
        alone(format!(
            "once installed, {host} describes {} of {} skills, where it described {} of {}",
            after.described, after.of, before.described, before.of
        ))
    });
    let whole = |skill: &Skill| {
        let size =
            format!("{} tokens, {}", tokens(skill.entry()), count(skill.files().len(), "file"));
        (format!("{}: {size}", skill.name()), vec![skill.description().to_owned()])
    };
    let plugins = diff.unbumped_plugins.iter().map(|plugin| {
        alone(format!("{} is still {}, so hosts will not update it", plugin.name, plugin.version))
    });
    let texts = diff.server_texts.iter().map(|(key, text)| {
        ((*key).into(), change("it", &text.before.as_str().into(), &text.after.as_str().into()))
    });
    let scripts = diff.changed.iter().flat_map(|skill| {
        let edited = skill.files.iter().filter(|file| file.is_script && file.change == "changed");
        edited.map(|file| alone(format!("{}: edited script {}", skill.name, file.path)))
    });
    let lines = diff.changed.iter().filter_map(|skill| {
        let Pair { before, after } = skill.summary?;
        Some((skill.name.into(), change("summary", &before.into(), &after.into())))
    });
    let accepted = diff
        .accepted
        .iter()
        .map(|finding| alone(format!("{}: [{}] {}", finding.path, finding.rule, finding.message)));
    let urgent = vec![
        ("What skills may do", diff.permissions.iter().map(permission).chain(scripts).collect()),
        ("Routing cases that no longer pass", diff.lost_cases.iter().map(lost_case).collect()),
        (
            "Routing cases that were not tried",
            diff.skipped_files.iter().cloned().map(alone).collect(),
        ),
        ("The model is told less", step(true).into_iter().chain(hosts).collect()),
        ("Findings newly accepted", accepted.collect()),
        (
            "Skills that left every group",
            diff.ungrouped.iter().map(|skill| alone(skill.name().into())).collect(),
        ),
        ("Plugins that changed without a new version", plugins.collect()),
    ];
    let others = vec![
        ("The model is told more", Vec::from_iter(step(false))),
        ("Routing lines", lines.collect()),
        ("Added", diff.added.iter().map(whole).collect()),
        ("Removed", diff.removed.iter().map(whole).collect()),
        (
            "Renamed",
            diff.renamed
                .iter()
                .map(|names| alone(format!("{} → {}", names.before, names.after)))
                .collect(),
        ),
        ("Changed", diff.changed.iter().map(changed).collect()),
        ("What the server says of itself", texts.collect()),
    ];
    [urgent, others]
        .map(|sections| sections.into_iter().filter(|(_, items)| !items.is_empty()).collect())
}

fn verdict(urgent: &[Section]) -> String {
    let titles = Vec::from_iter(
        urgent.iter().map(|(title, items)| format!("{} ({})", title.to_lowercase(), items.len())),
    );
    if titles.is_empty() {
        "Nothing needs attention.".into()
    } else {
        format!("Needs attention: {}.", titles.join(", "))
    }
}

fn summary(diff: &Diff, revision: &str, is_empty: bool) -> String {
    if is_empty {
        return format!("No skill has changed since {revision}.");
    }
    let [added, removed, renamed, changed] =
        [diff.added.len(), diff.removed.len(), diff.renamed.len(), diff.changed.len()];
    let cases = match diff.cases {
        0 => "There are no routing cases.".into(),
        cases => format!("{} of {} lost.", diff.lost_cases.len(), count(cases, "routing case")),
    };
    format!(
        "Since {revision}: {added} added, {removed} removed, {renamed} renamed, {changed} changed. {cases} All SKILL.md files: {}.",
        growth(diff.tokens)
    )
}

pub(crate) fn text(diff: &Diff, revision: &str) -> String {
    let [urgent, others] = sections(diff);
    if urgent.is_empty() && others.is_empty() {
        return summary(diff, revision, true);
    }
    let mut text = verdict(&urgent) + "\n\n";
    for (title, items) in urgent.iter().chain(&others) {
        text += &format!("{title}:\n");
        for (line, details) in items {
            text += &format!("  {}\n", Printable(line));
            text.extend(details.iter().map(|detail| format!("    {}\n", Printable(detail))));
        }
        text += "\n";
    }
    text + &summary(diff, revision, false)
}

/// Each line is inline code, in which GitHub makes no link, mention or emoji either.
pub(crate) fn markdown(diff: &Diff, revision: &str) -> String {
    let [urgent, others] = sections(diff);
    let summary =
        crate::markdown::as_text(&summary(diff, revision, urgent.is_empty() && others.is_empty()));
    let mut text =
        format!("## What changes for the agent\n\n**{}**\n\n{summary}\n", verdict(&urgent));
    for (title, items) in &urgent {
        text += &format!("\n### {title}\n\n");
        push_items(&mut text, items);
    }
    for (title, items) in &others {
        text += &format!("\n<details><summary>{title} ({})</summary>\n\n", items.len());
        push_items(&mut text, items);
        text += "\n</details>\n";
    }
    text
}

fn push_items(text: &mut String, items: &[Item]) {
    let code = crate::markdown::as_code;
    for (index, (line, details)) in items.iter().enumerate() {
        let details =
            String::from_iter(details.iter().map(|detail| format!("  - {}\n", code(detail))));
        let item = format!("- {}\n{details}", code(line));
        if text.len() + item.len() > MAX_MARKDOWN {
            *text += &format!("- and {} more, which `--format json` lists\n", items.len() - index);
            break;
        }
        *text += &item;
    }
}
