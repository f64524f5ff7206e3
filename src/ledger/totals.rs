//! Sums a ledger line by line.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::entry::{Entry, Reporting, Status};
use crate::Result;
use crate::json_lines::{self, Skipped};

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Total {
    pub tokens: u64,
    pub runs: u64,
    pub failed: u64,
    pub unreported: u64,
    pub malformed: u64,
}

impl Total {
    fn add(&mut self, entry: &Entry) {
        self.tokens = self.tokens.saturating_add(entry.usage.tokens);
        self.runs += 1;
        self.failed += u64::from(entry.status != Status::Ok);
        // A run that broke off had no chance to report.
        let could_report = entry.status == Status::Ok || entry.ran_to_end;
        self.unreported +=
            u64::from(entry.usage.reporting == Reporting::Unreported && could_report);
        self.malformed += u64::from(entry.usage.reporting == Reporting::Malformed);
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Totals {
    pub total: Total,
    pub by_skill: BTreeMap<String, Total>,
    pub by_model: BTreeMap<String, Total>,
    pub by_day: BTreeMap<String, Total>,
    pub not_reporting: Vec<String>,
    #[serde(flatten)]
    pub skipped: Skipped,
}

impl Totals {
    pub fn read(path: &Path) -> Result<Self> {
        let mut totals = Self::default();
        totals.skipped = json_lines::read(path, |entry| totals.add(entry))?;
        let silent =
            totals.by_skill.iter().filter(|(_, total)| total.unreported + total.malformed > 0);
        totals.not_reporting = silent.map(|(skill, _)| skill.clone()).collect();
        Ok(totals)
    }

    fn add(&mut self, entry: Entry) {
        self.total.add(&entry);
        self.by_skill.entry(entry.skill.clone()).or_default().add(&entry);
        self.by_model
            .entry(entry.usage.model.clone().unwrap_or_else(|| "unknown".into()))
            .or_default()
            .add(&entry);
        self.by_day
            .entry(jiff::tz::Offset::UTC.to_datetime(entry.time).date().to_string())
            .or_default()
            .add(&entry);
    }
}
