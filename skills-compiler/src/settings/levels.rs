//! The level of each rule, for the whole tree and for some of its paths.

use std::collections::HashMap;

use crate::finding::Finding;
use crate::globs::GlobSet;
use crate::rule::{Level, Rule};

/// `None` is `"allow"`.
pub(crate) type Rules = HashMap<Rule, Option<Level>>;

/// One table of `[[overrides]]`.
#[derive(Debug, Default)]
pub(crate) struct Override {
    pub paths: GlobSet,
    pub rules: Rules,
}

#[derive(Debug, Default)]
pub(crate) struct Levels {
    pub rules: Rules,
    /// The last that applies wins.
    pub overrides: Vec<Override>,
    /// Rules whose findings could follow from a faulty setting.
    pub muted: Vec<Rule>,
}

impl Levels {
    /// The level of `rule` at `path`, or with `None` for the tree as a whole.
    pub fn at(&self, rule: Rule, path: Option<&str>) -> Option<Level> {
        let covers = |globs: &GlobSet| path.is_some_and(|path| globs.covers(path));
        let overridden = self
            .overrides
            .iter()
            .rev()
            .find_map(|part| part.rules.get(&rule).filter(|_| covers(&part.paths)));
        let default = Some(rule.default_level()).filter(|_| !rule.is_opt_in());
        let level = overridden.or(self.rules.get(&rule)).copied().unwrap_or(default);
        level.filter(|_| !self.muted.contains(&rule))
    }

    pub fn of(&self, finding: &Finding) -> Option<Level> {
        match finding.is_fatal && finding.rule.can_be_lowered() {
            true => Some(Level::Error),
            false => self
                .at(finding.rule, Some(finding.path()))
                .map(|level| if finding.is_never_an_error { Level::Warning } else { level }),
        }
    }
}
