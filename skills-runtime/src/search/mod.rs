//! Finds the skills for a task, with no model and no network.

mod aliases;
mod index;
mod words;

use self::index::Index;
pub use self::words::{is_stop_word, words};
use crate::memo::Memo;
use crate::{Catalog, Skill};

/// Longer queries are cut, so that no caller can make a search slow.
const MAX_QUERY_CHARS: usize = 2000;

/// A skill that a search found.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    skill: Skill,
    score: f32,
}

impl Hit {
    /// The skill.
    pub const fn skill(&self) -> Skill {
        self.skill
    }

    /// How well it matches. Scores compare only within one search.
    pub const fn score(&self) -> f32 {
        self.score
    }
}

impl Catalog {
    /// Every [routed](Skill::is_routed) skill that matches the first 2,000 characters of `query`,
    /// best first. A blank query gives them all, by name. Needs the feature `search`.
    ///
    /// The first search of a catalog builds its index, which is then kept.
    pub fn search(&self, query: &str) -> Vec<Hit> {
        static INDEXES: Memo<Index> = Memo::new();
        let query: String = query.trim().chars().take(MAX_QUERY_CHARS).collect();
        if query.is_empty() {
            return self
                .skills()
                .filter(Skill::is_routed)
                .map(|skill| Hit { skill, score: 0.0 })
                .collect();
        }
        let index = INDEXES.get(&[*self], || Index::new(self));
        let scored = index
            .skills
            .iter()
            .zip(index.scores(&query))
            .map(|(&skill, score)| Hit { skill, score });
        let mut hits: Vec<_> = scored.filter(|hit| hit.score > 0.0).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        // Whoever gives a skill's exact name wants that skill.
        if let Some(named) =
            hits.iter().position(|hit| hit.skill.name().eq_ignore_ascii_case(&query))
        {
            hits[named].score = hits[0].score;
            hits[..=named].rotate_right(1);
        }
        hits
    }
}

/// The text of `search_skills` for one page of `hits`.
pub fn results_text(hits: &[Hit], offset: usize, limit: usize) -> String {
    let page = hits.get(offset..).unwrap_or_default().iter().take(limit);
    let (shown, total) = (page.len(), hits.len());
    if total == 0 {
        return "No skill matches. Try other words, or an empty query to list every skill.".into();
    }
    if shown == 0 {
        return format!("There are only {total} results. Use a smaller offset.");
    }
    let lines: String =
        page.map(|hit| format!("\n- {}: {}", hit.skill.name(), hit.skill.summary())).collect();
    let end = offset + shown;
    let more = if end < total {
        format!("\nFor more, search again with offset {end}.")
    } else {
        String::new()
    };
    format!("Skills {} to {end} of {total}. Pass a name to read_skill:{lines}{more}", offset + 1)
}
