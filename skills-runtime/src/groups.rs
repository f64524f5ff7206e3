//! Groups, and which skill a name or a record means.

#[cfg(feature = "alloc")]
use alloc::{collections::BTreeMap, string::String, vec::Vec};

use skills_core::tables::{At, SkillCell, Tree, TreeCell};
use skills_core::{SkillId, compare, split_once};

use crate::{CatalogRef, SkillRef};

impl<'a> SkillRef<'a> {
    /// Its name without any group. A pack or a host has the skill in a folder of this name.
    pub const fn bare_name(&self) -> &'a str {
        self.served_id().name
    }

    /// As this catalog serves it: with a group only if it has a namesake here.
    #[doc(hidden)]
    pub const fn served_id(&self) -> SkillId<'a> {
        SkillId::parse(self.name())
    }

    /// Its bare name and its home group, which are the same in every view and pack.
    #[doc(hidden)]
    pub const fn id(&self) -> SkillId<'a> {
        SkillId { name: self.bare_name(), group: self.optional(SkillCell::Home) }
    }

    /// Whether its whole tree has another skill of its bare name, whether or not this view has.
    #[doc(hidden)]
    pub const fn has_namesake(&self) -> bool {
        self.number(SkillCell::HasNamesake) != 0
    }

    /// Its own folder in its tree, and those of the identical copies that it stands for.
    #[doc(hidden)]
    pub fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [self.folder()].into_iter().chain(self.text(SkillCell::Copies).split_terminator('\n'))
    }

    /// Whether it is the skill that was recorded as `id`, when that lay in `folder`. A new namesake
    /// can change a skill's home group, and a move its folder, so either one will do.
    #[doc(hidden)]
    pub fn is(&self, id: SkillId, folder: Option<&str>) -> bool {
        // A pack has every skill in a folder of its bare name.
        let is_pack = !self.tree.text(At::tree(TreeCell::PackSource)).is_empty();
        let has_folder = || !is_pack && self.folders().any(|own| Some(own) == folder);
        id.name == self.bare_name()
            && (!self.has_namesake() || id.group == self.id().group || has_folder())
    }

    /// Itself, and the other skills of its name in its tree.
    #[doc(hidden)]
    pub fn with_namesakes(self) -> impl Iterator<Item = Self> {
        let rows = if self.has_namesake() { 0..self.tree.skills() } else { self.row..self.row + 1 };
        rows.map(move |row| Self { row, ..self })
            .filter(move |other| other.bare_name() == self.bare_name())
    }

    /// The groups that it is in.
    pub fn groups(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text(SkillCell::Groups).split_terminator('\n')
    }

    const fn is_in(&self, group: &str) -> bool {
        let mut groups = self.text(SkillCell::Groups);
        while let (own, Some(rest)) = split_once(groups, b'\n') {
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
        let of_tree =
            |tree: &'a Tree<'a>| tree.text(At::tree(TreeCell::Groups)).split_terminator('\n');
        self.trees().enumerate().flat_map(move |(index, tree)| {
            let earlier = move || catalog.trees().take(index).flat_map(of_tree);
            of_tree(tree).filter(move |group| !earlier().any(|other| other == *group))
        })
    }

    /// The skills of any of these `groups`.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    pub fn members(&self, groups: &[String]) -> Vec<SkillRef<'a>> {
        self.skills().filter(|skill| groups.iter().any(|group| skill.is_in(group))).collect()
    }

    /// The skills of each group, and under `None` those of no group.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    pub fn by_group(&self) -> BTreeMap<Option<&'a str>, Vec<SkillRef<'a>>> {
        let mut members = BTreeMap::from_iter(self.groups().map(|group| (Some(group), Vec::new())));
        for skill in self.skills() {
            let mut is_member = false;
            for group in skill.groups() {
                if let Some(skills) = members.get_mut(&Some(group)) {
                    skills.push(skill);
                    is_member = true;
                }
            }
            if !is_member {
                members.entry(None).or_default().push(skill);
            }
        }
        members
    }

    /// The skill that [is](SkillRef::is) the one recorded as `id`, when that lay in `folder`.
    #[doc(hidden)]
    pub fn identify(&self, id: SkillId, folder: Option<&str>) -> Option<SkillRef<'a>> {
        if let Some(skill) = self.skill(id.name) {
            // A record without a group says nothing against the only skill of its name.
            return Some(skill).filter(|skill| id.group.is_none() || skill.is(id, folder));
        }
        let at_home = self.namesakes(id.name).find(|skill| skill.id() == id);
        let in_folder = || self.namesakes(id.name).find(|skill| skill.is(id, folder));
        at_home.or_else(in_folder).or_else(|| self.skill_in(id.group?, id.name))
    }

    /// The skill that `from` means by `../name`. Of namesakes, that is the one that the compiler found for it.
    #[doc(hidden)]
    pub fn sibling(&self, from: SkillRef<'a>, name: &str) -> Option<SkillRef<'a>> {
        let cited = from.siblings().filter_map(|name| self.skill(name));
        [from]
            .into_iter()
            .chain(cited)
            .find(|skill| skill.bare_name() == name)
            .or_else(|| self.skill(name))
    }

    /// The one skill of `group` that has this bare name.
    pub(crate) const fn skill_in(&self, group: &str, name: &str) -> Option<SkillRef<'a>> {
        let mut index = 0;
        let mut found = None;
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
        let name = SkillId::parse(name).name;
        self.skills()
            .filter(move |skill| skill.served_id().group.is_some() && skill.bare_name() == name)
    }
}
