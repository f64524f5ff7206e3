//! `usage`

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::ledger::{self, Total, Totals};
use crate::program::Passed;
use crate::terminal::{self, bar};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The ledger [default: token_usage.jsonl in the user's data folder]
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Passed {
    let path = ledger::path(arguments.ledger.as_deref())
        .map_err(|error| error.advise(crate::ErrorKind::NoHome, "--ledger names one"))?;
    // Before the first run there is no default ledger, but a named one that is missing is a mistake.
    let totals = if arguments.ledger.is_none() && !path.exists() {
        Totals::default()
    } else {
        Totals::read(&path)?
    };
    terminal::warn(totals.skipped.warning());
    if arguments.json { terminal::emit_json(&totals) } else { terminal::say(text(&totals)) }
        .map(|()| true)
}

fn text(totals: &Totals) -> String {
    let Total { tokens, runs, failed, .. } = totals.total;
    let mut text =
        format!("{tokens} tokens in {}, {failed} failed", terminal::count(runs as usize, "run"));
    if runs > 0 {
        for (title, groups, by_size) in [
            ("skill", &totals.by_skill, true),
            ("model", &totals.by_model, true),
            ("day (UTC)", &totals.by_day, false),
        ] {
            text = format!("{text}\n\n{}", section(title, groups, by_size));
        }
    }
    if !totals.not_reporting.is_empty() {
        text = format!("{text}\n\nNot reporting their usage: {}", totals.not_reporting.join(", "));
    }
    text
}

fn section(title: &str, groups: &BTreeMap<String, Total>, by_size: bool) -> String {
    let most = groups.values().map(|total| total.tokens).max().unwrap_or(0);
    let mut groups: Vec<_> = groups.iter().collect();
    if by_size {
        groups.sort_by_key(|(_, total)| Reverse(total.tokens));
    }
    let rows = groups.into_iter().map(|(name, total)| {
        vec![
            name.clone(),
            total.runs.to_string(),
            total.tokens.to_string(),
            bar(total.tokens, most),
        ]
    });
    terminal::table(
        &[[title, "runs", "tokens", ""].map(String::from).to_vec()]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>(),
    )
}
