//! Sums an activity log line by line.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;
use skills_core::SkillId;
use skills_runtime::Catalog;

use super::Tally;
use super::line::{Action, Home, Line, Page};
use crate::Result;
use crate::json_lines::{self, Skipped};

const MAX_FILES: usize = 100_000;
const MAX_WORDS: usize = 20_000;
const NO_SKILL: &str = "(no such skill)";

#[derive(Serialize)]
pub(crate) struct Report {
    /// By skill. A file counts once, however many pages it takes.
    pub reads: Tally,
    pub files: Tally,
    pub unread: Vec<&'static str>,
    /// How many more times each file's first page was read than its last.
    pub abandoned: Tally,
    /// By the skill that a file was looked for in.
    pub misses: Tally,
    pub searches: u64,
    pub unmatched_words: Tally,
    pub dropped_lines: u64,
    #[serde(flatten)]
    pub skipped: Skipped,
}

/// Finds what the catalog calls the skills in the log.
struct Names<'a> {
    catalog: &'a Catalog,
    known: HashMap<(String, Home), String>,
}

impl Names<'_> {
    /// A skill that is gone keeps the name that was logged.
    fn today(&mut self, logged: String, home: Home) -> String {
        if self.known.len() > MAX_FILES {
            self.known.clear();
        }
        let find = |(logged, home): &(String, Home)| {
            let served = SkillId::parse(logged);
            let id = SkillId { group: home.group.as_deref().or(served.group), ..served };
            let skill = self.catalog.identify(id, Some(home.folder.as_deref().unwrap_or(id.name)));
            skill.map_or(logged.clone(), |skill| skill.name().into())
        };
        self.known.entry((logged, home)).or_insert_with_key(find).clone()
    }
}

impl Report {
    pub fn read(path: &Path, catalog: &Catalog) -> Result<Self> {
        let [mut reads, mut files, mut abandoned, mut finished, mut misses] =
            [MAX_FILES; 5].map(Tally::of_at_most);
        let mut unmatched_words = Tally::of_at_most(MAX_WORDS);
        let mut searches = 0;
        let mut dropped_lines = 0_u64;
        let mut names = Names { catalog, known: HashMap::new() };
        let skipped = json_lines::read(path, |line: Line| match line.action {
            Action::Read { page: Page::Middle, .. } => {}
            Action::Read { skill, home, path, page: Page::Last } => {
                finished.add(format!("{}/{path}", names.today(skill, home)))
            }
            Action::Read { skill, home, path, page } => {
                let skill = names.today(skill, home);
                if page == Page::First {
                    abandoned.add(format!("{skill}/{path}"));
                }
                files.add(format!("{skill}/{path}"));
                reads.add(skill);
            }
            Action::Miss { skill, home } => {
                misses.add(skill.map_or(NO_SKILL.into(), |skill| names.today(skill, home)))
            }
            Action::Search { unmatched } => {
                searches += 1;
                for word in unmatched {
                    unmatched_words.add(word);
                }
            }
            Action::Dropped { count } => dropped_lines = dropped_lines.saturating_add(count),
        })?;
        abandoned.counts.retain(|file, started| {
            *started = started.saturating_sub(finished.counts.get(file).copied().unwrap_or(0));
            *started > 0
        });
        let names = catalog.skills().map(|skill| skill.name());
        let unread = names.filter(|name| !reads.counts.contains_key(*name)).collect();
        Ok(Self {
            reads,
            files,
            unread,
            abandoned,
            misses,
            searches,
            unmatched_words,
            dropped_lines,
            skipped,
        })
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let dropped =
            format!("servers left out {} lines, since the disk was too slow", self.dropped_lines);
        let is_partial = self.unmatched_words.is_partial || self.files.is_partial;
        let partial =
            "there are too many different words or files to keep, so the rarest are left out";
        let skipped = self.skipped.warning().map(|warning| warning.to_string());
        [skipped, (self.dropped_lines > 0).then_some(dropped), is_partial.then(|| partial.into())]
            .into_iter()
            .flatten()
    }
}
