//! The settings of a pack that is given in the place of a tree.

use std::collections::HashMap;

use skills_core::description::Routing;

use super::Settings;
use crate::globs::Glob;
use crate::rule::{Level, Rule};
use crate::text::Located;

/// What a pack's index.json says of it.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    /// The catalog's name.
    pub name: String,
    /// The catalog's version.
    pub version: Option<String>,
    /// `source` in index.json.
    pub source: String,
    /// The groups that were packed, if it has only some.
    pub groups: Vec<String>,
    /// The marketplace's file, if the pack is one.
    pub marketplace: Option<String>,
    /// The path of each file of each skill.
    pub files: Vec<String>,
    /// By a skill's name: its home group in the tree that was packed.
    pub homes: HashMap<String, Home>,
}

/// Where a packed skill belongs.
#[derive(Clone, Debug, Default)]
pub struct Home {
    /// Its home group.
    pub group: Option<String>,
    /// Its tree has another skill of its name.
    pub has_namesake: bool,
}

impl Settings {
    /// The settings that the skills passed under did not travel with them, so only findings that no
    /// setting can lower fail them.
    pub(super) fn apply_pack(&mut self, pack: &Packed) {
        self.name = pack.name.clone();
        self.version = pack.version.clone();
        self.marketplace = pack.marketplace.clone().map(|text| Located { text, span: 0..0 });
        self.summary_fallback = true;
        self.routing = Routing::Auto;
        // A tree leaves out dot-files and the like, but whatever was packed was meant to ship.
        self.selection.set_include(pack.files.iter().map(|path| Glob::literal(path)).collect());
        for &rule in Rule::ALL {
            if rule.can_be_lowered() && rule.default_level() == Level::Error {
                self.levels.rules.insert(rule, Some(Level::Warning));
            }
        }
        self.levels.rules.insert(Rule::IgnoredSetting, None);
    }
}
