//! Replaces folders so that a failed or killed run leaves each one whole, old or new.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::Doing;

/// A scratch folder inside `parent`, which no other run changes for as long as this lives.
pub(crate) struct Staging {
    parent: PathBuf,
    scratch: PathBuf,
    _lock: File,
}

impl Staging {
    /// Waits for other runs, then clears up after one that was killed.
    pub fn open(parent: &Path, label: &str) -> Result<Self> {
        fs::create_dir_all(parent).on("create", parent)?;
        // Locking the folder itself leaves no file behind, but only Unix can.
        let lock = if cfg!(unix) {
            File::open(parent)
        } else {
            File::create(parent.join(".skillbake-lock"))
        };
        let lock = lock.and_then(|file| file.lock().map(|()| file)).on("lock", parent)?;
        let staging = Self {
            parent: parent.to_owned(),
            scratch: parent.join(format!(".skillbake-{label}.tmp")),
            _lock: lock,
        };
        staging.clear().on("clear", &staging.scratch)?;
        for part in ["", "new", "old", "removed"] {
            fs::create_dir(staging.scratch.join(part)).on("create", &staging.scratch)?;
        }
        Ok(staging)
    }

    /// Where to build what will be called `name`.
    pub fn draft(&self, name: impl AsRef<OsStr>) -> PathBuf {
        self.scratch.join("new").join(name.as_ref())
    }

    /// Puts the draft of `name` in place, in one step where the system can.
    pub fn publish(&self, name: impl AsRef<OsStr>) -> Result<()> {
        let (draft, target) = (self.draft(&name), self.parent.join(name.as_ref()));
        if draft.is_dir() && target.symlink_metadata().is_ok() {
            if exchange(&draft, &target) {
                return Ok(());
            }
            // `clear` moves this back if the run ends before the next step.
            fs::rename(&target, self.scratch.join("old").join(name.as_ref()))
                .on("replace", &target)?;
        }
        fs::rename(&draft, &target).on("write", &target)
    }

    /// Takes `name` away in one step.
    pub fn remove(&self, name: &str) -> Result<()> {
        let target = self.parent.join(name);
        match fs::rename(&target, self.scratch.join("removed").join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            moved => moved.on("remove", &target),
        }
    }

    fn clear(&self) -> io::Result<()> {
        match self.scratch.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            Ok(metadata) if !metadata.is_dir() => return Err(ErrorKind::NotADirectory.into()),
            other => other?,
        };
        for entry in fs::read_dir(self.scratch.join("old")).into_iter().flatten() {
            let entry = entry?;
            let home = self.parent.join(entry.file_name());
            if home.symlink_metadata().is_err() {
                fs::rename(entry.path(), home)?;
            }
        }
        fs::remove_dir_all(&self.scratch)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // The next run tries again, and reports what stops it.
        let _ = self.clear();
    }
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(a: &Path, b: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}
