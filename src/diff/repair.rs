//! As much as can be served of a revision that does not compile.

use std::sync::Arc;

use skills_compiler::__private::Entry;
use skills_compiler::{Outcome, Source};

use crate::past::{Past, pairs};

impl Past {
    /// The tree with its findings accepted, and without the skills whose faults no baseline can hold.
    pub fn repaired(&self, today: &Source) -> Option<(Source, Outcome)> {
        let mut source = self.source.clone();
        if source.settings().is_err() {
            source = source.with_baseline("").with_file(
                &self.source.settings_path(),
                today.vfs().text(&today.settings_path()).unwrap_or_default().as_bytes(),
            );
        }
        let outcome = source.compile();
        let skills = pairs::by_folder(&outcome);
        let mut overlay = source.vfs().overlay();
        for finding in outcome.findings().iter().filter(|finding| !finding.can_be_lowered()) {
            let folder = pairs::split(finding.path(), &skills)
                .map_or(finding.path(), |(skill, _)| skill.folder());
            overlay.insert(&overlay.locate(&source.root().join(folder)), Entry::Removed);
        }
        let source = source.with_overlay(Arc::new(overlay));
        let source = source.clone().with_baseline(&crate::check::baseline::of(&source).ok()?);
        let outcome = source.compile();
        (!outcome.has_errors()).then_some((source, outcome))
    }
}
