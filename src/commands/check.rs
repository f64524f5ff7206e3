//! `check`

use std::path::PathBuf;

use skills_compiler::{FixedFile, Outcome, Source};
use skills_core::description::Routing;

use crate::check::{baseline, fix, formats};
use crate::flags;
use crate::program::{Passed, Program};
use crate::project::{Request, Tree};
use crate::terminal::{self, count};
use crate::{Result, findings, routing};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").multiple(true))]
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
    /// First fix each finding that has one right answer
    #[arg(long, group = "fixing")]
    fix: bool,
    /// Print what --fix would change and nothing else, write nothing, and exit with 1 if there is any
    #[arg(long, group = "fixing", conflicts_with_all = ["write_baseline", "format"])]
    diff: bool,
    /// With --fix or --diff, also apply fixes that are guesses or that change what hosts do
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Also show the findings that the baseline holds
    #[arg(long, conflicts_with = "diff")]
    show_known: bool,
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
    if (arguments.fix && !arguments.diff) || arguments.write_baseline {
        tree.refuse_pack()?;
    }
    let mut has_written_all = true;
    if arguments.fix || arguments.diff {
        let fixed = if arguments.unsafe_fixes {
            source.fixed_files_with_unsafe()
        } else {
            source.fixed_files()
        };
        if arguments.diff {
            return show_diff(&fixed, tree);
        }
        let mut written = Vec::new();
        for file in fixed {
            match fix::write(&file) {
                Ok(()) => written.push(file),
                Err(error) => {
                    terminal::note(format_args!("error: {error}"));
                    has_written_all = false;
                }
            }
        }
        terminal::note(format_args!("fixed {}", tally(&written)));
    }
    if arguments.write_baseline {
        write_baseline(source)?;
    }
    let outcome = source.compile();
    show(arguments, &outcome, tree)?;
    Ok(has_written_all
        && !outcome.has_errors()
        && (outcome.findings().is_empty() || !arguments.deny_warnings))
}

fn tally(fixed: &[FixedFile]) -> String {
    let findings = count(fixed.iter().map(FixedFile::fixes).sum(), "finding");
    format!("{findings} in {}", count(fixed.len(), "file"))
}

fn show_diff(fixed: &[FixedFile], tree: &Tree) -> Passed {
    // No fixes must mean a tree that needs none, and not one that could not be read.
    if fixed.is_empty()
        && let Some(why) = tree.source.why_unreadable()
    {
        terminal::note_colored(&(why.colored() + "\n"));
        return Ok(false);
    }
    let patch = |file: &FixedFile| fix::diff(file, &tree.in_repository(file.path_in_tree()));
    terminal::emit(&fixed.iter().map(patch).collect::<String>())?;
    terminal::note(format_args!("--fix would fix {}", tally(fixed)));
    Ok(fixed.is_empty())
}

fn show(arguments: &Arguments, outcome: &Outcome, tree: &Tree) -> Result<()> {
    let new = outcome.findings();
    let tally = findings::tally(&tree.source, outcome);
    let known = if arguments.show_known { outcome.known_findings() } else { &[] };
    let all = Vec::from_iter(
        known
            .iter()
            .map(|finding| (finding, true))
            .chain(new.iter().map(|finding| (finding, false))),
    );
    match arguments.format {
        Format::Json => terminal::emit_json(&formats::json(&all)),
        Format::Sarif => terminal::emit_json(&formats::sarif(&all, tree)),
        Format::Text => {
            if !known.is_empty() {
                terminal::say("Known, in the baseline:\n")?;
                for finding in known.iter() {
                    terminal::say_colored(&(finding.colored() + "\n"))?;
                }
                terminal::say(if new.is_empty() {
                    "No other findings.\n\n"
                } else {
                    "Not in the baseline:\n\n"
                })?;
            }
            for text in findings::excerpts(new) {
                terminal::say_colored(&text)?;
            }
            let standing = (!outcome.has_errors()).then(|| outcome.routing());
            let standing = standing.filter(|standing| standing.routing == Routing::Auto);
            let step = standing.map_or(String::new(), |standing| routing::text(&standing) + "\n");
            terminal::say(findings::summary(new) + &step + &tally)
        }
        Format::Github => {
            for shown in all.iter() {
                terminal::say(formats::annotation(shown, tree))?;
            }
            terminal::note(tally);
            Ok(())
        }
    }
}

fn write_baseline(source: &Source) -> Result<()> {
    let file = source.baseline_path();
    let text = baseline::of(source)?;
    skills_disk::replace_file(&file, text.as_bytes())?;
    terminal::note(format_args!("wrote {}", file.display()));
    Ok(())
}
