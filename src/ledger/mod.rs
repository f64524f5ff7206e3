//! token_usage.jsonl: one line a run.

mod entry;
mod totals;

use std::path::{Path, PathBuf};

pub use self::entry::Reporting;
pub(crate) use self::entry::{Entry, Status, Usage, VERSION};
pub(crate) use self::totals::{Total, Totals};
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
pub(crate) type Ledger = crate::json_lines::Appender<Entry>;
