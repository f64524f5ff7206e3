//! Says which routing step a tree is on, and what would reach a better one.

use serde_json::{Value, json};
use skills_compiler::__private::{Forecast, Installed, forecast};
use skills_core::Size;
use skills_core::description::{Routing, RoutingStatus};
use skills_core::hosts::{LONGEST_TOOL_DESCRIPTION, Listing};
use skills_core::routing::Step;
use skills_runtime::Catalog;

pub(crate) fn holds(step: Step) -> &'static str {
    match step {
        Step::Lines => "a line for each skill",
        Step::Names => "every name",
        Step::Families => "every name or its family",
        Step::Count => "the number of skills and the largest families",
        Step::Search => "no skill's name",
    }
}

/// What a host that lists installed skills by this rule tells its model of them.
pub(crate) fn installed(catalog: &Catalog, listing: Listing) -> Forecast {
    let routed = catalog.skills().filter(|skill| skill.is_routed());
    let skills = Vec::from_iter(routed.map(|skill| Installed {
        name: skill.name(),
        description: skill.description(),
        when_to_use: skills_runtime::__private::when_to_use(skill),
    }));
    forecast(listing, &skills)
}

/// The budgets that are below what a step `needs`, as settings.
fn raises(needs: Size, limits: Size) -> Vec<String> {
    let budgets = [
        ("description", needs.units, limits.units),
        ("description_bytes", needs.bytes, limits.bytes),
        ("surface", needs.json_bytes, limits.json_bytes),
    ];
    let low = budgets.into_iter().filter(|(_, needed, limit)| needed > limit);
    low.map(|(key, needed, _)| format!("`budgets.{key} = {needed}`")).collect()
}

pub(crate) fn text(status: &RoutingStatus) -> String {
    let RoutingStatus { step, limits, .. } = *status;
    let mut text =
        format!("routing step: {} (the tool description has {})", step.id(), holds(step));
    if status.routing != Routing::Auto {
        let advice = "\n  to say as much of each skill as fits, set `routing = \"auto\"`";
        return text + if step == Step::Search { advice } else { "" };
    }
    for (better, needs) in status.better.iter().rev() {
        let goal = if *better == step { "smaller families" } else { holds(*better) };
        let budgets = raises(*needs, limits);
        if !budgets.is_empty() {
            text += &format!("\n  for {goal}, set {}", budgets.join(" and "));
        }
    }
    if status.better.iter().any(|(_, needs)| needs.units > LONGEST_TOOL_DESCRIPTION) {
        text += &format!(
            "\n  Claude Code cuts a description at {LONGEST_TOOL_DESCRIPTION}; `skillbake index AGENTS.md` has more room"
        );
    }
    text
}

pub(crate) fn json(status: &RoutingStatus) -> Value {
    let better = status.better.iter().map(|(step, needs)| {
        json!({
            "step": step.id(),
            "description": needs.units,
            "description_bytes": needs.bytes,
            "surface": needs.json_bytes,
        })
    });
    json!({"step": status.step.id(), "better": Vec::from_iter(better)})
}
