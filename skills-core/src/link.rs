//! Where a relative path in a skill leads. Agents see a flat catalog, so `../<name>/` means that
//! skill whatever its category.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use crate::ROOT_PLACEHOLDERS;

/// `path` without the mark that says that it starts at the skill's folder, and whether it had one.
pub fn strip_root(path: &str) -> (&str, bool) {
    for root in ROOT_PLACEHOLDERS {
        if let Some(rest) = path.strip_prefix(root) {
            return (rest, true);
        }
    }
    (path, false)
}

/// A link's destination without its query and its fragment.
pub fn path_of(destination: &str) -> &str {
    destination.split(['#', '?']).next().unwrap_or_default()
}

/// Where a path leads, as the parts that are left once every `..` is taken.
#[cfg(feature = "alloc")]
#[derive(Debug, PartialEq, Eq)]
pub enum Route<'a> {
    /// It stays in its skill.
    Within(Vec<&'a str>),
    /// It goes one step up, so its first part names a skill.
    Beside(Vec<&'a str>),
    /// It leaves the catalog.
    Outside(Vec<&'a str>),
}

/// Follows `path` from the folder `base` of a skill.
#[cfg(feature = "alloc")]
pub fn follow<'a>(base: &'a str, path: &'a str) -> Route<'a> {
    let mut parts = Vec::new();
    let mut steps_up = 0;
    for part in base.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.is_empty() => steps_up += 1,
            ".." => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    match steps_up {
        0 => Route::Within(parts),
        1 => Route::Beside(parts),
        _ => Route::Outside(parts),
    }
}

#[cfg(all(test, feature = "alloc"))]
#[test]
fn one_step_above_a_skill_is_the_catalog() {
    use alloc::vec;
    assert_eq!(follow("references", "../a//./b.md"), Route::Within(vec!["a", "b.md"]));
    assert_eq!(follow("references", "../../login/x"), Route::Beside(vec!["login", "x"]));
    assert_eq!(follow("", "a/../../../README.md"), Route::Outside(vec!["README.md"]));
}
