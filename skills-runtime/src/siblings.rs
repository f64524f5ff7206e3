//! The skills that must travel together.

use alloc::collections::btree_map::Entry;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;

use crate::{CatalogRef, SkillRef};

impl<'a> CatalogRef<'a> {
    /// `skills` and every skill that they refer to, however indirectly, by name. Needs the feature `alloc`.
    pub fn with_siblings(&self, mut skills: Vec<SkillRef<'a>>) -> Vec<SkillRef<'a>> {
        let mut all = BTreeMap::new();
        while let Some(skill) = skills.pop() {
            if all.insert(skill.name(), skill).is_none() {
                skills.extend(skill.siblings().filter_map(|name| self.skill(name)));
            }
        }
        all.into_values().collect()
    }

    /// The same for one folder that holds them all: of namesakes, only the nearest to `skill`.
    #[doc(hidden)]
    pub fn beside(&self, skill: SkillRef<'a>) -> Vec<SkillRef<'a>> {
        let mut all = BTreeMap::new();
        let mut pending = VecDeque::from([skill]);
        while let Some(skill) = pending.pop_front() {
            if let Entry::Vacant(place) = all.entry(skill.bare_name()) {
                pending.extend(place.insert(skill).siblings().filter_map(|name| self.skill(name)));
            }
        }
        all.into_values().collect()
    }
}
