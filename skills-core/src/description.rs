//! The description of `read_skill`, under each value of `routing`.

use crate::routing::{self, Entry, Space, Step};
use crate::wording::Wording;
use crate::{Limits, Size, Text};

/// The value of the `routing` setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routing {
    /// A line for each skill, whatever that costs.
    List,
    /// No skill is named.
    Search,
    /// The most that the budgets hold.
    Auto,
}

impl Routing {
    /// Every value, in the order of its discriminant.
    pub const ALL: [Self; 3] = [Self::List, Self::Search, Self::Auto];
}

/// All that the description is made from.
#[derive(Clone, Copy, Debug)]
pub struct Description<'a> {
    /// The wording. Its step is what gets worked out here.
    pub wording: Wording<'a>,
    /// The `routing` setting.
    pub routing: Routing,
    /// The budgets `description` as units, `description_bytes` as bytes and `surface` as JSON bytes.
    pub limits: Size,
    /// The skills that the model may pick.
    pub entries: &'a [Entry<'a>],
}

impl Description<'_> {
    /// The size of all but the list at `step`, with the whole surface as its JSON bytes.
    const fn frame(&self, step: Step) -> Size {
        let wording = Wording { step, ..self.wording };
        let mut text = Text::new(&mut []);
        wording.open(&mut text, self.entries.len());
        wording.close(&mut text);
        Size { json_bytes: wording.surface(text.size()), ..text.size() }
    }

    const fn space(&self) -> Space {
        let Size { bytes, units, json_bytes } = self.limits;
        let room = Limits { bytes, units, json_bytes, ..Limits::NONE };
        let names = match room.take(self.frame(Step::Names), 0) {
            Some(left) => left.plain_bytes(),
            None => 0,
        };
        Space { lines: room.take(self.frame(Step::Lines), 0), names }
    }

    /// The step in const code, which goes from names straight to a count.
    pub const fn unfolded_step(&self) -> Step {
        match self.routing {
            Routing::List => Step::Lines,
            Routing::Search => Step::Search,
            Routing::Auto => routing::unfolded_step(self.entries, self.space()),
        }
    }

    /// Writes the description at the step that [`Self::unfolded_step`] gave.
    pub const fn write_unfolded(&self, text: &mut Text, step: Step) {
        let wording = Wording { step, ..self.wording };
        wording.open(text, self.entries.len());
        match self.routing {
            Routing::List => routing::write_lines(self.entries, text, usize::MAX),
            Routing::Search => {}
            Routing::Auto => routing::write_unfolded(self.entries, text, step, self.space()),
        }
        wording.close(text);
    }

    /// The best step that fits, and the description at that step.
    #[cfg(feature = "alloc")]
    pub fn render(&self) -> (Step, alloc::string::String) {
        if self.routing != Routing::Auto {
            let step = self.unfolded_step();
            return (step, crate::render(|text| self.write_unfolded(text, step)));
        }
        let (step, list) = routing::list(self.entries, self.space());
        let wording = Wording { step, ..self.wording };
        let write = |text: &mut Text| {
            wording.open(text, self.entries.len());
            wording.close(text.push(&list));
        };
        (step, crate::render(write))
    }

    /// What the description says of each skill at `step`.
    #[cfg(feature = "alloc")]
    pub fn mentions(&self, step: Step) -> alloc::vec::Vec<routing::Mention> {
        let space = self.space();
        let cut = routing::longest_cut(self.entries, space.lines)
            .filter(|_| self.routing == Routing::Auto);
        routing::mentions(self.entries, step, space, cut.unwrap_or(usize::MAX))
    }

    /// Where the tree stands, and what each better step would take.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn routing_status(&self) -> RoutingStatus {
        let plain = |bytes| Size { bytes, units: bytes, json_bytes: bytes };
        let least = |step: Step| {
            let entries = self.entries.iter();
            let list = match step {
                Step::Lines => entries
                    .map(|entry| entry.line_size(routing::SHORTEST_SUMMARY))
                    .fold(plain(0), Size::plus),
                Step::Names => plain(entries.map(|entry| routing::item_bytes(entry.name, 1)).sum()),
                _ => plain(routing::bytes(&routing::families(self.entries, 0))),
            };
            (step, self.frame(step).plus(list))
        };
        let step = self.render().0;
        let better = Step::ALL.into_iter().filter(|other| *other < step.min(Step::Count));
        let mut better: alloc::vec::Vec<_> = better.map(least).collect();
        // One family for most of the catalog says little, so smaller ones are worth a budget too.
        let with_small_families = routing::bytes_of_small_families(self.entries);
        if step == Step::Families && with_small_families > self.space().names {
            better.push((step, self.frame(step).plus(plain(with_small_families))));
        }
        RoutingStatus { routing: self.routing, step, limits: self.limits, better }
    }
}

/// A tree's step, for reports.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug)]
pub struct RoutingStatus {
    /// The `routing` setting.
    pub routing: Routing,
    /// The step that it is on.
    pub step: Step,
    /// Its budgets, as in [`Description::limits`].
    pub limits: Size,
    /// Each better step, the best first, with the least budgets that reach it. Its own step is among
    /// them if one family holds most of the skills.
    pub better: alloc::vec::Vec<(Step, Size)>,
}
