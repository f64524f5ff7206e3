//! What changed in one skill.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Map, Value};
use skills_compiler::__private::estimate_tokens;
use skills_runtime::{File, Skill};

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Pair<T> {
    pub before: T,
    pub after: T,
}

impl<T> Pair<T> {
    pub fn of<S>([before, after]: [S; 2], mut get: impl FnMut(S) -> T) -> Self {
        Self { before: get(before), after: get(after) }
    }
}

#[derive(Serialize)]
pub(crate) struct Changed {
    pub name: &'static str,
    pub fields: BTreeMap<String, Pair<Value>>,
    pub files: Vec<ChangedFile>,
    /// Its routing line, if that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Pair<&'static str>>,
    /// Of SKILL.md, which every use of the skill costs.
    pub tokens: Pair<u64>,
}

#[derive(Serialize)]
pub(crate) struct ChangedFile {
    pub path: String,
    pub change: &'static str,
    #[serde(skip)]
    pub is_script: bool,
    pub tokens: Pair<u64>,
}

pub(crate) fn tokens(file: File) -> u64 {
    tokens_of(file.bytes())
}

fn tokens_of(bytes: &[u8]) -> u64 {
    with_line_feeds(bytes).map_or(0, |text| estimate_tokens(&text))
}

/// Git may write other line ends than the working tree has, and still call it unchanged.
fn with_line_feeds(bytes: &[u8]) -> Option<String> {
    Some(str::from_utf8(bytes).ok()?.replace("\r\n", "\n"))
}

fn differ(old: &[u8], new: &[u8]) -> bool {
    old != new && with_line_feeds(old).is_none_or(|old| Some(old) != with_line_feeds(new))
}

/// Its frontmatter, with each key of `metadata` on its own.
pub(super) fn fields(skill: Skill) -> Map<String, Value> {
    let mut fields: Map<_, _> = serde_json::from_str(skill.frontmatter_json()).unwrap_or_default();
    if let Some(Value::Object(metadata)) = fields.get("metadata").cloned() {
        fields.remove("metadata");
        fields.extend(metadata.into_iter().map(|(key, value)| (format!("metadata.{key}"), value)));
    }
    fields
}

/// The bytes and executable bit of each file that ships with it.
fn files(skill: Skill) -> BTreeMap<String, (&'static [u8], bool)> {
    let own = skill.files().map(|file| (file.path().into(), (file.bytes(), file.is_executable())));
    own.chain(
        skill.shared_files().map(|(path, bytes, is_executable)| {
            (format!("(shared) {path}"), (bytes, is_executable))
        }),
    )
    .collect()
}

impl Changed {
    /// `None` if the agent gets the same of both.
    pub fn between(old: Skill, new: Skill) -> Option<Self> {
        let both = [old, new];
        let written = Pair::of(both, fields);
        let shipped = Pair::of(both, files);
        let keys = written.before.keys().chain(written.after.keys());
        let value = |key: &String| {
            Pair::of([&written.before, &written.after], |fields| {
                fields.get(key).cloned().unwrap_or_default()
            })
        };
        let mut fields = BTreeMap::from_iter(keys.map(|key| (key.clone(), value(key))));
        fields.insert("groups".into(), Pair::of(both, |skill| skill.groups().collect()));
        fields.retain(|_, value| value.before != value.after);
        // The settings can change a routing line too.
        if old.summary() != new.summary()
            && !["description", "metadata.summary"].iter().any(|key| fields.contains_key(*key))
        {
            fields.insert("summary".into(), Pair::of(both, |skill| skill.summary().into()));
        }
        let file = |path: &String| {
            let sides = [shipped.before.get(path), shipped.after.get(path)];
            let change = match sides {
                [None, _] => "added",
                [_, None] => "removed",
                [Some(old), Some(new)] if differ(old.0, new.0) => "changed",
                [Some((_, false)), Some((_, true))] => "made executable",
                [Some((_, true)), Some((_, false))] => "no longer executable",
                _ => return None,
            };
            let tokens = Pair::of(sides, |side| side.map_or(0, |(bytes, _)| tokens_of(bytes)));
            // Only a file of the shared package is not the skill's own.
            let is_script =
                new.file(path).is_none_or(|file| file.kind() == skills_core::FileKind::Script);
            Some(ChangedFile { path: path.clone(), change, is_script, tokens })
        };
        let files = Vec::from_iter(
            BTreeSet::from_iter(shipped.before.keys().chain(shipped.after.keys()))
                .into_iter()
                .filter_map(file),
        );
        (!fields.is_empty() || !files.is_empty()).then(|| Self {
            name: new.name(),
            fields,
            files,
            summary: Some(Pair::of(both, |skill| skill.summary()))
                .filter(|summary| summary.before != summary.after),
            tokens: Pair::of(both, |skill| tokens(skill.entry())),
        })
    }
}
