//! The budgets, and how each one counts.

use crate::Size;

/// One key of the `[budgets]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// The description of `read_skill`.
    Description,
    /// The same text, for hosts that count bytes.
    DescriptionBytes,
    /// One routing line.
    Summary,
    /// The server's instructions.
    Instructions,
    /// The JSON that a catalog adds to `tools/list`.
    Surface,
    /// One answer for a SKILL.md.
    Document,
}

impl Budget {
    /// Every budget, in the order of its discriminant.
    pub const ALL: [Self; 6] = [
        Self::Description,
        Self::DescriptionBytes,
        Self::Summary,
        Self::Instructions,
        Self::Surface,
        Self::Document,
    ];

    /// The limit of a budget that is not set.
    pub const UNLIMITED: usize = u32::MAX as usize;

    /// Its key in skills.toml.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Description => "description",
            Self::DescriptionBytes => "description_bytes",
            Self::Summary => "summary",
            Self::Instructions => "instructions",
            Self::Surface => "surface",
            Self::Document => "document",
        }
    }

    /// The id of the rule that enforces it.
    pub const fn rule(self) -> &'static str {
        match self {
            Self::Description | Self::DescriptionBytes => "description-budget",
            Self::Summary => "long-summary",
            Self::Instructions => "instructions-budget",
            Self::Surface => "surface-budget",
            Self::Document => "long-document",
        }
    }

    /// What it limits, for messages.
    pub const fn subject(self) -> &'static str {
        match self {
            Self::Description | Self::DescriptionBytes => "the tool description",
            Self::Summary => "the summary",
            Self::Instructions => "the text of the server's instructions",
            Self::Surface => "the JSON added to tools/list",
            Self::Document => "the answer for this SKILL.md",
        }
    }

    /// Its limit when skills.toml is silent.
    pub const fn default_limit(self) -> usize {
        match self {
            Self::Description | Self::Instructions => 2048,
            Self::DescriptionBytes => Self::UNLIMITED,
            Self::Summary => 170,
            Self::Surface => 4096,
            Self::Document => 50_000,
        }
    }

    /// What it counts in.
    pub const fn unit(self) -> &'static str {
        match self {
            Self::DescriptionBytes | Self::Surface => "bytes",
            _ => "UTF-16 units",
        }
    }

    /// What a text of this size costs.
    pub const fn cost(self, size: Size) -> usize {
        match self {
            Self::DescriptionBytes => size.bytes,
            Self::Surface => size.json_bytes,
            _ => size.units,
        }
    }

    /// Says by how much `used` is over `limit`.
    pub const fn write_overrun(self, text: &mut crate::Text, used: usize, limit: usize) {
        text.push(self.subject()).push(" is ").number(used).push(" ").push(self.unit());
        text.push(", ")
            .number(used.saturating_sub(limit))
            .push(" over the budget of ")
            .number(limit);
    }
}
