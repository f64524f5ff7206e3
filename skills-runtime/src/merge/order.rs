//! Gathers the different trees of several catalogs, and sorts their skills.

use skills_core::compare;
use skills_core::tables::Tree;

use super::except::Input;
use crate::catalog::Slot;

/// The tree at `index` among all that the catalogs have.
const fn tree_at(catalogs: &[Input], index: usize) -> Option<&'static Tree<'static>> {
    match catalogs {
        [first, ..] if index < first.catalog.0.tree_count() => Some(first.catalog.0.tree(index)),
        [first, rest @ ..] => tree_at(rest, index - first.catalog.0.tree_count()),
        [] => None,
    }
}

/// Two libraries may each have merged a third.
const fn is_repeat(catalogs: &[Input], index: usize) -> bool {
    let mut earlier = 0;
    while earlier < index {
        if let (Some(a), Some(b)) = (tree_at(catalogs, earlier), tree_at(catalogs, index))
            && a.is(b)
        {
            return true;
        }
        earlier += 1;
    }
    false
}

/// Puts each different tree into `all` as far as it has room, and counts them.
pub(super) const fn gather(catalogs: &[Input], all: &mut [&'static Tree<'static>]) -> usize {
    let mut index = 0;
    let mut count = 0;
    while let Some(tree) = tree_at(catalogs, index) {
        if !is_repeat(catalogs, index) {
            if count < all.len() {
                all[count] = tree;
            }
            count += 1;
        }
        index += 1;
    }
    count
}

/// How many different trees the catalogs have.
pub const fn tree_count(catalogs: &[Input]) -> usize {
    gather(catalogs, &mut [])
}

/// Those trees, of which there are `N`.
pub const fn trees<const N: usize>(catalogs: &[Input]) -> [&'static Tree<'static>; N] {
    let mut all = [catalogs[0].catalog.lead(); N];
    gather(catalogs, &mut all);
    all
}

/// How many skills the trees have.
pub const fn skill_count(trees: &[&Tree]) -> usize {
    match trees {
        [first, rest @ ..] => first.skills() + skill_count(rest),
        [] => 0,
    }
}

impl Slot {
    pub(super) const FIRST: Self = Self { tree: 0, row: 0 };

    /// The `N` skills of the trees, by name.
    pub const fn sorted<const N: usize>(trees: &[&'static Tree<'static>]) -> [Self; N] {
        let mut order = [Self::FIRST; N];
        Self::sort(trees, &mut order);
        order
    }

    /// Each tree is sorted already, so it is merged in from the back, which needs no second buffer.
    pub(super) const fn sort(trees: &[&'static Tree<'static>], order: &mut [Self]) {
        let mut tree = 0;
        let mut filled = 0;
        while tree < trees.len() {
            let mut old = filled;
            let mut new = trees[tree].skills();
            filled += new;
            while new > 0 {
                let next = Self { tree: tree as u32, row: new as u32 - 1 };
                if old > 0
                    && compare(order[old - 1].skill(trees).name(), next.skill(trees).name()).is_gt()
                {
                    order[old + new - 1] = order[old - 1];
                    old -= 1;
                } else {
                    order[old + new - 1] = next;
                    new -= 1;
                }
            }
            tree += 1;
        }
    }
}
