//! What a skill may do that it could not before, or no longer may.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Map, Value};
use skills_core::FileKind;
use skills_runtime::{Catalog, File, Skill};

use super::skill::{Pair, fields};
use crate::powers::{FIELDS, commands};

#[derive(Serialize)]
pub(crate) struct Permission {
    pub name: &'static str,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Change {
    Field {
        key: &'static str,
        #[serde(flatten)]
        values: Pair<Value>,
    },
    Script {
        path: &'static str,
    },
    Executable {
        path: &'static str,
    },
    /// Claude Code runs it when it loads the installed skill.
    Command {
        command: &'static str,
    },
}

fn is_script(file: File) -> bool {
    file.kind() == FileKind::Script
}

/// The script fields are as `run` gets them, wherever the frontmatter has them.
fn value(skill: Skill, written: &Map<String, Value>, key: &str) -> Value {
    match key {
        "runtime_requirements" if skill.runtime_requirements().next().is_some() => {
            skill.runtime_requirements().collect()
        }
        "requires_venv" if skill.requires_venv() => true.into(),
        "runtime_requirements" | "requires_venv" => Value::Null,
        _ => written.get(key).cloned().unwrap_or_default(),
    }
}

/// `old` is `None` for a new skill.
pub(super) fn between(old: Option<Skill>, new: Skill) -> impl Iterator<Item = Permission> {
    let sides = [old, Some(new)].map(|skill| skill.map(|skill| (skill, fields(skill))));
    let of_fields = FIELDS.into_iter().filter_map(move |key| {
        let values = Pair::of(sides.each_ref(), |side| {
            side.as_ref().map(|(skill, written)| value(*skill, written, key)).unwrap_or_default()
        });
        (values.before != values.after).then_some(Change::Field { key, values })
    });
    let of_files = new.files().filter_map(move |file| {
        let path = file.path();
        let was = old.and_then(|old| old.file(file.path()));
        if file.is_executable() && !was.is_some_and(|was| was.is_executable()) {
            return Some(Change::Executable { path });
        }
        (is_script(file) && !was.is_some_and(is_script)).then_some(Change::Script { path })
    });
    let known = old.map(commands).unwrap_or_default();
    let of_text = commands(new).into_iter().filter(move |command| !known.contains(command));
    let all = of_fields.chain(of_text.map(|command| Change::Command { command })).chain(of_files);
    all.map(move |change| Permission { name: new.name(), change })
}

/// The new files of the `shared` package, which every skill's script can import.
pub(super) fn of_shared(old: Option<&Catalog>, new: &Catalog) -> Vec<Permission> {
    let paths = |catalog: &Catalog| {
        BTreeSet::from_iter(
            catalog.skills().flat_map(|skill| skill.shared_files()).map(|(path, ..)| path),
        )
    };
    let added = &paths(new) - &old.map(paths).unwrap_or_default();
    added
        .into_iter()
        .map(|path| Permission { name: "(shared)", change: Change::Script { path } })
        .collect()
}
