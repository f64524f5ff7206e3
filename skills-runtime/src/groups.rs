//! Groups, and names of the form `group:name`.

use skills_core::compare;
use skills_core::tables::{At, SkillCell, TreeCell};

use crate::catalog::split_at;
use crate::{CatalogRef, SkillRef};

impl<'a> SkillRef<'a> {
    /// Its name without any group. A pack or a host has the skill in a folder of this name.
    pub const fn bare_name(&self) -> &'a str {
        match split_at(self.name(), b':') {
            (_, Some(bare)) | (bare, None) => bare,
        }
    }

    /// The groups that it is in.
    pub fn groups(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text(SkillCell::Groups).split_terminator('\n')
    }

    const fn is_in(&self, group: &str) -> bool {
        let mut groups = self.text(SkillCell::Groups);
        while let (own, Some(rest)) = split_at(groups, b'\n') {
            if compare(own, group).is_eq() {
                return true;
            }
            groups = rest;
        }
        false
    }
}

impl<'a> CatalogRef<'a> {
    /// The name of each group that has a skill.
    pub fn groups(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let catalog = *self;
        let all = move || {
            catalog
                .trees()
                .flat_map(|tree| tree.text(At::tree(TreeCell::Groups)).split_terminator('\n'))
        };
        let is_first =
            move |(at, group): &(usize, &str)| !all().take(*at).any(|earlier| earlier == *group);
        all().enumerate().filter(is_first).map(|(_, group)| group)
    }

    /// The one skill of `group` that has this bare name.
    pub(crate) const fn skill_in(&self, group: &str, name: &str) -> Option<SkillRef<'a>> {
        let (mut index, mut found) = (0, None);
        while index < self.0.len() {
            let skill = self.0.at(index);
            if skill.is_in(group) && compare(skill.bare_name(), name).is_eq() {
                if found.is_some() {
                    return None;
                }
                found = Some(skill);
            }
            index += 1;
        }
        found
    }

    /// The skills that are served as `group:name` because they share this `name`, whatever group is before it.
    #[doc(hidden)]
    pub fn namesakes<'n>(&self, name: &'n str) -> impl Iterator<Item = SkillRef<'a>> + use<'a, 'n> {
        let name = name.rsplit(':').next().unwrap_or(name);
        self.skills()
            .filter(move |skill| skill.name().split_once(':').is_some_and(|(_, bare)| bare == name))
    }
}
