//! Joins catalogs. `merge_catalogs!` runs these steps in const code, where each array's length must
//! be known before the next step; per-caller guides run them once at run time.

mod except;
mod order;
mod refusals;

use skills_core::description::Routing;
use skills_core::routing::Entry;
use skills_core::tables::{At, Tree, TreeCell};
use skills_core::wording::BREAK;
use skills_core::{Size, Text};

pub use self::except::{Input, kept, kept_count};
pub use self::order::{skill_count, tree_count, trees};
#[cfg(feature = "mcp")]
use crate::Catalog;
use crate::catalog::{Merged, Parts, Slot};

/// Trees that can be served together.
pub struct Merge {
    parts: Merged,
    entries: &'static [Entry<'static>],
    description: Size,
    instructions: Size,
}

impl Merge {
    /// Checks for clashes and overruns. The error is written into `buffer`.
    pub const fn new<'a>(
        inputs: &[Input],
        trees: &'static [&'static Tree<'static>],
        order: &'static [Slot],
        entries: &'static [Entry<'static>],
        buffer: &'a mut [u8],
    ) -> Result<Self, &'a str> {
        let step = trees[0].description(entries).unfolded_step();
        let parts = Merged { trees, order, step, description: "", instructions: "", by: None };
        let mut description = Text::new(&mut []);
        let mut instructions = Text::new(&mut []);
        trees[0].description(entries).write_unfolded(&mut description, step);
        write_instructions(trees, &mut instructions);
        let merge = Self {
            parts,
            entries,
            description: description.size(),
            instructions: instructions.size(),
        };
        let mut message = Text::new(buffer);
        if except::fault(inputs, trees, order, &mut message)
            || parts.name_clash(&mut message)
            || parts.uri_clash(&mut message)
            || parts.group_clash(&mut message)
            || parts.overrun(merge.description, merge.instructions, &mut message)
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
        self.parts.trees[0].description(self.entries).write_unfolded(text, self.parts.step);
        write_instructions(self.parts.trees, text);
    }

    /// The finished parts, given [`Self::text`] and the crate that merges.
    pub const fn finish(&self, text: &'static [u8], by: Option<&'static str>) -> Parts<'static> {
        let Ok(text) = str::from_utf8(text) else { unreachable!() };
        let (description, instructions) = text.split_at(self.description.bytes);
        Parts::Merged(Merged { description, instructions, by, ..self.parts })
    }
}

const NO_ENTRY: Entry = Entry { name: "", summary: "", is_fallback: false };

/// Puts each skill that the description may name into `all` as far as it has room, and counts them.
const fn gather_entries(
    trees: &[&'static Tree<'static>],
    mut order: &[Slot],
    all: &mut [Entry<'static>],
) -> usize {
    let names_any = !matches!(trees[0].routing(), Routing::Search);
    let mut count = 0;
    while names_any && let [slot, rest @ ..] = order {
        let skill = slot.skill(trees);
        if skill.is_routed() {
            if count < all.len() {
                all[count] = skill.routing();
            }
            count += 1;
        }
        order = rest;
    }
    count
}

/// How many skills the description may name.
pub const fn entry_count(trees: &[&'static Tree<'static>], order: &[Slot]) -> usize {
    gather_entries(trees, order, &mut [])
}

/// Those skills, of which there are `N`.
pub const fn entries<const N: usize>(
    trees: &[&'static Tree<'static>],
    order: &[Slot],
) -> [Entry<'static>; N] {
    let mut all = [NO_ENTRY; N];
    gather_entries(trees, order, &mut all);
    all
}

/// Our opening once, then each tree's own.
const fn write_instructions(mut trees: &[&Tree], text: &mut Text) {
    trees[0].wording().open_instructions(text);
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
    let inputs =
        Vec::from_iter(catalogs.iter().map(|catalog| Input { catalog: *catalog, except: &[] }));
    let trees = vec![catalogs[0].lead(); tree_count(&inputs)].leak();
    order::gather(&inputs, trees);
    let mut all = vec![Slot::FIRST; skill_count(trees)];
    Slot::sort(trees, &mut all);
    let order = vec![Slot::FIRST; kept_count(&inputs, trees, &all)].leak();
    except::keep(&inputs, trees, &all, order);
    let entries = vec![NO_ENTRY; entry_count(trees, order)].leak();
    gather_entries(trees, order, entries);
    let merge = Merge::new(&inputs, trees, order, entries, &mut [0; crate::budget::MESSAGE_BYTES])
        .map_err(str::to_owned)?;
    let text = skills_core::render(|text| merge.write(text)).leak();
    Ok(Box::leak(Box::new(merge.finish(text.as_bytes(), None))).catalog())
}
