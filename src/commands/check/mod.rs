//! `check`

mod fix;
mod formats;

use std::path::PathBuf;

use skills_compiler::{Mended, Source};
use skills_core::description::Routing;

use crate::flags;
use crate::program::{Passed, Program};
use crate::project::{Request, Tree};
use crate::terminal::{self, count};
use crate::{Result, findings, routing};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The tree, or a project that has one: the same as --dir
    #[arg(conflicts_with = "dir")]
    path: Option<PathBuf>,
    #[command(flatten)]
    sources: flags::Sources,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// First mend each finding that has one right answer
    #[arg(long)]
    fix: bool,
    /// Print what --fix would change and nothing else, write nothing, and exit with 1 if there is any
    #[arg(long, conflicts_with_all = ["write_baseline", "format"])]
    diff: bool,
    /// Record the findings in skills.baseline, so that only new ones are reported from now on
    #[arg(long)]
    write_baseline: bool,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    /// Excerpts, in colour on a terminal
    Text,
    /// {"findings": [...]}
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Arguments {
    pub fn request(&self, program: &Program) -> Request {
        let request = self.sources.request(program);
        Request { dir: self.path.clone().or(request.dir), ..request }
    }
}

pub(super) fn run(arguments: &Arguments, tree: &Tree) -> Passed {
    let source = &tree.source;
    if arguments.fix || arguments.diff {
        let mended = source.mend();
        let tally = format!(
            "{} in {}",
            count(mended.iter().map(Mended::fixes).sum(), "finding"),
            count(mended.len(), "file")
        );
        if arguments.diff {
            terminal::emit(&mended.iter().map(fix::diff).collect::<String>())?;
            terminal::note(format_args!("--fix would mend {tally}"));
            return Ok(mended.is_empty());
        }
        mended.iter().try_for_each(fix::write)?;
        terminal::note(format_args!("mended {tally}"));
    }
    if arguments.write_baseline {
        write_baseline(source)?;
    }

    let outcome = source.compile();
    let (all, tally) = (outcome.findings(), findings::tally(source, &outcome));
    match arguments.format {
        Format::Json => terminal::emit_json(&formats::json(all))?,
        Format::Sarif => terminal::emit_json(&formats::sarif(all))?,
        Format::Text => {
            findings::excerpts(all).try_for_each(|text| terminal::say_colored(&text))?;
            let standing = Some(outcome.routing())
                .filter(|standing| standing.routing == Routing::Auto && !outcome.has_errors());
            let step = standing.map_or(String::new(), |standing| routing::text(&standing) + "\n");
            terminal::say(findings::summary(all) + &step + &tally)?;
        }
        Format::Github => {
            all.iter().try_for_each(|finding| terminal::say(formats::annotation(finding)?))?;
            terminal::note(tally);
        }
    }
    Ok(!outcome.has_errors() && (all.is_empty() || !arguments.deny_warnings))
}

fn write_baseline(source: &Source) -> Result<()> {
    let file = source.baseline_path();
    let text = crate::baseline::of(source)?;
    skills_disk::replace_file(&file, text.as_bytes())?;
    terminal::note(format_args!("wrote {}", file.display()));
    Ok(())
}
