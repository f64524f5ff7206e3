//! token_usage.jsonl: one line a run. Every later release must read what this one writes.

mod totals;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use self::totals::{Total, Totals};
use crate::Doing;
use crate::{Error, ErrorKind, Result};

pub(crate) const VERSION: u64 = 1;
const FILE_NAME: &str = "token_usage.jsonl";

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

/// `named`, or else the ledger in the user's data folder.
pub(crate) fn path(named: Option<&Path>) -> Result<PathBuf> {
    let default = || Some(dirs::data_dir()?.join("skillbake").join(FILE_NAME));
    named.map(Path::to_owned).or_else(default).ok_or_else(|| {
        Error::new(ErrorKind::NoHome, "this user has no data folder: set HOME, or name a ledger")
    })
}

/// A ledger that is open for appending.
pub(crate) struct Ledger {
    file: File,
    path: PathBuf,
}

impl Ledger {
    pub fn open(path: PathBuf) -> Result<Self> {
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent).on("create", parent)?;
        }
        let file = OpenOptions::new()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .on("open the ledger", &path)?;
        Ok(Self { file, path })
    }

    /// Closing the file releases the lock.
    pub fn append(mut self, entry: &Entry) -> Result<()> {
        let mut write = || -> io::Result<()> {
            self.file.lock()?;
            let mut last = *b"\n";
            if self.file.metadata()?.len() > 0 {
                self.file.seek(SeekFrom::End(-1))?;
                self.file.read_exact(&mut last)?;
            }
            // A line that a crash tore must not take this one with it.
            let opening = if last == *b"\n" { "" } else { "\n" };
            self.file.write_all(format!("{opening}{}\n", serde_json::to_string(entry)?).as_bytes())
        };
        write().on("append to the ledger", &self.path)
    }
}
