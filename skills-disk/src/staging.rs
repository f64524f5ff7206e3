//! Replaces folders so that a failed or killed run leaves each one whole, old or new.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::Context;
use crate::listing::{self, Listing};
use crate::lock::{Lock, lock, try_lock};
use crate::{Error, Result};

/// A scratch folder inside `parent`, which no other run changes for as long as this lives.
pub struct Staging {
    parent: PathBuf,
    scratch: PathBuf,
    /// Files that were saved while the run was under way.
    kept: RefCell<Vec<String>>,
    _lock: Lock,
}

impl Staging {
    /// Waits for other runs, then clears up after one that was killed.
    pub fn open(parent: &Path, label: &str) -> Result<Self> {
        Self::under(lock(parent)?, parent, label)
    }

    /// The same, but gives `None` instead of waiting.
    pub fn try_open(parent: &Path, label: &str) -> Result<Option<Self>> {
        try_lock(parent)?.map(|lock| Self::under(lock, parent, label)).transpose()
    }

    fn under(lock: Lock, parent: &Path, label: &str) -> Result<Self> {
        let mut staging = Self {
            kept: RefCell::default(),
            parent: parent.to_owned(),
            scratch: parent.join(format!(".skillbake-{label}.tmp")),
            _lock: lock,
        };
        // A leftover that cannot be deleted, such as a file that a script wrote as root, blocks nothing.
        for number in 2.. {
            staging.restore().on("clear", &staging.scratch)?;
            if staging.delete() {
                break;
            }
            staging.scratch = parent.join(format!(".skillbake-{label}.{number}.tmp"));
        }
        for part in ["", "new", "old", "removed"] {
            fs::create_dir(staging.scratch.join(part)).on("create", &staging.scratch)?;
        }
        Ok(staging)
    }

    /// Where to build what will be called `name`.
    pub fn draft(&self, name: impl AsRef<OsStr>) -> PathBuf {
        self.scratch.join("new").join(name.as_ref())
    }

    /// Puts the draft of `name` in place, in one step where the system can, with the permissions of
    /// what was there. A folder that was there held `found` when the run decided to replace it.
    pub fn replace(&self, name: impl AsRef<OsStr>, found: &Listing) -> Result<()> {
        let draft = self.draft(&name);
        let target = self.parent.join(name.as_ref());
        let Ok(old) = target.symlink_metadata() else {
            return fs::rename(&draft, &target).on("write", &target);
        };
        if !draft.is_dir() {
            let permitted =
                if old.is_file() { fs::set_permissions(&draft, old.permissions()) } else { Ok(()) };
            return permitted.and_then(|()| fs::rename(&draft, &target)).on("write", &target);
        }
        if old.is_dir() {
            fs::set_permissions(&draft, old.permissions()).on("write", &draft)?;
            for folder in [&draft, &target] {
                unlock(folder);
            }
        }
        let mut aside = draft.clone();
        if !exchange(&draft, &target) {
            // `restore` moves this back if the run ends before the next step.
            aside = self.scratch.join("old").join(name.as_ref());
            fs::rename(&target, &aside)
                .and_then(|()| fs::rename(&draft, &target))
                .on("replace", &target)?;
        }
        self.rescue(&aside, &target, found)?;
        if old.is_dir() {
            fs::set_permissions(&target, old.permissions()).on("write", &target)
        } else {
            Ok(())
        }
    }

    /// Takes `name` away in one step. If it is a folder, it held `found` when the run decided so.
    pub fn remove(&self, name: &str, found: &Listing) -> Result<()> {
        let target = self.parent.join(name);
        let aside = self.scratch.join("removed").join(name);
        unlock(&target);
        match fs::rename(&target, &aside) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            moved => moved.on("remove", &target).and_then(|()| self.rescue(&aside, &target, found)),
        }
    }

    /// Moves back whatever was saved into a folder between the decision and its being put aside.
    fn rescue(&self, aside: &Path, home: &Path, found: &Listing) -> Result<()> {
        if !aside.symlink_metadata().is_ok_and(|old| old.is_dir()) {
            return Ok(());
        }
        for saved in listing::differences(&listing::scan(aside)?, found)
            .iter()
            .filter(|file| listing::is_work(file))
        {
            let place = home.join(saved.path());
            let moved = fs::create_dir_all(place.parent().unwrap_or(home))
                .and_then(|()| fs::rename(aside.join(saved.path()), &place));
            if moved.is_err() {
                // The new version has a folder where the file was, or the other way round.
                let whole = (1..)
                    .map(|number| home.with_extension(format!("saved-{number}")))
                    .find(|path| !path.exists());
                let whole = whole.unwrap_or_default();
                self.kept.borrow_mut().push(whole.display().to_string());
                return fs::rename(aside, &whole).on("keep", &place);
            }
            self.kept.borrow_mut().push(place.display().to_string());
        }
        Ok(())
    }

    /// Fails if any file was saved while the run was under way.
    pub fn finish(self) -> Result<()> {
        let kept = self.kept.take();
        if kept.is_empty() {
            return Ok(());
        }
        let message = format!(
            "these were saved while the run was under way, and are kept; all else is done\n  {}",
            kept.join("\n  ")
        );
        Err(Error::new(crate::ErrorKind::ChangedMeanwhile, message))
    }

    /// Moves back the folders that a killed run had put aside.
    fn restore(&self) -> io::Result<()> {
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
        Ok(())
    }

    /// Deletes all of the scratch folder that it can, and says whether that was everything.
    fn delete(&self) -> bool {
        if fs::remove_dir_all(&self.scratch).is_err() {
            for entry in WalkDir::new(&self.scratch).into_iter().flatten() {
                unlock(entry.path());
            }
            // One by one, so that no host finds a SKILL.md in what stays.
            for entry in WalkDir::new(&self.scratch).contents_first(true).into_iter().flatten() {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir(entry.path()));
            }
        }
        self.scratch.symlink_metadata().is_err()
    }
}

/// Lets its owner move and empty a read-only folder. If that fails, the next step says why.
fn unlock(folder: &Path) {
    #[cfg(unix)]
    if let Some(metadata) = folder.symlink_metadata().ok().filter(fs::Metadata::is_dir) {
        use std::os::unix::fs::PermissionsExt;
        let _ = fs::set_permissions(
            folder,
            PermissionsExt::from_mode(metadata.permissions().mode() | 0o700),
        );
    }
    #[cfg(not(unix))]
    let _ = folder;
}

impl Drop for Staging {
    fn drop(&mut self) {
        // The next run tries again, and reports what stops it.
        if self.restore().is_ok() {
            self.delete();
        }
    }
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
pub(crate) fn exchange(a: &Path, b: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
pub(crate) fn exchange(_: &Path, _: &Path) -> bool {
    false
}
