//! The one rule for what is left out of every output.

use skills_core::Litter;

use crate::gitignore::Ignored;

use crate::globs::{Glob, GlobSet};
use crate::paths;

/// Whether a file or folder of this name ships only if `include` names it.
fn is_left_out_by_name(name: &str) -> bool {
    name.starts_with('.') || name == "evals" || Litter::is_by_product(name)
}

/// What the filter says of a path whose folder it has already passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Ships,
    /// Left out, but `include` names something inside it.
    OnlyIncluded,
    LeftOut,
}

/// The settings `exclude` and `include`.
#[derive(Debug, Default)]
pub(crate) struct Selection {
    pub exclude: GlobSet,
    include: GlobSet,
    include_folders: GlobSet,
}

impl Selection {
    pub fn set_include(&mut self, globs: Vec<Glob>) {
        self.include = GlobSet::new(globs);
        self.include_folders = self.include.folders();
    }

    pub fn include(&self) -> &GlobSet {
        &self.include
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub selection: &'a Selection,
    /// Under `gitignore = true`.
    pub ignored: Option<&'a Ignored>,
}

impl Filter<'_> {
    /// Whether `path` is left out on purpose. A glob that `include` has overruled for a folder, as
    /// `vendor/c` overrules `vendor/**`, does not apply inside that folder.
    pub fn excludes(&self, path: &str) -> bool {
        let Selection { exclude, include, .. } = self.selection;
        let is_overruled = |glob: &Glob| {
            let mut above = paths::prefixes(paths::parent(path));
            above.any(|folder| include.matches(folder) && glob.matches(folder))
        };
        self.ignored.is_some_and(|ignored| ignored.contains(path))
            || exclude.matches_if(path, &|glob| !is_overruled(glob))
    }

    pub fn verdict(&self, path: &str, folder: Verdict) -> Verdict {
        let name = paths::file_name(path);
        let ships = folder == Verdict::Ships && !is_left_out_by_name(name) && !self.excludes(path);
        if ships || self.selection.include.matches(path) {
            Verdict::Ships
        } else if self.selection.include_folders.matches(path) {
            Verdict::OnlyIncluded
        } else {
            Verdict::LeftOut
        }
    }

    /// Whether a walk from the root would reach and ship `path`.
    pub fn ships(&self, path: &str) -> bool {
        let mut verdict = Verdict::Ships;
        for prefix in paths::prefixes(path) {
            verdict = self.verdict(prefix, verdict);
            if verdict == Verdict::LeftOut {
                break;
            }
        }
        verdict == Verdict::Ships
    }
}
