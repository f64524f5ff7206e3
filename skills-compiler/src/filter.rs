//! The one rule for what is left out of every output.

use std::collections::HashSet;

use crate::globs::{Glob, GlobSet};
use crate::paths;

const LEFT_OUT_NAMES: [&str; 3] = ["evals", "__pycache__", "node_modules"];

/// What the filter says of a path whose folder it has already passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Ships,
    /// Left out, but `include` names something inside it.
    OnlyIncluded,
    LeftOut,
}

#[derive(Debug, Default)]
pub(crate) struct Filter {
    pub exclude: GlobSet,
    include: GlobSet,
    include_folders: GlobSet,
    /// What git ignores, under `gitignore = true`. A folder stands for all that it holds.
    pub ignored: HashSet<String>,
}

impl Filter {
    pub fn set_include(&mut self, globs: Vec<Glob>) {
        self.include = GlobSet::new(globs);
        self.include_folders = self.include.folders();
    }

    pub fn include(&self) -> &GlobSet {
        &self.include
    }

    /// Whether `path` is left out on purpose. A glob that `include` has overruled for a folder, as
    /// `vendor/c` overrules `vendor/**`, does not apply inside that folder.
    pub fn excludes(&self, path: &str) -> bool {
        let is_overruled = |glob: &Glob| {
            let mut above = paths::prefixes(paths::parent(path));
            above.any(|folder| self.include.matches(folder) && glob.matches(folder))
        };
        let applies = |number: usize| !is_overruled(&self.exclude.globs()[number]);
        (!self.ignored.is_empty() && self.ignored.contains(path))
            || (!self.exclude.globs().is_empty() && self.exclude.matching(path).any(applies))
    }

    pub fn verdict(&self, path: &str, folder: Verdict) -> Verdict {
        let name = paths::file_name(path);
        let ships = folder == Verdict::Ships
            && !name.starts_with('.')
            && !LEFT_OUT_NAMES.contains(&name)
            && !self.excludes(path);
        if ships || self.include.matches(path) {
            Verdict::Ships
        } else if self.include_folders.matches(path) {
            Verdict::OnlyIncluded
        } else {
            Verdict::LeftOut
        }
    }

    /// Whether a walk from the root would reach and ship `path`.
    pub fn ships(&self, path: &str) -> bool {
        let step = |folder, prefix| {
            Some(self.verdict(prefix, folder)).filter(|verdict| *verdict != Verdict::LeftOut)
        };
        paths::prefixes(path).try_fold(Verdict::Ships, step) == Some(Verdict::Ships)
    }
}
