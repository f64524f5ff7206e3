//! The tree that some skills or files are a part of.

use std::path::{Path, PathBuf};

use skills_compiler::Source;

use super::{Request, is_declared, with_settings, within};
use crate::{Error, ErrorKind, Result};

/// `request` with the tree that `paths` name or lie in, and their paths within it.
pub(crate) fn find(request: Request, paths: &[PathBuf]) -> Result<(Request, Vec<String>)> {
    let Some(first) = paths.first() else { return Ok((request, Vec::new())) };
    let is_alone = paths.len() == 1 && request.dir.is_none();
    let as_tree = |request| Ok((Request { dir: Some(first.clone()), ..request }, Vec::new()));
    if is_alone
        && !first.is_file()
        && (request.config.is_some() || !first.exists() || with_settings(first).next().is_some())
    {
        return as_tree(request);
    }
    let root = match &request.dir {
        Some(dir) => Some(with_settings(dir).next().unwrap_or(dir.clone())),
        // A folder alone is a tree, unless the project has declared its own.
        None if is_alone && first.is_dir() => around(first, |folder| {
            is_declared(folder) || (super::has_settings(folder) && folder.ends_with(super::SKILLS))
        }),
        None => {
            around(first, |folder| super::has_settings(folder) || folder.ends_with(super::SKILLS))
        }
    };
    let mut parts = Vec::new();
    for path in paths {
        match root.as_deref().and_then(|root| part_of(root, path)) {
            Some(part) => parts.push(part),
            None if is_alone && first.is_dir() => return as_tree(request),
            None => {
                let message = format!(
                    "{} is missing, left out, or not in the tree: name skills or files of one tree, or the tree with --dir",
                    path.display()
                );
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
        }
    }
    Ok((Request { dir: root, ..request }, parts))
}

/// `path` with its folders resolved. A file may be a symlink, and is then meant itself.
fn located(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        return path.canonicalize().ok();
    }
    path.symlink_metadata().ok()?;
    Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

fn part_of(root: &Path, path: &Path) -> Option<String> {
    let part = skills_disk::slashed(located(path)?.strip_prefix(root.canonicalize().ok()?).ok()?);
    (part.is_empty() || !Source::new(root).leaves_out(&part)).then_some(part)
}

/// The way to the nearest folder above `path`, in its repository, that has settings, or else that `is_tree` takes.
fn around(path: &Path, is_tree: fn(&Path) -> bool) -> Option<PathBuf> {
    let real = located(path)?;
    // A repository inside another is a project of its own.
    let above = Vec::from_iter(
        real.ancestors()
            .take_while(|folder| !folder.join(".git").exists())
            .filter_map(Path::parent),
    );
    let nearest = above
        .iter()
        .find(|folder| super::has_settings(folder))
        .or(above.iter().find(|folder| is_tree(folder)));
    let root = nearest.filter(|folder| is_tree(folder))?;
    let here = std::env::current_dir().ok()?.canonicalize().ok()?;
    let (steps, common) =
        here.ancestors().enumerate().find(|(_, folder)| root.starts_with(folder))?;
    let up = std::iter::repeat_n("..", steps).map(str::to_owned);
    let down =
        root.strip_prefix(common).ok()?.iter().map(|part| part.to_string_lossy().into_owned());
    Some(up.chain(down).fold(".".into(), |way: PathBuf, step| within(&way, &step)))
}
