//! Joins catalogs. `merge_catalogs!` runs these steps in const code, where each array's length must
//! be known before the next step; per-caller guides run them once at run time.

use skills_core::tables::{At, Tree, TreeCell};
use skills_core::wording::BREAK;
use skills_core::{Budget, Size, Text, compare, strip_prefix};

use crate::budget::{spent, write_overrun};
use crate::catalog::{Merged, Parts, Slot};
use crate::request::{split_name, uri_prefix};
use crate::{Catalog, Skill};

/// The tree at `index` among all that the catalogs have.
const fn tree_at(catalogs: &[Catalog], index: usize) -> Option<&'static Tree> {
    match catalogs {
        [first, ..] if index < first.0.tree_count() => Some(first.0.tree(index)),
        [first, rest @ ..] => tree_at(rest, index - first.0.tree_count()),
        [] => None,
    }
}

/// Two libraries may each have merged a third.
const fn is_repeat(catalogs: &[Catalog], index: usize) -> bool {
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
const fn gather(catalogs: &[Catalog], all: &mut [&'static Tree]) -> usize {
    let (mut index, mut count) = (0, 0);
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
pub const fn tree_count(catalogs: &[Catalog]) -> usize {
    gather(catalogs, &mut [])
}

/// Those trees, of which there are `N`.
pub const fn trees<const N: usize>(catalogs: &[Catalog]) -> [&'static Tree; N] {
    let mut all = [catalogs[0].lead(); N];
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
    const FIRST: Self = Self { tree: 0, row: 0 };

    /// The `N` skills of the trees, by name.
    pub const fn sorted<const N: usize>(trees: &[&'static Tree]) -> [Self; N] {
        let mut order = [Self::FIRST; N];
        Self::sort(trees, &mut order);
        order
    }

    /// Each tree is sorted already, so it is merged in from the back, which needs no second buffer.
    const fn sort(trees: &[&'static Tree], order: &mut [Self]) {
        let (mut tree, mut filled) = (0, 0);
        while tree < trees.len() {
            let (mut old, mut new) = (filled, trees[tree].skills());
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

impl Merged {
    const fn len(&self) -> usize {
        self.order.len()
    }

    const fn at(&self, index: usize) -> Skill {
        self.order[index].skill(self.trees)
    }

    /// Whether a tree with this URI prefix has a skill of this name.
    const fn has(&self, prefix: &str, name: &str) -> bool {
        let mut index = 0;
        while index < self.len() {
            let skill = self.at(index);
            if compare(skill.name(), name).is_eq() {
                return compare(uri_prefix(skill.tree), prefix).is_eq();
            }
            index += 1;
        }
        false
    }
}

/// Trees that can be served together.
pub struct Merge {
    parts: Merged,
    description: Size,
    instructions: Size,
}

impl Merge {
    /// Checks for clashes and overruns. The error is written into `buffer`.
    pub const fn new<'a>(
        trees: &'static [&'static Tree],
        order: &'static [Slot],
        buffer: &'a mut [u8],
    ) -> Result<Self, &'a str> {
        let parts = Merged { trees, order, description: "", instructions: "" };
        let (mut description, mut instructions) = (Text::new(&mut []), Text::new(&mut []));
        write_description(&parts, &mut description);
        write_instructions(trees, &mut instructions);
        let merge =
            Self { parts, description: description.size(), instructions: instructions.size() };
        let mut message = Text::new(buffer);
        if merge.name_clash(&mut message)
            || merge.uri_clash(&mut message)
            || merge.overrun(&mut message)
        {
            Err(message.finish())
        } else {
            Ok(merge)
        }
    }

    /// The length of [`Self::text`].
    pub const fn text_bytes(&self) -> usize {
        self.description.bytes + self.instructions.bytes
    }

    /// The description followed by the instructions.
    pub const fn text<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        self.write(&mut Text::new(&mut bytes));
        bytes
    }

    const fn write(&self, text: &mut Text) {
        write_description(&self.parts, text);
        write_instructions(self.parts.trees, text);
    }

    /// The finished parts, given [`Self::text`].
    pub const fn finish(&self, text: &'static [u8]) -> Parts {
        let Ok(text) = str::from_utf8(text) else { unreachable!() };
        let (description, instructions) = text.split_at(self.description.bytes);
        Parts::Merged(Merged { description, instructions, ..self.parts })
    }

    const fn name_clash(&self, message: &mut Text) -> bool {
        let mut index = 1;
        while index < self.parts.len() {
            let (first, second) = (self.parts.at(index - 1), self.parts.at(index));
            if compare(first.name(), second.name()).is_eq() {
                message
                    .push("[duplicate-name]: the catalogs `")
                    .push(Tree::menu(first.tree).name)
                    .push("` and `");
                message
                    .push(Tree::menu(second.tree).name)
                    .push("` both have a skill `")
                    .push(first.name());
                message.push("`; rename one or leave it out with `exclude`, or if they are two versions of one library, depend on only one");
                return true;
            }
            index += 1;
        }
        false
    }

    /// With the prefixes `a://` and `a://b/`, a skill `b` of the first would overlap all of the second.
    const fn uri_clash(&self, message: &mut Text) -> bool {
        let (trees, mut pair) = (self.parts.trees, 0);
        while pair < trees.len() * trees.len() {
            let (outer, inner) =
                (uri_prefix(trees[pair / trees.len()]), uri_prefix(trees[pair % trees.len()]));
            if let Some(rest) = strip_prefix(inner, outer)
                && !rest.is_empty()
                && self.parts.has(outer, split_name(rest).0)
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

    const fn overrun(&self, message: &mut Text) -> bool {
        let first = self.parts.trees[0];
        let mut budgets: &[Budget] = &Budget::ALL;
        while let [budget, rest @ ..] = budgets {
            if first.number(At::tree(TreeCell::DeniedBudgets)) >> *budget as u32 & 1 == 1
                && let Some(used) =
                    spent(&Tree::menu(first), *budget, self.description, self.instructions)
                && write_overrun(first, *budget, used, message)
            {
                message.push(" once these catalogs are merged; ");
                if !matches!(budget, Budget::Instructions) {
                    self.write_costliest(*budget, message);
                    message.push("set `routing = \"search\"` or ");
                }
                message
                    .push("raise `")
                    .push(budget.key())
                    .push("` under `[budgets]` in the first catalog's settings");
                return true;
            }
            budgets = rest;
        }
        false
    }

    const fn write_costliest(&self, budget: Budget, message: &mut Text) {
        let menu = Tree::menu(self.parts.trees[0]);
        let (mut index, mut costliest): (usize, Option<(Skill, usize)>) = (0, None);
        while index < self.parts.len() {
            let skill = self.parts.at(index);
            let cost = budget.cost(menu.line_size(skill.name(), skill.summary()));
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

const fn write_description(parts: &Merged, text: &mut Text) {
    let menu = Tree::menu(parts.trees[0]);
    menu.open(text);
    let mut index = 0;
    while !menu.searched && index < parts.len() {
        let skill = parts.at(index);
        if skill.is_routed() {
            menu.line(text, skill.name(), skill.summary());
        }
        index += 1;
    }
    menu.close(text);
}

/// Our opening once, then each tree's own.
const fn write_instructions(mut trees: &[&Tree], text: &mut Text) {
    trees[0].menu().open_instructions(text);
    while let [tree, rest @ ..] = trees {
        let own = tree.text(At::tree(TreeCell::OwnInstructions));
        if !own.is_empty() {
            text.push(BREAK).push(own);
        }
        trees = rest;
    }
}

/// Merges at run time. The result is never freed, so callers keep it.
#[cfg(feature = "mcp")]
pub(crate) fn leak(catalogs: &[Catalog]) -> Result<Catalog, String> {
    let trees = vec![catalogs[0].lead(); tree_count(catalogs)].leak();
    gather(catalogs, trees);
    let order = vec![Slot::FIRST; skill_count(trees)].leak();
    Slot::sort(trees, order);
    let merge =
        Merge::new(trees, order, &mut [0; crate::budget::MESSAGE_BYTES]).map_err(str::to_owned)?;
    let text = skills_core::render(|text| merge.write(text)).leak();
    Ok(Box::leak(Box::new(merge.finish(text.as_bytes()))).catalog())
}
