//! `diff`

use crate::diff::{Diff, report};
use crate::eval::Cases;
use crate::past::{Comparison, Past, Revision, Since};
use crate::program::Passed;
use crate::project::{Loaded, Tree};
use crate::{Result, findings, flags, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The git revision to compare the working tree with, such as origin/main
    #[arg(value_name = "REF")]
    revision: String,
    #[command(flatten)]
    pub sources: flags::Sources,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Exit with 1 if a routing case is lost or the routing step is worse
    #[arg(long)]
    deny_regressions: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

pub(super) fn run(arguments: &Arguments, tree: &Tree) -> Passed {
    let revision = &arguments.revision;
    let comparison = Comparison::new(&tree.source, revision)?;
    terminal::note_colored(&findings::brief(&tree.source, &comparison.now));
    let after = Loaded::new(tree.clone(), &comparison.now)?;
    let before = loaded(comparison.then.as_ref(), tree, revision)?;
    for note in
        comparison.revision.notes().iter().chain(&not_compared(&after, &comparison.revision))
    {
        terminal::note(format_args!("note: {note}"));
    }
    let cases = Cases::read(&after.catalog, tree.source.root())?;
    terminal::warn(&cases.skipped);
    let diff = Diff::between(before.as_ref(), &after, cases).accepting(&Since::of(&comparison));
    match arguments.format {
        Format::Text => terminal::say(report::text(&diff, revision)),
        Format::Markdown => terminal::emit(&report::markdown(&diff, revision)),
        Format::Json => terminal::emit_json(&diff),
    }?;
    let is_denied = arguments.deny_regressions
        && diff.has_regressions()
        && !comparison.then.as_ref().is_some_and(|past| past.outcome.has_errors());
    if is_denied {
        terminal::note(
            "error: a routing case is lost or the routing step is worse, which --deny-regressions refuses",
        );
    }
    Ok(!is_denied)
}

fn loaded(past: Option<&Past>, tree: &Tree, revision: &str) -> Result<Option<Loaded>> {
    let Some(past @ Past { source, outcome, has_borrowed_settings }) = past else {
        terminal::note(format_args!(
            "note: this folder had no skills at {revision}, so every skill is new"
        ));
        return Ok(None);
    };
    if *has_borrowed_settings {
        terminal::note(format_args!(
            "note: {revision} has no settings and does not compile without, so it is given today's"
        ));
    }
    if !outcome.has_errors() {
        return Loaded::new(Tree { source: source.clone(), ..tree.clone() }, outcome).map(Some);
    }
    terminal::note(format_args!(
        "note: the tree did not compile at {revision}, so nothing counts as a regression, and a skill that could not be read then is listed as added"
    ));
    past.repaired(&tree.source)
        .map(|(source, outcome)| Loaded::new(Tree { source, ..tree.clone() }, &outcome))
        .transpose()
}

/// Names the files that ship though git ignores them.
fn not_compared(skills: &Loaded, revision: &Revision) -> Option<String> {
    const MAX_NAMED: usize = 10;
    let root = skills.root()?.canonicalize().ok()?;
    let files = skills.catalog.skills().flat_map(|skill| skill.files());
    let ignored =
        files.filter(|file| revision.ignores(&root.join(file.skill().folder()).join(file.path())));
    let paths = Vec::from_iter(ignored.map(|file| file.to_string()));
    let more = if paths.len() > MAX_NAMED {
        format!(" and {} more", paths.len() - MAX_NAMED)
    } else {
        String::new()
    };
    let named = paths[..paths.len().min(MAX_NAMED)].join(", ");
    (!paths.is_empty()).then(|| {
        format!("git ignores these files, so they ship but are not compared: {named}{more}")
    })
}
