//! Why a skill is installed: for itself, or for some groups.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use skills_runtime::{Catalog, Skill};

/// The default, which older receipts have, is a skill that was asked for itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wanted {
    /// The groups that were asked for and brought it, as a member or because a member refers to it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub groups: BTreeSet<String>,
    /// Beside those groups, it was also asked for itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    also_by_name: bool,
}

impl Wanted {
    fn for_group(group: &str) -> Self {
        Self { groups: [group.into()].into(), also_by_name: false }
    }

    pub fn is_by_name(&self) -> bool {
        self.also_by_name || self.groups.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        let is_by_name = self.is_by_name() || other.is_by_name();
        self.groups.extend(other.groups.iter().cloned());
        self.also_by_name = is_by_name && !self.groups.is_empty();
    }

    pub fn has_any(&self, groups: &[String]) -> bool {
        groups.iter().any(|group| self.groups.contains(group))
    }

    pub fn has_other_than(&self, groups: &[String]) -> bool {
        self.groups.iter().any(|group| !groups.contains(group))
    }

    pub fn remove(&mut self, groups: &[String]) {
        self.groups.retain(|group| !groups.contains(group));
        self.also_by_name &= !self.groups.is_empty();
    }
}

/// The skills that one run installs, by name.
#[derive(Default)]
pub(crate) struct Offer(pub BTreeMap<&'static str, (Skill, Wanted)>);

impl Offer {
    /// Adds `skills` and those that they refer to, for a `group` or else for themselves.
    pub fn add(&mut self, catalog: &Catalog, skills: Vec<Skill>, group: Option<&str>) {
        let wanted = group.map(Wanted::for_group).unwrap_or_default();
        for skill in catalog.with_siblings(skills) {
            self.0.entry(skill.name()).or_insert((skill, wanted.clone())).1.add(&wanted);
        }
    }

    pub fn skills(&self) -> impl Iterator<Item = Skill> {
        self.0.values().map(|(skill, _)| *skill)
    }
}

#[test]
fn a_skill_that_was_named_stays_named_through_any_groups() {
    let mut wanted = Wanted::default();
    wanted.add(&Wanted::for_group("a"));
    assert!(wanted.is_by_name() && wanted.has_any(&["a".into()]));
    wanted.remove(&["a".into()]);
    assert_eq!(wanted, Wanted::default());
    let mut wanted = Wanted::for_group("a");
    wanted.add(&Wanted::for_group("b"));
    assert!(!wanted.is_by_name() && wanted.has_other_than(&["a".into()]));
}
