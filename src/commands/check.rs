//! `check`

use std::path::PathBuf;

use skills_compiler::{Finding, FixedFile, Level, Outcome, Rule, Source};
use skills_core::description::Routing;
use skills_runtime::Watched;

use crate::check::selection::Selection;
use crate::check::{baseline, fix, formats};
use crate::past::{Comparison, Since};
use crate::program::Passed;
use crate::project::Tree;
use crate::terminal::{self, count};
use crate::{Context, Result, findings, flags, routing};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").multiple(true))]
pub(super) struct Arguments {
    /// Skills or files to report on; or a tree, or a project that has one, as for --dir
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub sources: flags::Sources,
    /// Report only what has come since this git revision, such as HEAD
    #[arg(long, value_name = "REF", conflicts_with = "write_baseline")]
    since: Option<String>,
    /// Check again at each edit
    #[arg(long, conflicts_with_all = ["fixing", "write_baseline"])]
    watch: bool,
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
    /// With --write-baseline, accept only the findings of this rule; repeatable
    #[arg(long = "rule", value_name = "RULE", requires = "write_baseline", value_parser = rule)]
    rules: Vec<Rule>,
}

fn rule(id: &str) -> Result<Rule, String> {
    let ids = Rule::ALL.iter().map(|rule| rule.id());
    Rule::from_id(id)
        .ok_or_else(|| skills_core::near::did_you_mean(id, ids, "docs/rules.md lists the rules"))
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    /// Excerpts, in colour on a terminal
    Text,
    /// One line a finding, for editors
    Concise,
    /// {"findings": [...]}
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

pub(super) fn run(arguments: &Arguments, tree: &Tree, selection: &Selection) -> Passed {
    let source = &tree.source;
    if (arguments.fix && !arguments.diff) || arguments.write_baseline {
        tree.refuse_pack()?;
    }
    let mut has_written_all = true;
    if arguments.fix || arguments.diff {
        let mut fixed = match &arguments.since {
            _ if !arguments.unsafe_fixes => source.fixed_files(),
            Some(revision) => {
                source.fixed_files_after(&Since::of(&Comparison::new(source, revision)?).new)
            }
            None => source.fixed_files_with_unsafe(),
        };
        fixed.retain(|file| {
            selection.has_path(file.path_in_tree()) || file.path() == source.baseline_path()
        });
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
        write_baseline(source, selection, &arguments.rules)?;
    }
    if arguments.watch {
        return watch(arguments, tree, selection);
    }
    Ok(check(arguments, tree, selection)? && has_written_all)
}

fn watch(arguments: &Arguments, tree: &Tree, selection: &Selection) -> Passed {
    let (changed, changes) = std::sync::mpsc::sync_channel(1);
    // Its own compilation is for serving, and skips a warning. If the channel is full, a check is due anyway.
    let _watched = Watched::start(tree.source.clone(), move |_| _ = changed.try_send(()))
        .on("watch", tree.source.root())?;
    for () in changes {
        terminal::note("checking...");
        check(arguments, tree, selection)?;
    }
    Ok(true)
}

/// What one check has to say.
struct Report {
    outcome: Outcome,
    /// Without `--since`, every finding is new.
    found: Since,
    known: Vec<Finding>,
}

fn check(arguments: &Arguments, tree: &Tree, selection: &Selection) -> Passed {
    let source = &tree.source;
    let (mut found, outcome) = match &arguments.since {
        Some(revision) => {
            let comparison = Comparison::new(source, revision)?;
            for note in comparison.revision.notes() {
                terminal::note(format_args!("note: {note}"));
            }
            if comparison.then.is_none() {
                terminal::note(format_args!(
                    "note: this folder had no skills at {revision}, so every finding is new"
                ));
            }
            (Since::of(&comparison), comparison.now)
        }
        None => {
            let outcome = source.compile();
            (Since { new: outcome.findings().to_vec(), ..Since::default() }, outcome)
        }
    };
    found.new.retain(|finding| selection.shows(finding, source));
    found.notes.retain(|(finding, _)| selection.has(finding));
    found.older.retain(|finding| selection.has(finding));
    let known =
        outcome.known_findings().iter().filter(|finding| selection.has(finding)).cloned().collect();
    let fails =
        found.new.iter().any(|finding| arguments.deny_warnings || finding.level() == Level::Error);
    show(arguments, &Report { outcome, found, known }, tree)?;
    Ok(!fails)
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

fn show(
    arguments: &Arguments,
    Report { outcome, found, known }: &Report,
    tree: &Tree,
) -> Result<()> {
    let Since { new, notes, older } = found;
    let mut tally = findings::tally(&tree.source, outcome, new, known.len());
    if let Some(revision) = &arguments.since {
        tally += &format!(
            "; new since {}, beside {} and {}",
            skills_core::Printable(revision),
            count(notes.len(), "note"),
            count(older.len(), "older finding")
        );
    }
    let known = if arguments.show_known { &known[..] } else { &[] };
    let noted = notes
        .iter()
        .map(|(finding, note)| format!("{} ({})", formats::concise(finding, "note"), note.why()));
    let all = Vec::from_iter(
        known
            .iter()
            .map(|finding| (finding, true))
            .chain(new.iter().map(|finding| (finding, false))),
    );
    match arguments.format {
        Format::Json => {
            terminal::emit_json(&formats::json(&all, arguments.since.as_ref().map(|_| &notes[..])))
        }
        Format::Concise => {
            let lines = all.iter().map(|(finding, is_known)| {
                formats::concise(finding, if *is_known { "note" } else { finding.level().as_str() })
            });
            for line in lines.chain(noted) {
                terminal::say(line)?;
            }
            terminal::note(tally);
            Ok(())
        }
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
            for line in noted {
                terminal::say(line)?;
            }
            let standing = (!outcome.has_errors()).then(|| outcome.routing());
            let standing = standing.filter(|standing| standing.routing == Routing::Auto);
            let step = standing.map_or(String::new(), |standing| routing::text(&standing) + "\n");
            terminal::say(findings::summary(new) + &step + &tally)
        }
        Format::Github => {
            for shown in all.iter().copied().chain(notes.iter().map(|(finding, _)| (finding, true)))
            {
                terminal::say(formats::annotation(&shown, tree))?;
            }
            terminal::note(tally);
            Ok(())
        }
    }
}

fn write_baseline(source: &Source, selection: &Selection, rules: &[Rule]) -> Result<()> {
    let file = source.baseline_path();
    let old = source.vfs().text(&file).unwrap_or_default();
    let text = if selection.is_whole() && rules.is_empty() {
        baseline::of(source)?
    } else {
        baseline::with(source, &old, &|finding| {
            selection.has(finding) && (rules.is_empty() || rules.contains(&finding.rule()))
        })?
    };
    skills_disk::replace_file(&file, baseline::with_comments(&old, &text).as_bytes())?;
    terminal::note(format_args!("wrote {}", file.display()));
    Ok(())
}
