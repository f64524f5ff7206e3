//! The fields that a marketplace's entry and a plugin's own manifest have in common.

use std::path::{Path, PathBuf};

use jsonc_parser::ast::{Object, StringLit, Value};
use skills_core::near::{did_you_mean, nearest};

use super::json::{self, Manifest};
use crate::paths;

/// What a plugin can have beside skills.
const PARTS: [&str; 6] =
    ["commands", "agents", "hooks", "mcpServers", "lspServers", "outputStyles"];

type Fits = fn(&Value) -> bool;
/// What a path in a manifest must lead to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Anything,
    Folder,
}

const TEXT: Fits = |value| value.as_string_lit().is_some();
const TEXTS: Fits = |value| value.as_array().is_some_and(|list| list.elements.iter().all(TEXT));
const PERSON: Fits = |value| {
    value
        .as_object()
        .and_then(|person| json::string(person, "name"))
        .is_some_and(|name| !name.value.is_empty())
};
const TYPES: [(&str, Fits, &str); 13] = [
    ("name", TEXT, "a string"),
    ("version", TEXT, "a string"),
    ("description", TEXT, "a string"),
    ("repository", TEXT, "a string"),
    ("license", TEXT, "a string"),
    (
        "homepage",
        |value| value.as_string_lit().is_some_and(|url| url.value.contains(':')),
        "a whole URL",
    ),
    ("keywords", TEXTS, "a list of strings"),
    ("tags", TEXTS, "a list of strings"),
    ("skills", |value| TEXT(value) || TEXTS(value), "a path or a list of paths"),
    ("author", PERSON, "an object with a `name`"),
    ("owner", PERSON, "an object with a `name`"),
    ("strict", |value| value.as_boolean_lit().is_some(), "true or false"),
    (
        "plugins",
        |value| {
            value
                .as_array()
                .is_some_and(|list| list.elements.iter().all(|item| item.as_object().is_some()))
        },
        "a list of objects",
    ),
];

impl Manifest<'_> {
    /// Checks the fields of `object`, which messages call `whose`.
    pub fn fields(&mut self, object: &Object, whose: &str, required: &[&str]) {
        for key in required.iter().filter(|key| json::get(object, key).is_none()) {
            self.report(
                object,
                [whose, key],
                format!("`{whose}` has no `{key}`"),
                "add it: hosts refuse the manifest without",
            );
        }
        for (key, fits, wanted) in TYPES {
            if let Some(value) = json::get(object, key).filter(|value| !fits(value)) {
                self.report(
                    value,
                    [whose, key],
                    format!("`{key}` must be {wanted}"),
                    "correct it: hosts refuse the manifest as it is",
                );
            }
        }
    }

    /// Checks the paths that `object` gives from the plugin's `folder`, and returns those of its skills.
    pub fn paths(&mut self, object: &Object, whose: &str, folder: &Path) -> Vec<PathBuf> {
        for key in PARTS {
            for path in json::strings(object, key) {
                // A server may also be given by the URL of a bundle.
                if !path.value.contains("://") {
                    self.path(path, whose, folder, Wanted::Anything);
                }
            }
        }
        for path in json::strings(object, "agents") {
            if !path.value.ends_with(".md") && self.vfs.is_dir(&folder.join(&*path.value)) {
                self.report(
                    path,
                    [whose, "agents"],
                    "`agents` takes files, and this is a folder",
                    "list each `.md` file, or remove the key to use `agents/`",
                );
            }
        }
        let mut skills = Vec::new();
        for path in json::strings(object, "skills") {
            skills.extend(self.path(path, whose, folder, Wanted::Folder));
        }
        skills
    }

    /// Where `written` leads from `base`, if that is there and inside it.
    pub fn path(
        &mut self,
        written: &StringLit,
        whose: &str,
        base: &Path,
        wanted: Wanted,
    ) -> Option<PathBuf> {
        let text = &*written.value;
        let clean = paths::normalize(&written.value.replace('\\', "/"));
        let path = if clean == "." { base.to_owned() } else { base.join(&clean) };
        let is_outside =
            text.split(['/', '\\']).any(|part| part == "..") || !path.starts_with(base);
        let (cause, help) = if is_outside {
            ("leaves its folder", "hosts copy only what lies inside: move it there".into())
        } else if wanted == Wanted::Folder && self.vfs.is_file(&path) {
            ("is a file", "name the folder that holds it".into())
        } else if !self.vfs.exists(&path) {
            let beside = path.parent().map(|parent| self.vfs.names(parent)).unwrap_or_default();
            let names = beside.iter().map(String::as_str);
            self.meant.extend(
                nearest(paths::file_name(&clean), names.clone())
                    .map(|name| path.with_file_name(name)),
            );
            (
                "does not exist",
                did_you_mean(paths::file_name(&clean), names, "correct the path, or remove it"),
            )
        } else if text.contains('\\') || !(text == "." || text.starts_with("./")) {
            self.report(
                written,
                [whose, text],
                format!("`{text}` must start with `./`, and have no backslash"),
                format!("write \"./{clean}\""),
            );
            return Some(path);
        } else {
            return Some(path);
        };
        self.report(written, [whose, text], format!("`{text}` {cause}"), help);
        None
    }
}
