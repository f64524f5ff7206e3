//! What stands at a skill's place, and whose it is.

use std::path::Path;

use skills_disk::listing::{self, DifferenceKind, Listing};

use crate::Result;
use crate::origin::Origin;
use crate::receipt::{Installed, Receipt};

const DEFAULT_NAME: &str = "skills";

/// Who installs.
#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub name: &'static str,
    /// Only a catalog with the default name needs one.
    pub origin: Option<Origin>,
}

impl Owner {
    pub fn new(name: &'static str, origin: impl FnOnce() -> Option<Origin>) -> Self {
        Self { name, origin: (name == DEFAULT_NAME).then(origin).flatten() }
    }

    /// A receipt without an origin belongs to whoever has the catalog's name.
    pub fn may_own(&self, installed: &Installed) -> bool {
        let origins = self.origin.as_ref().zip(installed.origin.as_ref());
        installed.catalog == self.name && origins.is_none_or(|(ours, theirs)| ours.is(theirs))
    }

    pub fn surely_owns(&self, installed: &Installed) -> bool {
        self.may_own(installed)
            && (self.name != DEFAULT_NAME || (self.origin.is_some() && installed.origin.is_some()))
    }
}

pub(crate) enum Standing {
    Absent,
    /// We installed it, and it is unedited.
    Ours,
    /// We installed it, and it has these edits.
    Edited(String),
    /// It is somebody else's, for this reason.
    Foreign(String),
}

pub(crate) struct State {
    pub standing: Standing,
    /// All that is there.
    pub found: Listing,
    /// What we wrote there.
    written: Listing,
}

impl State {
    pub fn read(dir: &Path, name: &str, receipt: &Receipt, owner: &Owner) -> Result<Self> {
        let Ok(metadata) = dir.join(name).symlink_metadata() else {
            return Ok(Self {
                standing: Standing::Absent,
                found: Listing::new(),
                written: Listing::new(),
            });
        };
        let found = listing::scan(&dir.join(name))?;
        let foreign = |why: String| (Standing::Foreign(why), Listing::new());
        let (standing, written) = match receipt.skills.get(name).filter(|_| metadata.is_dir()) {
            None => foreign("it is there already, and skillbake did not install it".into()),
            Some(installed) if installed.catalog != owner.name => {
                foreign(format!("it was installed from the catalog `{}`", installed.catalog))
            }
            Some(installed) if !owner.may_own(installed) => foreign(format!(
                "it was installed from another tree that is also called `{DEFAULT_NAME}`; give each its own `name` in skills.toml"
            )),
            Some(installed) => {
                let mut versions = [&installed.files].into_iter().chain(&installed.previous);
                match versions.find(|files| listing::edits(&found, files).is_empty()) {
                    Some(files) => (Standing::Ours, files.clone()),
                    None => {
                        let edits = listing::summarize(&listing::edits(&found, &installed.files));
                        (Standing::Edited(edits), installed.files.clone())
                    }
                }
            }
        };
        Ok(Self { standing, found, written })
    }

    pub fn holds(&self, files: &Listing) -> bool {
        !matches!(self.standing, Standing::Absent) && listing::edits(&self.found, files).is_empty()
    }

    /// The version that the receipt must still name while an update is under way.
    pub fn unedited(&self) -> Option<Listing> {
        matches!(self.standing, Standing::Ours).then(|| self.written.clone())
    }

    /// Why replacing it would lose somebody's work.
    pub fn objection(&self) -> Option<String> {
        match &self.standing {
            Standing::Absent | Standing::Ours => None,
            Standing::Edited(edits) => {
                Some(format!("it was edited after it was installed ({edits})"))
            }
            Standing::Foreign(why) => Some(why.clone()),
        }
    }

    /// The files that we did not write, and that are gone once `next` takes its place.
    pub fn lost(&self, name: &str, next: &Listing) -> Vec<String> {
        let sha256 =
            |files: &Listing, path: &str| files.get(path).map(|stamp| stamp.sha256.clone());
        let edits = listing::edits(&self.found, &self.written).into_iter();
        edits
            .filter(|edit| matches!(edit.kind(), DifferenceKind::Changed | DifferenceKind::Extra))
            .filter(|edit| sha256(next, edit.path()) != sha256(&self.found, edit.path()))
            .map(|edit| format!("{name}/{}", edit.path()).trim_end_matches('/').to_owned())
            .collect()
    }
}
