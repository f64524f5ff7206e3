//! Finds paths in the text of SKILL.md.

use std::ops::Range;

use crate::finding::{Document, Finding};
use crate::parse::markdown;
use crate::paths;
use crate::resolve::{Resolver, Skill};

pub(super) const MAX_FINDINGS: usize = 1000;

pub(super) struct Citations<'a> {
    pub skill: &'a Skill,
    pub resolver: &'a Resolver<'a>,
    pub text: &'a str,
    pub document: &'a Document<'a>,
    pub cited: Vec<Finding>,
}

pub(super) fn is_path_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "/._-%".contains(c)
}

pub(super) fn has_ending(path: &str) -> bool {
    paths::file_name(path).rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.is_empty() && ending.starts_with(|c: char| c.is_ascii_alphabetic())
    })
}

impl<'a> Citations<'a> {
    /// Each path in the body that follows `mark`, with the span of both. A placeholder is none.
    pub fn after(&self, mark: &str) -> Vec<(Range<usize>, &'a str)> {
        let text = self.text;
        let body = self.skill.body.min(self.text.len());
        // A search for one byte is the only fast one in an unoptimised macro.
        let rare = mark.bytes().find(|byte| b"$@{".contains(byte));
        if rare.is_some_and(|byte| !text.as_bytes()[body..].contains(&byte)) {
            return Vec::new();
        }
        let path = |(at, _): (usize, &str)| {
            let rest = &text[body + at + mark.len()..];
            let length = rest
                .char_indices()
                .take(300)
                .find(|(_, c)| !is_path_character(*c))
                .map_or(rest.len(), |(at, _)| at);
            let path = rest[..length].trim_end_matches('.');
            let is_whole = !rest[length..].starts_with(['<', '{', '$', '['])
                && !rest[length..].starts_with(|c: char| c.is_alphanumeric());
            let is_glob = rest[length..].starts_with('*') && !has_ending(path);
            (is_whole && !is_glob && length <= 300 && !rest[..length].contains("..."))
                .then(|| (body + at..body + at + mark.len() + path.len(), path))
        };
        text[body..].match_indices(mark).take(MAX_FINDINGS).filter_map(path).collect()
    }

    pub fn is_in_block(&self, at: usize) -> bool {
        markdown::is_in_block(&self.skill.outline.blocks, at)
    }
}
