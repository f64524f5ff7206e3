//! Picks skills and groups by the names that a user typed.

use std::collections::BTreeMap;

use skills_core::near::did_you_mean;
use skills_runtime::{CatalogRef, SkillRef};

use crate::{Error, ErrorKind, Result};

/// The skill called `name`, or an error that suggests the nearest.
pub fn skill<'a>(catalog: &CatalogRef<'a>, name: &str) -> Result<SkillRef<'a>> {
    catalog.skill(name).ok_or_else(|| {
        let namesakes = Vec::from_iter(catalog.namesakes(name).map(|skill| skill.name()));
        if !namesakes.is_empty() {
            let message = format!(
                "several groups have a skill `{name}`; name one of {}",
                namesakes.join(", ")
            );
            return Error::new(ErrorKind::UnknownSkill, message);
        }
        let names = || catalog.skills().map(|skill| skill.name());
        let prefixed = names().find(|other| other.ends_with(&format!("-{name}")));
        let help = did_you_mean(prefixed.unwrap_or(name), names(), "`list` shows them all");
        Error::new(ErrorKind::UnknownSkill, format!("no skill is named `{name}`; {help}"))
    })
}

/// The groups that `written` means, or an error that lists those there are.
pub fn groups(catalog: &CatalogRef, written: &[String]) -> Result<Vec<String>> {
    let known = Vec::from_iter(catalog.groups());
    let find = |written: &String| {
        let group = skills_core::slug(written);
        let help = match &known[..] {
            _ if known.contains(&group.as_str()) => return Ok(group),
            [] => "these skills have no groups, which `[groups]` or `marketplace` in the settings would give".into(),
            _ => format!("the groups are {}", known.join(", ")),
        };
        Err(Error::new(ErrorKind::InvalidInput, format!("no group is named `{written}`; {help}")))
    };
    written.iter().map(find).collect()
}

/// Refuses `skills` that cannot lie side by side under their bare names.
pub fn refuse_namesakes<'a>(skills: impl IntoIterator<Item = SkillRef<'a>>) -> Result<()> {
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for skill in skills {
        names.entry(skill.bare_name()).or_default().push(skill.name());
    }
    let clashes: Vec<_> =
        names.values().filter(|same| same.len() > 1).map(|same| same.join(" and ")).collect();
    if clashes.is_empty() {
        return Ok(());
    }
    let message =
        format!("one flat list cannot hold two skills of one name:\n  {}", clashes.join("\n  "));
    Err(Error::new(ErrorKind::NameClash, message))
}
