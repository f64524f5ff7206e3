//! A catalog's budgets, in const code.

use skills_core::routing::Entry;
use skills_core::tables::{At, Tree, TreeCell};
use skills_core::wording::{BREAK, Wording};
use skills_core::{Budget, Size, Text};

use crate::Catalog;

/// The room for the message of a failed const check.
pub const MESSAGE_BYTES: usize = 2048;

/// The limit of one of the catalog's budgets.
pub const fn limit(catalog: &crate::CatalogRef, budget: Budget) -> usize {
    catalog.lead().count(At::limit(budget))
}

/// `budgets.footer`, if it is set.
pub fn footer_limit(catalog: &Catalog) -> Option<usize> {
    Some(catalog.lead().count(At::tree(TreeCell::FooterLimit))).filter(|limit| *limit > 0)
}

/// The skills that the model may pick.
pub fn routing_entries(catalog: &Catalog) -> impl Iterator<Item = Entry<'static>> {
    catalog.skills().filter(|skill| skill.is_routed()).map(|skill| skill.routing())
}

/// The routing step that the catalog is on.
#[cfg(feature = "alloc")]
pub fn routing_status(catalog: &Catalog) -> skills_core::description::RoutingStatus {
    let entries = alloc::vec::Vec::from_iter(routing_entries(catalog));
    let routing_status = catalog.lead().description(&entries).routing_status();
    // A merged catalog folds no names.
    skills_core::description::RoutingStatus { step: catalog.wording().step, ..routing_status }
}

/// What the tool's description says of each skill that the model may pick, in order.
#[cfg(feature = "alloc")]
pub fn mentions(
    catalog: &Catalog,
) -> alloc::vec::Vec<(&'static str, skills_core::routing::Mention)> {
    let entries = alloc::vec::Vec::from_iter(routing_entries(catalog));
    let mentions = catalog.lead().description(&entries).mentions(catalog.wording().step);
    entries.iter().map(|entry| entry.name).zip(mentions).collect()
}

/// The UTF-16 units of the tool's description before its list.
#[cfg(feature = "alloc")]
pub fn description_opening(catalog: &Catalog) -> usize {
    let mut text = Text::new(&mut []);
    catalog.wording().open(&mut text, routing_entries(catalog).count());
    text.size().units
}

/// The tool's description, but for any routing lines.
#[cfg(feature = "alloc")]
pub fn description_without_lines(catalog: &Catalog) -> alloc::string::String {
    let wording = catalog.wording();
    if wording.is_searched() {
        return catalog.tool_description().into();
    }
    skills_core::render(|text| {
        wording.open(text, 0);
        wording.close(text);
    })
}

/// What the catalog spends of a budget, or `None` for one that each skill has to itself.
pub const fn used(catalog: &Catalog, budget: Budget) -> Option<usize> {
    spent(
        &catalog.wording(),
        budget,
        Size::of(catalog.tool_description()),
        Size::of(catalog.instructions()),
    )
}

pub(crate) const fn spent(
    wording: &Wording,
    budget: Budget,
    description: Size,
    instructions: Size,
) -> Option<usize> {
    match budget {
        Budget::Description | Budget::DescriptionBytes => Some(budget.cost(description)),
        Budget::Instructions => Some(budget.cost(instructions)),
        Budget::Surface => Some(wording.surface(description)),
        Budget::Summary | Budget::Document => None,
    }
}

/// Writes by how much `used` is over the tree's limit, if it is.
pub(crate) const fn write_overrun(
    tree: &Tree,
    budget: Budget,
    used: usize,
    text: &mut Text,
) -> bool {
    let limit = tree.count(At::limit(budget));
    if used > limit {
        budget.write_overrun(text.push("[").push(budget.rule()).push("]: "), used, limit);
    }
    used > limit
}

/// Why the host's own `text` does not fit a budget of the catalog.
pub const fn host_overrun<'a>(
    catalog: &Catalog,
    budget: Budget,
    text: &str,
    buffer: &'a mut [u8],
) -> Option<&'a str> {
    let mut size = Size::of(text);
    if matches!(budget, Budget::Instructions) {
        size = size.plus(Size::of(BREAK)).plus(Size::of(catalog.instructions()));
    }
    let mut message = Text::new(buffer);
    if !write_overrun(catalog.lead(), budget, budget.cost(size), &mut message) {
        return None;
    }
    message.push("; shorten it, or raise `budgets.").push(budget.key()).push("` in skills.toml");
    Some(message.finish())
}
