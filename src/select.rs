//! Picks skills by name.

use std::collections::BTreeMap;

use skills_compiler::__private::did_you_mean;
use skills_runtime::{Catalog, Skill};

use crate::{Error, Result};

/// The skill called `name`, or an error that suggests the nearest.
pub(crate) fn find(catalog: &Catalog, name: &str) -> Result<Skill> {
    catalog.skill(name).ok_or_else(|| {
        let names = || catalog.skills().map(|skill| skill.name());
        let prefixed = names().find(|other| other.ends_with(&format!("-{name}")));
        let help = did_you_mean(prefixed.unwrap_or(name), names(), "`list` shows them all");
        Error::new(format!("no skill is named `{name}`; {help}"))
    })
}

/// `wanted` and every skill that they refer to, however indirectly.
pub(crate) fn with_siblings(catalog: &Catalog, mut wanted: Vec<Skill>) -> Vec<Skill> {
    let mut all = BTreeMap::new();
    while let Some(skill) = wanted.pop() {
        if all.insert(skill.name(), skill).is_none() {
            wanted.extend(skill.siblings().filter_map(|name| catalog.skill(name)));
        }
    }
    all.into_values().collect()
}
