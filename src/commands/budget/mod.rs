//! `budget`

mod hosts;
mod installed;

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use skills_core::routing::Mention;
use skills_core::{Budget, Size};
use skills_runtime::__private::{footer_limit, limit, mentions, routing_status, used};
use skills_runtime::{Catalog, Skill};

use crate::flags;
use crate::program::{Passed, Program};
use crate::project::{Need, Tree};
use crate::terminal::{self, bar};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    groups: flags::Groups,
    /// Print {"budgets": [...], "skills": [...], "hosts": [...], "routing": {...}}
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    budgets: Vec<Allowance>,
    skills: Vec<Spending>,
    hosts: Vec<hosts::View>,
    routing: serde_json::Value,
}

#[derive(Serialize)]
struct Allowance {
    name: &'static str,
    unit: &'static str,
    /// Of a budget that each skill has to itself, the most that one spends.
    used: usize,
    limit: Option<usize>,
    left: Option<i64>,
}

/// What one skill spends of the budget of each name.
#[derive(Serialize)]
struct Spending {
    name: &'static str,
    description: usize,
    surface: usize,
    summary: usize,
    document: usize,
}

pub(super) fn run(arguments: &Arguments, program: &Program, tree: Option<Tree>) -> Passed {
    let mut passed = true;
    let catalog = match tree {
        None => program.embedded,
        Some(Tree { source, .. }) => {
            let outcome = source.compile();
            passed = !outcome.has_errors();
            terminal::note_colored(&crate::findings::brief(&source, &outcome));
            crate::project::refuse_doubts(
                outcome.doubts(),
                Need::for_groups(arguments.groups.are_given()),
            )?;
            let loaded = skills_runtime::OwnedCatalog::try_from(outcome.despite_budgets());
            loaded
                .map_err(|_| {
                    crate::Error::new(crate::ErrorKind::BadTree, "the tree does not compile")
                })?
                .leak()
        }
    };
    let catalog = arguments.groups.narrow(&catalog)?;
    let mentions = HashMap::from_iter(mentions(&catalog));
    let mut skills =
        Vec::from_iter(catalog.skills().map(|skill| spending(&catalog, skill, &mentions)));
    skills.sort_by_key(|skill| Reverse((skill.description, skill.summary)));
    let budgets = Budget::ALL.into_iter().map(|budget| allowance(&catalog, budget, &skills));
    let budgets = budgets.chain(footer(&catalog)).collect();
    let routing = crate::routing::json(&routing_status(&catalog));
    let report = Report { budgets, skills, hosts: hosts::views(&catalog), routing };
    if arguments.json {
        terminal::emit_json(&report)
    } else {
        terminal::say(text(&report, &catalog))
    }
    .map(|()| passed)
}

fn spending(catalog: &Catalog, skill: Skill, mentions: &HashMap<&str, Mention>) -> Spending {
    let summary = Size::of(if skill.is_routed() { skill.summary() } else { "" });
    let line = match mentions.get(skill.name()) {
        Some(Mention::Line(size)) => *size,
        Some(Mention::Name) => Size::of(skill.name()),
        _ => Size::of(""),
    };
    let document =
        catalog.read(skill.name()).map_or(0, |answer| Size::of(&answer.to_string()).units);
    Spending {
        name: skill.name(),
        description: line.units,
        surface: line.json_bytes,
        summary: summary.units,
        document,
    }
}

fn footer(catalog: &Catalog) -> Option<Allowance> {
    let limit = footer_limit(catalog)?;
    let units = |skill: Skill| {
        let answer = catalog.read(skill.name()).ok()?.to_string();
        let (_, rest) = answer.split_once(skills_core::wording::BREAK)?;
        Some(Size::of(rest.get(skill.entry().bytes().len()..)?).units)
    };
    let used = catalog.skills().filter_map(units).max().unwrap_or(0);
    let unit = Budget::Document.unit();
    let left = Some(limit as i64 - used as i64);
    Some(Allowance { name: "footer", unit, used, limit: Some(limit), left })
}

fn allowance(catalog: &Catalog, budget: Budget, skills: &[Spending]) -> Allowance {
    let of_skill =
        |skill: &Spending| if budget == Budget::Summary { skill.summary } else { skill.document };
    let used = used(catalog, budget).or_else(|| skills.iter().map(of_skill).max()).unwrap_or(0);
    let limit = Some(limit(catalog, budget)).filter(|limit| *limit != Budget::UNLIMITED);
    Allowance {
        name: budget.key(),
        unit: budget.unit(),
        used,
        limit,
        left: limit.map(|limit| limit as i64 - used as i64),
    }
}

fn text(report: &Report, catalog: &Catalog) -> String {
    let heading = |cells: &[&str]| cells.iter().map(|cell| cell.to_string()).collect::<Vec<_>>();
    let mut budgets = vec![heading(&["budget", "used", "limit", "left", "", "counted in"])];
    for Allowance { name, unit, used, limit, left } in &report.budgets {
        let scope =
            if matches!(*name, "summary" | "document" | "footer") { ", the largest" } else { "" };
        let bar = limit.map_or("not set".into(), |limit| bar(*used as u64, limit as u64));
        let limit = limit.map_or("-".into(), |limit| limit.to_string());
        let left = left.map_or("-".into(), |left| left.to_string());
        budgets.push(vec![
            name.to_string(),
            used.to_string(),
            limit,
            left,
            bar,
            format!("{unit}{scope}"),
        ]);
    }
    let mut skills = vec![heading(&["skill", "description", "summary", "", "document", ""])];
    for skill in &report.skills {
        let against = |used: usize, budget| {
            [used.to_string(), bar(used as u64, limit(catalog, budget) as u64)]
        };
        let cells = [
            [skill.name.into(), skill.description.to_string()],
            against(skill.summary, Budget::Summary),
            against(skill.document, Budget::Document),
        ];
        skills.push(cells.concat());
    }
    [
        terminal::table(&budgets),
        crate::routing::text(&routing_status(catalog)),
        hosts::text(&report.hosts, catalog),
        terminal::table(&skills),
    ]
    .join("\n\n")
}
