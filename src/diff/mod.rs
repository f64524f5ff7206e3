//! What changes for the agent between two catalogs.

mod permissions;
mod reach;
mod repair;
pub(crate) mod report;
mod skill;
mod words;

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Serialize, Serializer};
use skills_runtime::__private::routing_status;
use skills_runtime::{Catalog, Skill};

use self::permissions::Permission;
use self::reach::{Described, LostCase};
use self::skill::{Changed, Pair};
use crate::eval::Cases;
use crate::past::renames::{self, Unmatched};
use crate::past::{Note, Since};
use crate::project::Loaded;

#[derive(Serialize)]
pub(crate) struct Diff {
    permissions: Vec<Permission>,
    lost_cases: Vec<LostCase>,
    /// How many cases were tried.
    cases: usize,
    skipped_files: Vec<String>,
    routing_step: Pair<&'static str>,
    has_worse_step: bool,
    fewer_described: BTreeMap<&'static str, Pair<Described>>,
    #[serde(serialize_with = "names")]
    added: Vec<Skill>,
    #[serde(serialize_with = "names")]
    removed: Vec<Skill>,
    renamed: Vec<Pair<&'static str>>,
    changed: Vec<Changed>,
    server_texts: BTreeMap<&'static str, Pair<String>>,
    /// Of every SKILL.md.
    tokens: Pair<u64>,
    unbumped_plugins: Vec<Unbumped>,
    accepted: Vec<Accepted>,
    /// The skills that have left every group.
    #[serde(serialize_with = "names")]
    ungrouped: Vec<Skill>,
}

/// A finding that the change has put in the baseline.
#[derive(Serialize)]
struct Accepted {
    rule: &'static str,
    path: String,
    message: String,
}

/// Takes the skills that were renamed out of `removed` and `added`.
fn take_renamed(removed: &mut Vec<Skill>, added: &mut Vec<Skill>) -> Vec<(Skill, Skill)> {
    let unmatched = |skills: &[Skill]| {
        Vec::from_iter(skills.iter().map(|skill| Unmatched {
            folders: skill.folders().collect(),
            text: skill.entry().text().unwrap_or_default(),
        }))
    };
    let places = renames::find(&unmatched(removed), &unmatched(added));
    let mut pairs = Vec::from_iter(places.into_iter().map(|(old, new)| (removed[old], added[new])));
    let taken: HashSet<_> = pairs.iter().flat_map(|(old, new)| [old.name(), new.name()]).collect();
    removed.retain(|skill| !taken.contains(skill.name()));
    added.retain(|skill| !taken.contains(skill.name()));
    pairs.sort_by_key(|(_, new)| new.name());
    pairs
}

/// A plugin whose skills changed while its version did not.
#[derive(Serialize)]
struct Unbumped {
    name: String,
    version: String,
}

fn names<S: Serializer>(skills: &[Skill], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(skills.iter().map(Skill::name))
}

