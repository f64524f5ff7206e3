//! Sums a ledger line by line.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::Serialize;

use super::entry::{Entry, Reporting, Status, VERSION};
use crate::Context;
use crate::Result;

/// Far beyond any line that we write, so that a damaged file cannot fill the memory.
const MAX_LINE: u64 = 64 << 10;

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
    pub skipped_lines: u64,
    #[serde(skip)]
    pub first_skipped_line: Option<u64>,
}

impl Totals {
    pub fn read(path: &Path) -> Result<Self> {
        File::open(path)
            .and_then(|file| Self::sum(BufReader::new(file)))
            .on("read the ledger", path)
    }

    fn sum(mut ledger: impl BufRead) -> io::Result<Self> {
        let (mut totals, mut line) = (Self::default(), Vec::new());
        for number in 1.. {
            line.clear();
            if ledger.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            if !line.ends_with(b"\n") {
                ledger.skip_until(b'\n')?;
            }
            let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            match serde_json::from_slice::<Entry>(json) {
                Ok(entry) if entry.version == VERSION => totals.add(entry),
                _ if json.is_empty() => {}
                _ => {
                    totals.skipped_lines += 1;
                    totals.first_skipped_line.get_or_insert(number);
                }
            }
        }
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
