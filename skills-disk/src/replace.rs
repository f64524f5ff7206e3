//! Replaces one file in one step, and keeps its owner and its mode.

use std::fs;
use std::io;
use std::path::Path;

use crate::error::Context;
use crate::files::{resolve, write_new};
use crate::staging::{Staging, exchange};
use crate::{Error, ErrorKind, Result};

/// Writes `file`, whatever it holds.
pub fn replace_file(file: &Path, bytes: &[u8]) -> Result<()> {
    write(file, None, bytes)
}

/// Writes `file` if it still holds `before`. A missing file holds nothing.
pub fn edit_file(file: &Path, before: &[u8], after: &[u8]) -> Result<()> {
    write(file, Some(before), after)
}

fn write(named: &Path, before: Option<&[u8]>, bytes: &[u8]) -> Result<()> {
    let file = resolve(named)?;
    let parent = file.parent().unwrap_or(&file);
    let name = file.file_name().unwrap_or_default();
    let staging = Staging::open(parent, "file")?;
    let draft = staging.draft(name);
    write_new(&draft, bytes, false)?;
    let is_unchanged =
        |file: &Path| before.is_none_or(|before| fs::read(file).unwrap_or_default() == before);
    let saved_meanwhile = || {
        let message = format!(
            "{} was saved meanwhile, and is left as it is: run this again",
            named.display()
        );
        Err(Error::new(ErrorKind::ChangedMeanwhile, message))
    };
    if !is_unchanged(&file) {
        return saved_meanwhile();
    }
    let Some(old) = fs::metadata(&file).ok().filter(fs::Metadata::is_file) else {
        return fs::rename(&draft, &file).on("write", named);
    };
    if take_owner(&draft, &old).is_err() {
        // Only root can give a file away, so somebody else's is written in place.
        return fs::write(&file, bytes).on("write", named);
    }
    fs::set_permissions(&draft, old.permissions()).on("write", named)?;
    if !exchange(&draft, &file) {
        return fs::rename(&draft, &file).on("write", named);
    }
    // The draft's place now has the old file, so a save at the last moment can still be put back.
    if is_unchanged(&draft) {
        return Ok(());
    }
    fs::rename(&draft, &file).on("restore", named).and_then(|()| saved_meanwhile())
}

#[cfg(unix)]
fn take_owner(draft: &Path, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, chown};
    chown(draft, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn take_owner(_: &Path, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}
