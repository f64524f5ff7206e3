//! The part of a tree that `check PATH...` reports on.

use std::path::Path;

use skills_compiler::{Finding, Level, Rule, Source};

/// Paths from the tree's root. None at all is the whole tree.
#[derive(Default)]
pub(crate) struct Selection(pub Vec<String>);

impl Selection {
    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_path(&self, path: &str) -> bool {
        self.is_whole() || self.0.iter().any(|part| Path::new(path).starts_with(part))
    }

    /// Whether `finding` is about these paths.
    pub fn has(&self, finding: &Finding) -> bool {
        let namesakes = finding.related().filter(|_| finding.rule() == Rule::DuplicateName);
        finding.paths().chain(namesakes).any(|path| self.has_path(path))
    }

    /// Whether it is that, or an error in the settings or in the tree as a whole.
    pub fn shows(&self, finding: &Finding, source: &Source) -> bool {
        let is_of_all = || {
            finding.rule() == Rule::BadConfig
                || finding.rule() == Rule::TreeTooLarge
                || finding.path() == "."
                || source.root().join(finding.path()) == source.settings_path()
        };
        self.has(finding) || (finding.level() == Level::Error && is_of_all())
    }
}
