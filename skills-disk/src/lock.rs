//! Lets one run at a time change a folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

use same_file::Handle;

use crate::Result;
use crate::error::Context;

/// A folder that no other run holds for as long as this lives.
pub struct Lock {
    _held: Handle,
}

/// Creates `folder` if need be, and waits until no other run holds it.
pub fn lock(folder: &Path) -> Result<Lock> {
    loop {
        if let Some(lock) = acquire(folder, |file| file.lock().map(|()| true))? {
            return Ok(lock);
        }
    }
}

/// The same, but gives `None` instead of waiting.
pub(crate) fn try_lock(folder: &Path) -> Result<Option<Lock>> {
    acquire(folder, |file| match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(false),
        locked => Ok(locked.map(|()| true)?),
    })
}

fn acquire(folder: &Path, take: impl Fn(&File) -> io::Result<bool>) -> Result<Option<Lock>> {
    fs::create_dir_all(folder).on("create", folder)?;
    // Locking the folder itself leaves no file behind, but only Unix can.
    let path = if cfg!(unix) { folder.to_owned() } else { folder.join(".skillbake-lock") };
    let attempt = || {
        let file = if cfg!(unix) { File::open(&path) } else { File::create(&path) }?;
        let (is_taken, held) = (take(&file)?, Handle::from_file(file)?);
        // The run before us may have taken away the folder that it had created.
        io::Result::Ok(
            (is_taken && Handle::from_path(&path)? == held).then_some(Lock { _held: held }),
        )
    };
    match attempt() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        attempt => attempt.on("lock", folder),
    }
}
