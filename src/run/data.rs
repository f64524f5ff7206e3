//! The folder in which a skill's script keeps its data. Every later release must find what this one made.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skills_core::SkillId;
use skills_runtime::SkillRef;

/// Has a file for each data folder, which lists who has used it, the first owner first. It lies
/// beside them, out of scripts' way.
const OWNERS: &str = ".owners";

#[derive(Serialize, Deserialize)]
struct Owner {
    group: Option<String>,
    folder: String,
}

impl Owner {
    fn of(skill: SkillRef) -> Self {
        Self { group: skill.id().group.map(str::to_owned), folder: skill.folder().into() }
    }

    /// Which of `skill` and its namesakes this is. A new namesake can change a skill's home group,
    /// and a move its folder, so either one will do.
    fn among<'a>(&self, skill: SkillRef<'a>) -> Option<SkillRef<'a>> {
        let in_folder = skill
            .with_namesakes()
            .find(|other| other.folders().any(|folder| folder == self.folder));
        in_folder.or_else(|| {
            skill.with_namesakes().find(|other| other.id().group == self.group.as_deref())
        })
    }
}

fn owners(data: &Path, name: &str) -> Vec<Owner> {
    let bytes = fs::read(data.join(OWNERS).join(name)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// Whether the first owner that the tree still has is `skill`. `None` if it has none of them.
fn is_owned_by(owners: &[Owner], skill: SkillRef) -> Option<bool> {
    owners.iter().find_map(|owner| owner.among(skill)).map(|owner| owner.name() == skill.name())
}

/// The folder of `skill`, which is made if need be. A script that keeps no data must still run
/// where that fails.
pub(super) fn folder(skill: SkillRef) -> Option<PathBuf> {
    let data = dirs::data_dir()?.join("skillbake/data");
    let _lock = skills_disk::lock(&data).ok()?;
    let name = choose(&data, skill);
    fs::create_dir_all(data.join(&name)).ok()?;
    let mut owners = owners(&data, &name);
    if is_owned_by(&owners, skill).is_none() {
        owners.push(Owner::of(skill));
        fs::create_dir_all(data.join(OWNERS)).ok()?;
        fs::write(data.join(OWNERS).join(&name), serde_json::to_vec(&owners).ok()?).ok()?;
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
    let is_own = |name: &&String| is_owned_by(&owners(data, name), skill) == Some(true);
    // A folder that records no owner goes to the first skill that runs with it.
    let is_free = |name: &&String| !skill.has_namesake() || owners(data, name).is_empty();
    if let Some(name) = existing.iter().find(is_own).or_else(|| existing.iter().find(is_free)) {
        return name.clone();
    }
    // A namesake that had this home group before may have made the usual one.
    let mut numbered =
        [new.clone()].into_iter().chain((2..).map(|number| format!("{new}+{number}")));
    numbered.find(|name| !data.join(name).is_dir() || is_own(&name)).unwrap_or(new.clone())
}
