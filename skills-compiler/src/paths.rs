//! Paths as findings and tables spell them: relative, with `/` between the parts.

use std::path::Path;

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || Path::new(name).is_absolute() {
        name.to_owned()
    } else {
        [folder, "/", name].concat()
    }
}

/// Without `.`, and without a `..` that only leaves the folder before it.
pub(crate) fn normalize(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for (index, part) in path.split('/').enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, "" | "..")) => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Whether `path` is `folder` or lies below it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `path` and each folder above it, outermost first.
pub(crate) fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let rest = path.get(next..)?;
        let end = next + rest.find('/').unwrap_or(rest.len());
        next = end + 1;
        Some(&path[..end])
    })
}

/// The way from the folder `from` to `to`. Both are canonical.
pub(crate) fn relative(from: &Path, to: &Path) -> String {
    let mut parts = Vec::new();
    let mut below = to;
    for above in from.ancestors() {
        if let Ok(rest) = to.strip_prefix(above) {
            below = rest;
            break;
        }
        parts.push("..".into());
    }
    for part in below {
        parts.push(part.to_string_lossy());
    }
    parts.join("/")
}
