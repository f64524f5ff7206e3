//! `activity`

use std::path::PathBuf;

use skills_runtime::Catalog;

use crate::activity::{Report, Tally};
use crate::flags;
use crate::program::Passed;
use crate::terminal::{self, bar, count};

const ROWS: usize = 20;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The activity log that `serve` wrote
    file: PathBuf,
    #[command(flatten)]
    pub tree: flags::Tree,
    /// Print every count, as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    let report = Report::read(&arguments.file, catalog)?;
    terminal::warn(report.warnings());
    if arguments.json { terminal::emit_json(&report) } else { terminal::say(text(&report)) }
        .map(|()| true)
}

fn text(report: &Report) -> String {
    let total = |tally: &Tally| tally.counts.values().sum::<u64>();
    let unread = Vec::from_iter(report.unread.chunks(6).map(|names| names.join(", ")));
    let sections = [
        ("Most read", table(&report.reads)),
        ("Never read", unread.join("\n")),
        ("Given up between pages", table(&report.abandoned)),
        ("Asked for what is not there", table(&report.misses)),
        ("Searched for, and in no skill", table(&report.unmatched_words)),
    ];
    let reads = count(total(&report.reads) as usize, "read");
    let totals = format!("{reads}, {} missed, {} searched", total(&report.misses), report.searches);
    let filled = sections.iter().filter(|(_, rows)| !rows.is_empty());
    filled.fold(totals, |text, (title, rows)| {
        format!("{text}\n\n{title}:\n  {}", rows.replace('\n', "\n  "))
    })
}

fn table(tally: &Tally) -> String {
    let all = tally.most_first();
    let row = |(name, times): &(&str, u64)| {
        vec![(*name).into(), times.to_string(), bar(*times, all[0].1)]
    };
    let text = terminal::table(&Vec::from_iter(all.iter().take(ROWS).map(row)));
    if all.len() > ROWS {
        format!("{text}\nand {} more, which --json lists", all.len() - ROWS)
    } else {
        text
    }
}
