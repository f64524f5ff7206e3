//! Which skill is meant, and each way to spell that.

use core::fmt;

use crate::text::split_once;

/// A skill's bare name and its home group. Its other groups are only membership.
///
/// It displays as `group:name`, or without a group as the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SkillId<'a> {
    /// What its SKILL.md calls it.
    pub name: &'a str,
    /// The group that tells it from its namesakes, or else its first.
    pub group: Option<&'a str>,
}

impl<'a> SkillId<'a> {
    /// Reads `group:name`, or a bare name.
    pub const fn parse(text: &'a str) -> Self {
        Self::split(text, b':')
    }

    /// Reads what [`file_name`](Self::file_name) wrote.
    pub const fn from_file_name(text: &'a str) -> Self {
        Self::split(text, b'+')
    }

    const fn split(text: &'a str, separator: u8) -> Self {
        match split_once(text, separator) {
            (group, Some(name)) => Self { name, group: Some(group) },
            (name, None) => Self { name, group: None },
        }
    }

    /// As a part of a URI or a path: `group/name`.
    pub fn path(self) -> impl fmt::Display + use<'a> {
        Spelled(self, '/')
    }

    /// As one folder's name: `group+name`, since Windows allows no colon there.
    pub fn file_name(self) -> impl fmt::Display + use<'a> {
        Spelled(self, '+')
    }
}

impl fmt::Display for SkillId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Spelled(*self, ':').fmt(f)
    }
}

struct Spelled<'a>(SkillId<'a>, char);

impl fmt::Display for Spelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(id, separator) = self;
        if let Some(group) = id.group {
            write!(f, "{group}{separator}")?;
        }
        f.write_str(id.name)
    }
}

#[cfg(all(test, feature = "alloc"))]
#[test]
fn each_spelling_comes_from_the_same_two_parts() {
    use alloc::string::ToString;
    let id = SkillId::parse("ops:deploy");
    assert_eq!(id, SkillId { name: "deploy", group: Some("ops") });
    assert_eq!(id.path().to_string(), "ops/deploy");
    assert_eq!(SkillId::from_file_name(&id.file_name().to_string()), id);
    assert_eq!(SkillId::parse("deploy").file_name().to_string(), "deploy");
}
