//! `left-out-file`: dot-files that a skill needs, and that do not ship.

use skills_core::Litter;

use super::strays::is_private_key;
use crate::filter::Filter;
use crate::finding::{Finding, Place};
use crate::gitignore::Ignored;
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;

const CONTENT_FOLDERS: [&str; 8] =
    ["assets", "asset", "templates", "template", "boilerplate", "scaffold", "skeleton", "starter"];
const EXAMPLE_ENDINGS: [&str; 7] =
    [".example", ".sample", ".template", ".tmpl", ".tpl", ".dist", ".j2"];
const SECRET_WORDS: &[&str] = &[
    "env",
    "envrc",
    "flaskenv",
    "vars",
    "pem",
    "key",
    "p12",
    "id",
    "ssh",
    "gnupg",
    "aws",
    "netrc",
    "pypirc",
    "pgpass",
    "credentials",
    "secret",
    "secrets",
    "token",
];
const OF_GIT: [&str; 4] = [".gitignore", ".gitattributes", ".gitmodules", ".mailmap"];

/// The skill's `findings` may have named a left-out file already. `ignored` counts even without `gitignore = true`.
pub(super) fn check(skill: &Skill, filter: Filter, ignored: &Ignored, findings: &mut Vec<Finding>) {
    for within in &skill.folder.left_out {
        let path = paths::join(&skill.folder.path, within);
        let is_named = || {
            findings.iter().flat_map(Finding::related).any(|cited| paths::is_within(cited, &path))
        };
        if !is_needed(skill, within)
            || filter.excludes(&path)
            || is_named()
            || ignored.covers(&path)
        {
            continue;
        }
        if skill
            .folder
            .vfs
            .text(&skill.folder.on_disk(within))
            .is_some_and(|text| is_private_key(&text))
        {
            continue;
        }
        let name = paths::file_name(&path);
        let message = format!("`{name}` starts with a dot, so it is left out");
        let help = format!(
            "in skills.toml, add {path:?} to `include` to ship it if it holds no secret, or to `exclude` to keep it out"
        );
        findings
            .push(Finding::new(Rule::LeftOutFile, Place::path(&path), message, help).about([name]));
    }
}

fn is_needed(skill: &Skill, path: &str) -> bool {
    let name = paths::file_name(path);
    let is_example = EXAMPLE_ENDINGS
        .iter()
        .any(|ending| name.contains(&format!("{ending}.")) || name.ends_with(ending));
    let is_secret = name.split(['.', '-', '_']).any(|word| SECRET_WORDS.contains(&word));
    if !name.starts_with('.')
        || name.ends_with(".local")
        || Litter::of(name).is_some()
        || (is_secret && !is_example)
    {
        return false;
    }
    // There, a .gitignore is for the project that the agent builds.
    if paths::parent(path).split(['/', '-', '_']).any(|word| CONTENT_FOLDERS.contains(&word)) {
        return true;
    }
    // Behind a symlink, `include` alone would not ship it.
    let is_own_file = || {
        skill
            .folder
            .real_path(path)
            .zip(skill.folder.real_path(""))
            .is_some_and(|(file, folder)| file.starts_with(folder))
    };
    !OF_GIT.contains(&name)
        && is_own_file()
        && skill.folder.vfs.is_file(&skill.folder.on_disk(path))
        && (is_example || is_named_beside(skill, path))
}

/// Whether a shipped file in the same folder has its name as a word, and not at the end of another path.
fn is_named_beside(skill: &Skill, path: &str) -> bool {
    let name = paths::file_name(path);
    let is_part = |c: char| c.is_alphanumeric() || "_-/".contains(c);
    let names_it = |text: &str| {
        text.match_indices(name).any(|(at, _)| {
            let before = text[..at].trim_end_matches("./");
            // As after `{baseDir}/` or `$(dirname "$0")/`.
            let is_rooted = ["}/", ")/", "\"/", "DIR/"].iter().any(|root| before.ends_with(root))
                && !before.ends_with("HOME}/");
            (is_rooted || !before.ends_with(is_part))
                && !text[at + name.len()..].trim_start_matches('.').starts_with(is_part)
        })
    };
    let mut beside =
        skill.files.iter().filter(|file| paths::parent(&file.path) == paths::parent(path));
    beside.any(|file| file.text().is_some_and(names_it))
}
