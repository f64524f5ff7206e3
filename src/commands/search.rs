//! `search`

use clap::builder::RangedU64ValueParser;
use serde_json::json;
use skills_core::wording::DEFAULT_SEARCH_LIMIT;
use skills_runtime::{Catalog, Hit};

use crate::flags;
use crate::program::Passed;
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A few words about the task; "" lists every skill
    #[arg(required = true)]
    query: Vec<String>,
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    pub groups: flags::Groups,
    /// How many skills to show [default: 10]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    limit: Option<usize>,
    /// How many results to skip
    #[arg(long, default_value_t = 0)]
    offset: usize,
    /// Print an array of {name, summary, score}, best first
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    let query = arguments.query.join(" ");
    let limit = arguments.limit.unwrap_or(DEFAULT_SEARCH_LIMIT);
    if arguments.json {
        let score = |hit: &Hit| (f64::from(hit.score()) * 1e4).round() / 1e4;
        let entry = |hit: &Hit| json!({"name": hit.skill().name(), "summary": hit.skill().summary(), "score": score(hit)});
        terminal::emit_json(
            &catalog
                .search(&query)
                .iter()
                .skip(arguments.offset)
                .take(limit)
                .map(entry)
                .collect::<Vec<_>>(),
        )?;
    } else {
        terminal::say(skills_runtime::tools::Tools::new(catalog).search(
            &query,
            arguments.offset,
            limit,
        ))?;
    }
    Ok(true)
}
