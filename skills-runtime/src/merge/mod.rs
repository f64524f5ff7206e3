//! Joins catalogs. `merge_catalogs!` runs these steps in const code, where each array's length must
//! be known before the next step; per-caller guides run them once at run time.

mod order;
mod refusals;

use skills_core::tables::{At, Tree, TreeCell};
use skills_core::wording::BREAK;
use skills_core::{Size, Text};

pub use self::order::{skill_count, tree_count, trees};
#[cfg(feature = "mcp")]
use crate::Catalog;
use crate::catalog::{Merged, Parts, Slot};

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
        if parts.name_clash(&mut message)
            || parts.uri_clash(&mut message)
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
        write_description(&self.parts, text);
        write_instructions(self.parts.trees, text);
    }

    /// The finished parts, given [`Self::text`].
    pub const fn finish(&self, text: &'static [u8]) -> Parts {
        let Ok(text) = str::from_utf8(text) else { unreachable!() };
        let (description, instructions) = text.split_at(self.description.bytes);
        Parts::Merged(Merged { description, instructions, ..self.parts })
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
    order::gather(catalogs, trees);
    let order = vec![Slot::FIRST; skill_count(trees)].leak();
    Slot::sort(trees, order);
    let merge =
        Merge::new(trees, order, &mut [0; crate::budget::MESSAGE_BYTES]).map_err(str::to_owned)?;
    let text = skills_core::render(|text| merge.write(text)).leak();
    Ok(Box::leak(Box::new(merge.finish(text.as_bytes()))).catalog())
}
