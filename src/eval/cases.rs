//! Each skill's evals/cases.yaml.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use skills_compiler::__private::nearest;
use skills_runtime::Catalog;

use crate::error::Doing;
use crate::{Error, Result};

/// Other tools keep their own keys beside `triggering`.
#[derive(Deserialize)]
struct Cases {
    triggering: Option<Triggering>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Triggering {
    should_trigger: Option<Vec<String>>,
    should_not_trigger: Option<Vec<String>>,
}

pub(super) struct Case {
    pub skill: &'static str,
    pub phrase: String,
    pub should_trigger: bool,
}

pub(super) fn read(catalog: &Catalog, root: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for skill in catalog.skills() {
        let file = root.join(skill.folder()).join("evals/cases.yaml");
        let refuse = |why: String| Error::new(format!("{}: {why}", file.display()));
        if !file.is_file() {
            if file.with_extension("yml").exists() {
                return Err(refuse("it is called cases.yml; rename it".into()));
            }
            continue;
        }
        let text = fs::read_to_string(&file).on("read", &file)?;
        let help = "`triggering` holds `should_trigger` and `should_not_trigger`, each a list of phrases; quote a phrase with `: ` in it";
        let parsed: Option<Cases> = serde_yaml::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| refuse(format!("{error}\n{help}")))?;
        let Some(Cases { triggering, others }) = parsed else { continue };
        let ours = ["triggering", "should_trigger", "should_not_trigger"];
        if let Some(key) = others.keys().find(|key| nearest(key, ours).is_some()) {
            return Err(refuse(format!("`{key}` is misspelt or misplaced\n{help}")));
        }
        let Some(triggering) = triggering else { continue };
        for (phrases, should_trigger) in
            [(triggering.should_trigger, true), (triggering.should_not_trigger, false)]
        {
            for phrase in phrases.unwrap_or_default() {
                if phrase.trim().is_empty() {
                    return Err(refuse("a phrase is blank; remove it".into()));
                }
                cases.push(Case {
                    skill: skill.name(),
                    phrase: phrase.trim().to_owned(),
                    should_trigger,
                });
            }
        }
    }
    if cases.is_empty() {
        let help = "give a skill an evals/cases.yaml with a list of phrases at `triggering.should_trigger`";
        return Err(Error::new(format!(
            "no skill in {} has routing cases: {help}",
            root.display()
        )));
    }
    Ok(cases)
}
