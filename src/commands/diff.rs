//! `diff`

use skills_runtime::OwnedCatalog;

use crate::diff::{Diff, Past, report};
use crate::eval::Cases;
use crate::program::Passed;
use crate::project::{Loaded, Request, Tree};
use crate::{Error, ErrorKind, Result, findings, flags, terminal};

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

/// `request` gave `tree`, which `load` compiles.
pub(super) fn run(
    arguments: &Arguments,
    request: &Request,
    tree: &Tree,
    load: impl FnOnce() -> Result<Loaded>,
) -> Passed {
    let revision = &arguments.revision;
    // Git and the compiler each wait for the disk, so the two sides overlap well.
    let (past, after) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        let past = thread.spawn_scoped(scope, || Past::compile(request, tree, revision));
        let after = load();
        (past.ok().and_then(|past| past.join().ok()), after)
    });
    let past = past.ok_or_else(|| Error::new(ErrorKind::Io, "cannot start a thread"))??;
    let (after, before) = (after?, loaded(past, revision)?);
    let cases = Cases::read(&after.catalog, tree.source.root())?;
    terminal::warn(&cases.skipped);
    let diff = Diff::between(before.as_ref(), &after, cases);
    match arguments.format {
        Format::Text => terminal::say(report::text(&diff, revision)),
        Format::Markdown => terminal::emit(&report::markdown(&diff, revision)),
        Format::Json => terminal::emit_json(&diff),
    }?;
    let is_denied = arguments.deny_regressions && diff.has_regressions();
    if is_denied {
        terminal::note(
            "error: a routing case is lost or the routing step is worse, which --deny-regressions refuses",
        );
    }
    Ok(!is_denied)
}

fn loaded(past: Past, revision: &str) -> Result<Option<Loaded>> {
    let Some((source, outcome)) = past.compiled else {
        terminal::note(format_args!(
            "note: this folder had no skills at {revision}, so every skill is new"
        ));
        return Ok(None);
    };
    if past.has_borrowed_settings {
        terminal::note(format_args!(
            "note: {revision} has no settings and does not compile without, so it is given today's"
        ));
    }
    if outcome.has_errors() {
        let copy = format!("{}/", past.revision.copy.display());
        terminal::note_colored(
            &findings::brief(&source, &outcome)
                .replace(&copy, &format!("{:.12}:", past.revision.commit)),
        );
    }
    let plugins = outcome.plugins().to_vec();
    let catalog = OwnedCatalog::try_from(outcome).map_err(|_| {
        let help = "compare with a revision at which `check` finds no error";
        Error::new(
            ErrorKind::BadTree,
            format!(
                "the tree did not compile at {revision} ({:.12}): {help}",
                past.revision.commit
            ),
        )
    })?;
    Ok(Some(Loaded { catalog: catalog.leak(), tree: None, plugins }))
}
