//! Lets one run at a time change a folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Result;
use crate::error::Context;

/// A folder that no other run holds for as long as this lives.
pub struct Lock {
    _held: File,
}

/// Creates `folder` if need be, and waits until no other run holds it.
pub fn lock(folder: &Path) -> Result<Lock> {
    loop {
        if let Some(lock) = acquire(folder, true)? {
            return Ok(lock);
        }
    }
}

/// The same, but gives `None` instead of waiting.
pub(crate) fn try_lock(folder: &Path) -> Result<Option<Lock>> {
    acquire(folder, false)
}

fn acquire(folder: &Path, may_wait: bool) -> Result<Option<Lock>> {
    fs::create_dir_all(folder).on("create", folder)?;
    match take(folder, may_wait) {
        // The run before us has taken away the folder that it had created.
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        taken => Ok(taken.on("lock", folder)?.map(|file| Lock { _held: file })),
    }
}

/// Locking the folder itself leaves no file behind.
#[cfg(not(windows))]
fn take(folder: &Path, may_wait: bool) -> io::Result<Option<File>> {
    use same_file::Handle;
    let file = File::open(folder)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) if may_wait => file.lock()?,
        Err(fs::TryLockError::WouldBlock) => return Ok(None),
        locked => locked?,
    }
    Ok((Handle::from_path(folder)? == Handle::from_file(file.try_clone()?)?).then_some(file))
}

/// A file that nobody else can open, and that Windows deletes once it is closed, also after a kill.
#[cfg(windows)]
fn take(folder: &Path, may_wait: bool) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const SHARING_VIOLATION: i32 = 32;
    // A file that is being deleted is refused as a forbidden one is, but not for long.
    let mut refusals = 0;
    loop {
        let mut options = File::options();
        options
            .write(true)
            .create(true)
            .truncate(false)
            .share_mode(0)
            .custom_flags(DELETE_ON_CLOSE);
        match options.open(folder.join(".skillbake-lock")) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => refusals = 0,
            Err(error) if error.kind() == ErrorKind::PermissionDenied && refusals < 50 => {
                refusals += 1
            }
            opened => return opened.map(Some),
        }
        if !may_wait {
            return Ok(None);
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
