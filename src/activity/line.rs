//! One line of the activity log. Every later release must read what this one writes.

use serde::{Deserialize, Serialize};
use skills_runtime::__private::Event;
use skills_runtime::SkillRef;

const VERSION: u64 = 1;
const MAX_WORDS: usize = 8;
/// Longer runs of letters are more likely keys than words.
const WORD_LETTERS: std::ops::RangeInclusive<usize> = 2..=24;

#[derive(Serialize, Deserialize)]
pub(super) struct Line {
    version: u64,
    time: jiff::Timestamp,
    #[serde(flatten)]
    pub action: Action,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Action {
    Read {
        skill: String,
        #[serde(flatten)]
        home: Home,
        path: String,
        page: Page,
    },
    Miss {
        skill: Option<String>,
        #[serde(flatten)]
        home: Home,
    },
    Search {
        unmatched: Vec<String>,
    },
    /// The disk was so slow that this many lines were left out.
    Dropped {
        count: u64,
    },
}

/// What tells a skill from a namesake, where a view served it under its bare name.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Home {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

impl Home {
    fn of(skill: SkillRef) -> Self {
        let folder = Some(skill.folder()).filter(|folder| *folder != skill.bare_name());
        Self { group: skill.id().group.map(str::to_owned), folder: folder.map(str::to_owned) }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Page {
    Whole,
    First,
    Middle,
    Last,
}

impl crate::json_lines::Line for Line {
    const FILE: &str = "the activity log";
    #[cfg(unix)]
    const MODE: u32 = 0o600;

    fn is_known(&self) -> bool {
        self.version == VERSION
    }
}

impl Line {
    pub fn now(action: Action) -> Self {
        Self { version: VERSION, time: jiff::Timestamp::now(), action }
    }
}

impl Action {
    pub fn of(event: Event) -> Option<Self> {
        Some(match event {
            // Such a page only goes on with the list of the skill's files.
            Event::Read { file, from, .. } if from > 0 && from >= file.bytes().len() => {
                return None;
            }
            Event::Read { file, from, has_more } => {
                let page = match (from, has_more) {
                    (0, false) => Page::Whole,
                    (0, true) => Page::First,
                    (_, true) => Page::Middle,
                    (_, false) => Page::Last,
                };
                Self::Read {
                    skill: file.skill().name().into(),
                    home: Home::of(file.skill()),
                    path: file.path().into(),
                    page,
                }
            }
            Event::Miss(skill) => Self::Miss {
                skill: skill.map(|skill| skill.name().into()),
                home: skill.map(Home::of).unwrap_or_default(),
            },
            Event::Search { query, unmatched } => {
                Self::Search { unmatched: plain_words(query, unmatched) }
            }
        })
    }
}

/// Those of `unmatched` that stood alone in `query`, and not as a part of an address, a path or a key.
fn plain_words(query: &str, unmatched: &[String]) -> Vec<String> {
    let mut plain = Vec::new();
    let mut kept = Vec::new();
    for token in query.split_whitespace() {
        let token = token.trim_matches(|c| "\"'`()[],.;:!?，。！？".contains(c));
        // "PostgreSQL" changes to capitals once, and a key does so again and again.
        let rises = token
            .chars()
            .zip(token.chars().skip(1))
            .filter(|(a, b)| a.is_lowercase() && b.is_uppercase());
        if rises.count() < 2
            && token.chars().all(char::is_alphabetic)
            && WORD_LETTERS.contains(&token.chars().count())
        {
            plain.push(token);
        }
    }
    skills_runtime::words(&plain.join(" "), |word| {
        if kept.len() < MAX_WORDS
            && unmatched.iter().any(|other| other == word)
            && !kept.iter().any(|other| other == word)
        {
            kept.push(word.to_owned());
        }
    });
    kept
}
