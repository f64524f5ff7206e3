//! The skill of `include_skill!`: one file, and what `files` names beside it.

use std::path::Path;

use skills_core::near::did_you_mean;
use skills_core::{ENTRY, sort};

use super::list::{Child, Dir, Kind};
use crate::finding::Place;
use crate::settings::Settings;
use crate::vfs::{self, Vfs};
use crate::{Finding, Rule, paths};

pub(super) fn missing_entry(vfs: &Vfs, root: &Path, settings: &Settings) -> Option<Finding> {
    let entry = settings.embedding.entry.as_ref()?;
    let (message, help) = match root.join(entry) {
        file if vfs.is_file(&file) => return None,
        file if vfs.is_dir(&file) => (
            "this is a folder",
            "name the skill's SKILL.md, or pass a folder of skills to `include_skills!`",
        ),
        _ => ("there is no such file", "the path starts at the folder of Cargo.toml"),
    };
    Some(Finding::new(Rule::UnreadableFile, Place::path(entry), message, help))
}

/// A path that was named may be a symlink to anywhere, since `cargo package` follows it too.
pub(super) fn children(
    vfs: &Vfs,
    root: &Path,
    entry: &str,
    settings: &Settings,
) -> Result<Vec<Child>, Finding> {
    let beside = vfs.names(root);
    let metadata =
        vfs.metadata(&root.join(entry)).map_err(|error| Finding::unreadable(entry, &error))?;
    let mut children = vec![Child { path: ENTRY.into(), kind: Kind::File(metadata) }];

    let mut named = Vec::from_iter(&settings.beside_entry);
    // A folder then comes before what it holds.
    sort::by(&mut named, |a, b| a.text.cmp(&b.text));
    for path in named {
        let text = path.text.as_str();
        let disk = root.join(&path.text);
        if text == entry || children.iter().any(|child| paths::is_within(text, &child.path)) {
            continue;
        }
        let kind = match vfs.metadata(&disk) {
            Ok(metadata) if metadata.kind == vfs::Kind::File => Kind::File(metadata),
            Ok(metadata) if metadata.kind == vfs::Kind::Folder => {
                Kind::Folder(Dir::named(text, &disk))
            }
            _ => {
                let message = format!("`files` names `{text}`, which is no file or folder");
                let otherwise = format!("a path starts at the folder of `{entry}`, and is no glob");
                let help = did_you_mean(text, beside.iter().map(String::as_str), &otherwise);
                let place = settings.document().at(&path.span);
                return Err(Finding::new(Rule::BadConfig, place, message, help));
            }
        };
        children.push(Child { path: text.into(), kind });
    }
    let is_named = |name: &str| children.iter().any(|child| paths::is_within(&child.path, name));
    let others = beside.into_iter().filter(|name| !name.starts_with('.') && !is_named(name));
    let left_out: Vec<_> =
        others.map(|path| Child { path, kind: Kind::LeftOut { is_folder: false } }).collect();
    Ok(children.into_iter().chain(left_out).collect())
}
