//! The folder in which a skill's script keeps its data. Every later release must find what this one made.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skills_core::SkillId;
use skills_runtime::SkillRef;

/// Has a file for each data folder, which says whose it is. It lies beside them, out of scripts' way.
const OWNERS: &str = ".owners";

#[derive(PartialEq, Serialize, Deserialize)]
struct Owner {
    group: Option<String>,
    folder: String,
}

impl Owner {
    fn of(skill: SkillRef) -> Self {
        Self { group: skill.id().group.map(str::to_owned), folder: skill.folder().into() }
    }

    fn read(data: &Path, name: &str) -> Option<Self> {
        serde_json::from_slice(&fs::read(data.join(OWNERS).join(name)).ok()?).ok()
    }

    fn may_be(&self, skill: SkillRef) -> bool {
        skill.is(
            SkillId { name: skill.bare_name(), group: self.group.as_deref() },
            Some(&self.folder),
        )
    }

    fn is_surely(&self, skill: SkillRef) -> bool {
        self.may_be(skill)
            && (self.group.as_deref() == skill.id().group
                || skill.folders().any(|folder| folder == self.folder))
    }
}

/// The folder of `skill`, which is made if need be. A script that keeps no data must still run
/// where that fails.
pub(super) fn folder(skill: SkillRef) -> Option<PathBuf> {
    let data = dirs::data_dir()?.join("skillbake/data");
    let _lock = skills_disk::lock(&data).ok()?;
    let name = choose(&data, skill);
    fs::create_dir_all(data.join(&name)).ok()?;
    let owner = Owner::of(skill);
    if Owner::read(&data, &name).as_ref() != Some(&owner) {
        fs::create_dir_all(data.join(OWNERS)).ok()?;
        fs::write(data.join(OWNERS).join(&name), serde_json::to_vec(&owner).ok()?).ok()?;
    }
    Some(data.join(name))
}

fn choose(data: &Path, skill: SkillRef) -> String {
    let id = skill.id();
    let in_group = |group| SkillId { group, ..id }.file_name().to_string();
    let new = in_group(id.group.filter(|_| skill.has_namesake()));
    let groups = id.group.into_iter().chain(skill.groups()).map(Some).chain([None]);
    let mut existing = Vec::from_iter([new.clone()].into_iter().chain(groups.map(in_group)));
    existing.retain(|name| data.join(name).is_dir());
    let own = existing
        .iter()
        .find(|name| Owner::read(data, name).is_some_and(|owner| owner.is_surely(skill)));
    // A folder that records no owner goes to the first skill that runs with it.
    let free = || {
        existing.iter().find(|name| Owner::read(data, name).is_none_or(|owner| owner.may_be(skill)))
    };
    if let Some(name) = own.or_else(free) {
        return name.clone();
    }
    // A namesake that had this home group before may have made the usual one.
    let mut numbered =
        [new.clone()].into_iter().chain((2..).map(|number| format!("{new}+{number}")));
    numbered
        .find(|name| {
            !data.join(name).is_dir()
                || Owner::read(data, name).is_some_and(|owner| owner.may_be(skill))
        })
        .unwrap_or(new.clone())
}
