//! The skills that a merge leaves out.

use skills_core::tables::{SkillCell, Tree};
use skills_core::{Text, compare, split_once};

use crate::catalog::Slot;
use crate::{Catalog, Skill};

/// One argument of `merge_catalogs!`.
#[derive(Clone, Copy)]
pub struct Input {
    /// Its skills.
    pub catalog: Catalog,
    /// The names of those that stay out.
    pub except: &'static [&'static str],
}

impl Input {
    const fn has_tree(&self, tree: &Tree) -> bool {
        let mut index = 0;
        while index < self.catalog.0.tree_count() {
            if self.catalog.0.tree(index).is(tree) {
                return true;
            }
            index += 1;
        }
        false
    }

    const fn excepts(&self, name: &str) -> bool {
        let mut names = self.except;
        while let [first, rest @ ..] = names {
            if compare(first, name).is_eq() {
                return true;
            }
            names = rest;
        }
        false
    }

    /// Whether `except` leaves anything out, here or in an earlier merge.
    const fn has_gaps(&self) -> bool {
        let mut all = 0;
        let mut index = 0;
        while index < self.catalog.0.tree_count() {
            all += self.catalog.0.tree(index).skills();
            index += 1;
        }
        !self.except.is_empty() || self.catalog.0.len() < all
    }

    const fn leaves_out(&self, skill: Skill) -> bool {
        // Comparing whole trees is slow in const code, so the skills that stay do without it.
        let has_it = match self.catalog.0.position(skill.name()) {
            Ok(index) => {
                let own = self.catalog.0.at(index);
                own.row == skill.row && own.tree.tables().0.len() == skill.tree.tables().0.len()
            }
            Err(_) => false,
        };
        (!has_it || self.excepts(skill.name())) && self.has_tree(skill.tree)
    }
}

const fn is_left_out(mut inputs: &[Input], skill: Skill) -> bool {
    while let [input, rest @ ..] = inputs {
        if input.has_gaps() && input.leaves_out(skill) {
            return true;
        }
        inputs = rest;
    }
    false
}

/// Puts each of `all` that stays into `kept` as far as it has room, and counts them.
pub(super) const fn keep(
    inputs: &[Input],
    trees: &[&'static Tree<'static>],
    mut all: &[Slot],
    kept: &mut [Slot],
) -> usize {
    let mut count = 0;
    while let [slot, rest @ ..] = all {
        if !is_left_out(inputs, slot.skill(trees)) {
            if count < kept.len() {
                kept[count] = *slot;
            }
            count += 1;
        }
        all = rest;
    }
    count
}

/// How many of `all` stay.
pub const fn kept_count(inputs: &[Input], trees: &[&'static Tree<'static>], all: &[Slot]) -> usize {
    keep(inputs, trees, all, &mut [])
}

/// Those, of which there are `N`.
pub const fn kept<const N: usize>(
    inputs: &[Input],
    trees: &[&'static Tree<'static>],
    all: &[Slot],
) -> [Slot; N] {
    let mut order = [Slot::FIRST; N];
    keep(inputs, trees, all, &mut order);
    order
}

/// Writes why `except` cannot be as it is, and says whether it did.
pub(super) const fn fault(
    inputs: &[Input],
    trees: &[&'static Tree<'static>],
    mut order: &[Slot],
    message: &mut Text,
) -> bool {
    let mut has_gaps = false;
    let mut rest = inputs;
    while let [input, others @ ..] = rest {
        let mut names = input.except;
        while let [name, later @ ..] = names {
            if input.catalog.0.position(name).is_err() {
                message
                    .push("[bad-config]: `except` names `")
                    .push(name)
                    .push("`, which is no skill of `");
                message.push(input.catalog.name()).push("`; correct the name, or remove it");
                return true;
            }
            names = later;
        }
        has_gaps |= input.has_gaps();
        rest = others;
    }
    while has_gaps && let [slot, others @ ..] = order {
        let skill = slot.skill(trees);
        let mut siblings = skill.text(SkillCell::Siblings);
        while let (name, Some(later)) = split_once(siblings, b'\n') {
            if let Some(sibling) = in_tree(skill.tree, name)
                && is_left_out(inputs, sibling)
            {
                message
                    .push("[broken-link]: `except` leaves out `")
                    .push(name)
                    .push("`, which `")
                    .push(skill.name());
                message.push("` links to; keep it, or leave out both");
                return true;
            }
            siblings = later;
        }
        order = others;
    }
    false
}

const fn in_tree(tree: &'static Tree<'static>, name: &str) -> Option<Skill> {
    let mut row = 0;
    while row < tree.skills() {
        let skill = Skill { tree, row };
        if compare(skill.name(), name).is_eq() {
            return Some(skill);
        }
        row += 1;
    }
    None
}
