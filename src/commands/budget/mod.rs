//! `budget`

mod hosts;

use std::cmp::Reverse;

use serde::Serialize;
use skills_core::{Budget, Size};
use skills_runtime::__private::{limit, used};
use skills_runtime::{Catalog, Skill};

use super::load;
use super::program::{Passed, Program};
use super::tree::Tree;
use crate::terminal::{self, bar};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    tree: Tree,
    /// Print {"budgets": [...], "skills": [...], "hosts": [...]}
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    budgets: Vec<Allowance>,
    skills: Vec<Spending>,
    hosts: Vec<hosts::View>,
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

pub(super) fn run(arguments: Arguments, program: &Program) -> Passed {
    let mut passed = true;
    let catalog = match arguments.tree.source(program) {
        None => arguments.tree.built_in(program),
        Some(source) => {
            let outcome = source.compile();
            passed = !outcome.has_errors();
            load::report(&source, &outcome);
            let loaded = skills_runtime::OwnedCatalog::try_from(outcome.despite_budgets());
            loaded
                .map_err(|_| {
                    crate::Error::new(crate::ErrorKind::BadTree, "the tree does not compile")
                })?
                .leak()
        }
    };
    let mut skills: Vec<_> = catalog.skills().map(|skill| spending(&catalog, skill)).collect();
    skills.sort_by_key(|skill| Reverse((skill.description, skill.summary)));
    let budgets =
        Budget::ALL.into_iter().map(|budget| allowance(&catalog, budget, &skills)).collect();
    let report = Report { budgets, skills, hosts: hosts::views(&catalog) };
    if arguments.json {
        terminal::emit_json(&report)
    } else {
        terminal::say(text(&report, &catalog))
    }
    .map(|()| passed)
}

fn spending(catalog: &Catalog, skill: Skill) -> Spending {
    let menu = skills_core::wording::Menu { searched: catalog.is_searched(), ..Default::default() };
    let (summary, line) = match skill.is_routed() {
        true => (Size::of(skill.summary()), menu.line_size(skill.name(), skill.summary())),
        false => (Size::of(""), Size::of("")),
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
        let scope = if matches!(*name, "summary" | "document") { ", the largest" } else { "" };
        let bar = limit.map_or("not set".into(), |limit| bar(*used as u64, limit as u64));
        let (limit, left) = (
            limit.map_or("-".into(), |limit| limit.to_string()),
            left.map_or("-".into(), |left| left.to_string()),
        );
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
    [terminal::table(&budgets), hosts::text(&report.hosts, catalog), terminal::table(&skills)]
        .join("\n\n")
}
