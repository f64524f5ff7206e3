//! Compiles a tree for a command that needs its catalog.

use skills_compiler::{Level, Outcome, Source};
use skills_runtime::OwnedCatalog;

use crate::terminal::count;
use crate::{Error, ErrorKind, Result, findings, terminal};

/// The catalog, with the errors or one line about the warnings on stderr.
pub(super) fn catalog(source: &Source) -> Result<OwnedCatalog> {
    let outcome = source.compile();
    report(source, &outcome);
    OwnedCatalog::try_from(outcome).map_err(|error| {
        Error::new(
            ErrorKind::BadTree,
            format!("the tree {} does not compile", source.root().display()),
        )
        .caused_by(error)
    })
}

pub(super) fn report(source: &Source, outcome: &Outcome) {
    super::project::warn_if_part(source);
    let errors: Vec<_> =
        outcome.findings().iter().filter(|finding| finding.level() == Level::Error).collect();
    findings::excerpts(errors.iter().copied()).for_each(|text| terminal::note_colored(&text));
    findings::summary(errors.iter().copied()).lines().for_each(terminal::note);
    if let warnings @ 1.. = outcome.findings().len() - errors.len() {
        terminal::note(format_args!(
            "warning: {} has {}, which `check` shows",
            source.root().display(),
            count(warnings, "warning")
        ));
    }
}
