//! Why trees cannot be served together. Each check writes its message, and says whether it did.

use skills_core::tables::{At, TreeCell};
use skills_core::wording::Wording;
use skills_core::{Budget, Size, Text, compare, strip_prefix};

use crate::Skill;
use crate::budget::{spent, write_overrun};
use crate::catalog::{Merged, split_name, write_titles};
use crate::request::uri_prefix;

impl Merged {
    /// The skill of this name, if its tree has this URI prefix.
    const fn find(&self, prefix: &str, name: &str) -> Option<Skill> {
        let mut index = 0;
        while index < self.len() {
            let skill = self.at(index);
            if compare(skill.name(), name).is_eq()
                && compare(uri_prefix(skill.tree), prefix).is_eq()
            {
                return Some(skill);
            }
            index += 1;
        }
        None
    }

    pub(super) const fn name_clash(&self, message: &mut Text) -> bool {
        let mut index = 1;
        while index < self.len() {
            let first = self.at(index - 1);
            let second = self.at(index);
            if compare(first.name(), second.name()).is_eq() {
                message.push("[duplicate-name]: the catalogs ");
                write_titles(first.tree, second.tree, message);
                message.push(" both have a skill `").push(first.name());
                message.push("`; rename one or leave it out with `except`, or if they are two versions of one library, depend on only one");
                return true;
            }
            index += 1;
        }
        false
    }

    /// With the prefixes `a://` and `a://b/`, a skill `b` of the first would overlap all of the second.
    pub(super) const fn uri_clash(&self, message: &mut Text) -> bool {
        let trees = self.trees;
        let mut pair = 0;
        while pair < trees.len() * trees.len() {
            let outer = uri_prefix(trees[pair / trees.len()]);
            let inner = uri_prefix(trees[pair % trees.len()]);
            if let Some(rest) = strip_prefix(inner, outer)
                && !rest.is_empty()
                && self.find(outer, split_name(rest).0).is_some()
            {
                message
                    .push("[bad-config]: the `uri_prefix` ")
                    .push(inner)
                    .push(" lies inside the skill `");
                message
                    .push(split_name(rest).0)
                    .push("` of another catalog; choose another prefix");
                return true;
            }
            pair += 1;
        }
        false
    }

    /// The URIs of a skill `a:b` start like those of the folder `b` of a skill `a`.
    pub(super) const fn group_clash(&self, message: &mut Text) -> bool {
        let mut index = 0;
        while index < self.len() {
            let skill = self.at(index);
            if let Some(group) = skill.served_id().group
                && let Some(other) = self.find(uri_prefix(skill.tree), group)
            {
                let mut file = 0;
                while file < other.file_count() {
                    if let (folder, Some(path)) = split_name(other.file_at(file).path())
                        && compare(folder, skill.bare_name()).is_eq()
                        && skill.file(path).is_some()
                    {
                        message
                            .push("[duplicate-name]: the skills `")
                            .push(skill.name())
                            .push("` and `")
                            .push(group);
                        message
                            .push("` both have ")
                            .push(other.file_at(file).uri())
                            .push("; rename the group");
                        return true;
                    }
                    file += 1;
                }
            }
            index += 1;
        }
        false
    }

    pub(super) const fn overrun(
        &self,
        description: Size,
        instructions: Size,
        message: &mut Text,
    ) -> bool {
        let first = self.trees[0];
        let wording = Wording { step: self.step, ..first.wording() };
        let mut budgets: &[Budget] = &Budget::ALL;
        while let [budget, rest @ ..] = budgets {
            if first.number(At::tree(TreeCell::DeniedBudgets)) >> *budget as u32 & 1 == 1
                && let Some(used) = spent(&wording, *budget, description, instructions)
                && write_overrun(first, *budget, used, message)
            {
                message.push(" once these catalogs are merged; ");
                if !matches!(budget, Budget::Instructions) && !wording.is_searched() {
                    self.write_costliest(*budget, message);
                    message.push("set `routing = \"auto\"` or ");
                }
                message
                    .push("raise `budgets.")
                    .push(budget.key())
                    .push("` in the first catalog's settings");
                return true;
            }
            budgets = rest;
        }
        false
    }

    const fn write_costliest(&self, budget: Budget, message: &mut Text) {
        let (mut index, mut costliest): (usize, Option<(Skill, usize)>) = (0, None);
        while index < self.len() {
            let skill = self.at(index);
            let cost = budget.cost(skill.routing().line_size(usize::MAX));
            if skill.is_routed() && !matches!(costliest, Some((_, most)) if most >= cost) {
                costliest = Some((skill, cost));
            }
            index += 1;
        }
        if let Some((skill, cost)) = costliest {
            message
                .push("the costliest line is `")
                .push(skill.name())
                .push("` (")
                .number(cost)
                .push("); ");
        }
    }
}
