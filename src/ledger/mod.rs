//! token_usage.jsonl: one line a run.

mod entry;
mod totals;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub use self::entry::Reporting;
pub(crate) use self::entry::{Entry, Status, Usage, VERSION};
pub(crate) use self::totals::{Total, Totals};
use crate::Context;
use crate::{Error, ErrorKind, Result};

const FILE_NAME: &str = "token_usage.jsonl";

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
