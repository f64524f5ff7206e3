//! `eval`

use std::path::Path;

use skills_runtime::Catalog;

use crate::eval::{Cases, Judge, Miss, Report, RouteBy, Score, evaluate};
use crate::flags;
use crate::flags::values;
use crate::program::Passed;
use crate::secrets::JUDGE_KEY;
use crate::terminal::{self, bar};

#[derive(clap::Args)]
#[command(after_help = format!("The judge's API key, if it needs one, comes from {JUDGE_KEY}."))]
pub(super) struct Arguments {
    #[command(flatten)]
    pub sources: flags::Sources,
    /// Exit with 1 under this share of passed cases, such as 0.9 or 90%
    #[arg(long, value_name = "SHARE", value_parser = values::share, default_value = "0")]
    min_accuracy: f64,
    /// Exit with 1 if any skill that has cases passes under this share of them
    #[arg(long, value_name = "SHARE", value_parser = values::share, default_value = "0")]
    min_skill_accuracy: f64,
    /// Let an LLM pick, behind this OpenAI-compatible base URL, instead of the search
    #[arg(long, value_name = "URL", requires = "model")]
    judge: Option<String>,
    /// The judge's model
    #[arg(long, requires = "judge")]
    model: Option<String>,
    /// What a skill is picked from
    #[arg(long, value_enum, default_value = "served")]
    menu: RouteBy,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog, root: &Path) -> Passed {
    let judge = arguments.judge.as_ref().zip(arguments.model.as_ref());
    let judge = judge
        .map(|(url, model)| Judge::new(url, model, |text| terminal::note(text)))
        .transpose()?;
    let cases = Cases::read(catalog, root)?;
    terminal::warn(&cases.skipped);
    let report = evaluate(catalog, cases.at_least_one(root)?, judge.as_ref(), arguments.menu)?;
    if arguments.json { terminal::emit_json(&report) } else { terminal::say(text(&report)) }?;
    if judge.is_none() {
        terminal::note(
            "note: this measures a keyword search, which a model can beat by far: pass --judge to let a model pick",
        );
    }
    let passed = report.total.accuracy >= arguments.min_accuracy;
    if !passed {
        terminal::note(format_args!(
            "error: the accuracy is under --min-accuracy {}",
            arguments.min_accuracy
        ));
    }
    let floor = arguments.min_skill_accuracy;
    let under = Vec::from_iter(report.skills.iter().filter(|(_, score)| score.accuracy < floor));
    for (name, Score { passed, cases, .. }) in &under {
        terminal::note(format_args!(
            "error: {name} passes {passed} of {cases}, which is under --min-skill-accuracy {floor}"
        ));
    }
    Ok(passed && under.is_empty())
}

fn text(report: &Report) -> String {
    let row = |name: &str, Score { passed, cases, accuracy }: &Score| {
        vec![
            name.into(),
            format!("{passed}/{cases}"),
            format!("{:.1}%", accuracy * 100.0),
            bar(*passed as u64, *cases as u64),
        ]
    };
    let rows: Vec<_> = report
        .skills
        .iter()
        .map(|(name, score)| row(name, score))
        .chain([row("(all)", &report.total)])
        .collect();
    let contested = report.contested.iter().map(|(phrase, skills)| {
        format!("{phrase:?}: {}", Vec::from_iter(skills.iter().copied()).join(", "))
    });
    let sections = [
        ("Misses", report.misses.iter().map(miss).collect::<Vec<_>>()),
        ("Claimed by several skills", contested.collect()),
        ("Without cases", report.without_cases.chunks(6).map(|names| names.join(", ")).collect()),
    ];
    let filled = sections.iter().filter(|(_, lines)| !lines.is_empty());
    filled.fold(terminal::table(&rows), |text, (title, lines)| {
        format!("{text}\n\n{title}:\n  {}", lines.join("\n  "))
    })
}

fn miss(Miss { skill, phrase, should_trigger, winner, unusable }: &Miss) -> String {
    let outcome = unusable.as_ref().map_or_else(
        || format!("{} won", winner.unwrap_or("no skill")),
        |why| format!("unusable reply, {why}"),
    );
    format!("{skill} should{} get {phrase:?}: {outcome}", if *should_trigger { "" } else { " not" })
}