impl Diff {
    /// `before` is `None` if there was no tree.
    pub fn between(
        before: Option<&Loaded>,
        after: &Loaded,
        Cases { cases, skipped }: Cases,
    ) -> Self {
        let old = before.map(|before| &before.catalog);
        let new = &after.catalog;
        let old_skills = || old.into_iter().flat_map(Catalog::skills);
        let named =
            |catalog: &Catalog, name| catalog.skill(name).filter(|skill| skill.name() == name);
        let was = |skill: &Skill| named(old?, skill.name());
        let mut removed =
            Vec::from_iter(old_skills().filter(|skill| named(new, skill.name()).is_none()));
        let mut added = Vec::from_iter(new.skills().filter(|skill| was(skill).is_none()));
        let renamed = take_renamed(&mut removed, &mut added);
        let same = new.skills().filter_map(|skill| Some((was(&skill)?, skill)));
        let kept = Vec::from_iter(same.chain(renamed.iter().copied()));

        let (edited, changed): (Vec<_>, Vec<_>) = kept
            .iter()
            .filter_map(|&(old, new)| Some(((old, new), Changed::between(old, new)?)))
            .unzip();
        let now_allowed = edited
            .iter()
            .map(|&(old, new)| (Some(old), new))
            .chain(added.iter().map(|new| (None, *new)));
        let touched = edited
            .iter()
            .chain(renamed.iter().filter(|(old, new)| old.folder() != new.folder()))
            .flat_map(|&(old, new)| [old, new])
            .chain(added.iter().chain(&removed).copied());
        let both = [old.unwrap_or(new), new];
        let steps = Pair::of(both, |catalog| routing_status(catalog).step);
        let tokens = |skill: Skill| skill::tokens(skill.entry());
        Self {
            permissions: now_allowed
                .flat_map(|(old, new)| permissions::between(old, new))
                .chain(permissions::of_shared(old, new))
                .collect(),
            accepted: Vec::new(),
            ungrouped: kept
                .iter()
                .filter(|(old, new)| old.groups().next().is_some() && new.groups().next().is_none())
                .map(|(_, new)| *new)
                .collect(),
            cases: cases.len(),
            skipped_files: skipped.iter().map(ToString::to_string).collect(),
            server_texts: server_texts(both),
            lost_cases: reach::lost_cases(both, &kept, cases),
            routing_step: Pair { before: steps.before.id(), after: steps.after.id() },
            has_worse_step: steps.after > steps.before,
            fewer_described: reach::fewer_described(both),
            tokens: Pair {
                before: old_skills().map(tokens).sum(),
                after: new.skills().map(tokens).sum(),
            },
            unbumped_plugins: before
                .map(|before| unbumped(before, after, &Vec::from_iter(touched)))
                .unwrap_or_default(),
            renamed: renamed
                .iter()
                .map(|&(old, new)| Pair::of([old, new], |skill| skill.name()))
                .collect(),
            added,
            removed,
            changed,
        }
    }

    pub fn accepting(mut self, since: &Since) -> Self {
        for (finding, _) in since.notes.iter().filter(|(_, note)| *note == Note::Accepted) {
            self.accepted.push(Accepted {
                rule: finding.rule().id(),
                path: finding.path().into(),
                message: finding.message().into(),
            });
        }
        self
    }

    /// What `--deny-regressions` refuses.
    pub fn has_regressions(&self) -> bool {
        self.has_worse_step || !self.lost_cases.is_empty()
    }
}

/// What the server tells the model beside the routing lines, where that differs.
fn server_texts(both: [&Catalog; 2]) -> BTreeMap<&'static str, Pair<String>> {
    let without_skills =
        |catalog: &Catalog| skills_runtime::__private::description_without_lines(catalog);
    let texts = [
        ("tool_prefix", Pair::of(both, |catalog| catalog.tool_prefix().into())),
        ("instructions", Pair::of(both, |catalog| catalog.instructions().into())),
        ("tool_description", Pair::of(both, without_skills)),
    ];
    texts.into_iter().filter(|(_, text)| text.before != text.after).collect()
}

fn unbumped(before: &Loaded, after: &Loaded, touched: &[Skill]) -> Vec<Unbumped> {
    let changed: HashSet<_> = touched.iter().flat_map(Skill::groups).collect();
    let versions: HashMap<_, _> =
        before.plugins.iter().map(|plugin| (&plugin.name, &plugin.version)).collect();
    let mut unbumped = Vec::new();
    for plugin in &after.plugins {
        if let Some(version) = &plugin.version
            && changed.contains(plugin.name.as_str())
            && versions.get(&plugin.name) == Some(&&plugin.version)
        {
            unbumped.push(Unbumped { name: plugin.name.clone(), version: version.clone() });
        }
    }
    // `pack --plugin` takes its version from the settings.
    if let Some(version) = after.catalog.version()
        && before.catalog.version() == Some(version)
        && !touched.is_empty()
    {
        unbumped.push(Unbumped { name: after.catalog.name().into(), version: version.into() });
    }
    unbumped
}
