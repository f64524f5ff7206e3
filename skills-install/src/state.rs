//! What stands at a skill's place, and whose it is.

use std::path::{Path, PathBuf};

use skills_disk::listing::{self, Difference, DifferenceKind, Listing};

use crate::Result;
use crate::owner::{DEFAULT_NAME, Owner, Release};
use crate::receipt::Installed;

pub(crate) enum Ownership {
    Absent,
    /// We installed it, and it is unedited, though files may have been deleted.
    Ours,
    /// We installed it, and it has these edits.
    Edited(String),
    /// It is a folder that the receipt does not name.
    Unrecorded,
    /// It is somebody else's, for this reason.
    Foreign(String),
}

pub(crate) struct State {
    pub ownership: Ownership,
    pub folder: PathBuf,
    /// All that is there.
    pub found: Listing,
    /// What we wrote there.
    written: Listing,
}

const NOT_OURS: &str = "it is there already, and this program did not install it";

impl State {
    /// `offered` is the release that is to be installed. A copy from its tree is ours as well.
    pub fn read(
        folder: &Path,
        installed: Option<&Installed>,
        owner: &Owner,
        offered: Option<&Release>,
    ) -> Result<Self> {
        let (found, written) = Default::default();
        let mut state =
            Self { ownership: Ownership::Absent, folder: folder.into(), found, written };
        let Ok(metadata) = folder.symlink_metadata() else { return Ok(state) };
        state.found = listing::scan(folder)?;
        state.ownership = match installed {
            _ if !metadata.is_dir() => Ownership::Foreign(NOT_OURS.into()),
            None => Ownership::Unrecorded,
            Some(installed)
                if installed.may_belong_to(owner)
                    || offered.is_some_and(|release| release.has_tree_of(&installed.release)) =>
            {
                state.compare(installed)
            }
            Some(Installed { owner: other, .. }) => Ownership::Foreign(match &other.program {
                Some(program) => format!("the program `{program}` installed it"),
                None if other.catalog == DEFAULT_NAME && owner.catalog == DEFAULT_NAME => {
                    format!(
                        "it was installed from another tree that is also called `{DEFAULT_NAME}`; give each its own `name` setting"
                    )
                }
                None => format!("it was installed from the catalog `{}`", other.catalog),
            }),
        };
        Ok(state)
    }

    fn compare(&mut self, installed: &Installed) -> Ownership {
        let edits = |files: &Listing| {
            let mut edits = self.differences(files);
            edits.retain(|edit| edit.kind() != DifferenceKind::Missing);
            edits
        };
        let mut versions = [&installed.files].into_iter().chain(&installed.previous);
        let (ownership, written) = match versions.find(|files| edits(files).is_empty()) {
            Some(files) => (Ownership::Ours, files),
            None => {
                (Ownership::Edited(listing::summarize(&edits(&installed.files))), &installed.files)
            }
        };
        self.written = written.clone();
        ownership
    }

    /// Neither litter nor line ends count.
    fn differences(&self, files: &Listing) -> Vec<Difference> {
        listing::edits(&listing::with_line_ends_of(&self.folder, &self.found, files), files)
    }

    pub fn is_recorded(&self) -> bool {
        matches!(self.ownership, Ownership::Ours | Ownership::Edited(_))
    }

    /// Other line ends pass, unless they are what we wrote: then the catalog has corrected them.
    pub fn holds(&self, files: &Listing) -> bool {
        let is_corrected = || self.is_recorded() && self.written != *files;
        !matches!(self.ownership, Ownership::Absent)
            && (listing::edits(&self.found, files).is_empty()
                || (self.differences(files).is_empty() && !is_corrected()))
    }

    /// The version that the receipt must still name while an update is under way.
    pub fn replaceable(&self) -> Option<Listing> {
        match self.ownership {
            Ownership::Ours => Some(self.written.clone()),
            Ownership::Unrecorded => Some(self.found.clone()),
            _ => None,
        }
    }

    /// Why putting `next` in its place would lose somebody's work.
    pub fn objection(&self, next: &Listing) -> Option<String> {
        match &self.ownership {
            Ownership::Absent | Ownership::Ours => None,
            Ownership::Edited(edits) => {
                Some(format!("it was edited after it was installed ({edits})"))
            }
            Ownership::Unrecorded => {
                self.differences(next).iter().any(listing::is_work).then(|| NOT_OURS.into())
            }
            Ownership::Foreign(why) => Some(why.clone()),
        }
    }

    /// The files that we did not write, and that are gone once `next` takes its place.
    pub fn lost(&self, name: &str, next: &Listing) -> Vec<String> {
        let work = |files| self.differences(files).into_iter().filter(listing::is_work);
        let gone: std::collections::HashSet<_> =
            work(next).map(|edit| edit.path().to_owned()).collect();
        work(&self.written)
            .filter(|edit| gone.contains(edit.path()))
            .map(|edit| format!("{name}/{}", edit.path()).trim_end_matches('/').to_owned())
            .collect()
    }
}
