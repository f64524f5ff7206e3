//! A skill's tags. Users commit them and run `manifest --check`, so they must never change.

use std::collections::HashSet;

use skills_runtime::__private::is_stop_word;
use skills_runtime::{Skill, words};

/// Each keyword once, those of the name first.
pub(super) fn of(skill: Skill) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut tags = Vec::new();
    for text in [skill.name(), skill.description()] {
        words(text, |word| {
            let is_keyword = word.len() > 1 && !word.bytes().all(|byte| byte.is_ascii_digit());
            if is_keyword && !is_stop_word(word) && seen.insert(word.to_owned()) {
                tags.push(word.to_owned());
            }
        });
    }
    tags
}
