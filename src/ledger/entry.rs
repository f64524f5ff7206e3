//! One line of the ledger. Every later release must read what this one writes.

use serde::{Deserialize, Serialize};

pub(crate) const VERSION: u64 = 1;

/// How a run ended.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Ok,
    Failed,
    Timeout,
}

/// What a script said of its tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reporting {
    /// It gave a usable `_usage`, which may be an explicit zero.
    Reported,
    /// It gave no `_usage`.
    #[default]
    Unreported,
    /// It gave a `_usage` that cannot be used.
    Malformed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    #[serde(rename = "usage")]
    pub reporting: Reporting,
    /// What the run is charged.
    pub tokens: u64,
    pub model: Option<String>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub version: u64,
    pub time: jiff::Timestamp,
    pub skill: String,
    pub status: Status,
    /// It failed, but exited with 0, so it could have reported its tokens.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ran_to_end: bool,
    pub duration_ms: u64,
    #[serde(flatten)]
    pub usage: Usage,
}

impl crate::json_lines::Line for Entry {
    const FILE: &str = "the ledger";

    fn is_known(&self) -> bool {
        self.version == VERSION
    }
}
