//! Finds the skills for a task, with no model and no network.

use crate::memo::Memo;
use crate::ranking::{DESCRIPTION, Index, WHOLE_SKILL};
use crate::{CatalogRef, SkillRef};

/// Longer queries are cut, so that no caller can make a search slow.
const MAX_QUERY_CHARS: usize = 2000;

/// A skill that a search found.
pub type Hit = HitRef<'static>;

/// A [`Hit`] whose tables last for `'a`.
#[derive(Clone, Copy, Debug)]
pub struct HitRef<'a> {
    skill: SkillRef<'a>,
    score: f32,
}

impl<'a> HitRef<'a> {
    /// The skill.
    pub const fn skill(&self) -> SkillRef<'a> {
        self.skill
    }

    /// How well it matches. Scores compare only within one search.
    pub const fn score(&self) -> f32 {
        self.score
    }
}

impl<'a> CatalogRef<'a> {
    fn index(&self) -> &'a Index {
        static EMBEDDED: Memo<Index> = Memo::new();
        #[cfg(feature = "disk")]
        if let crate::catalog::Parts::Loaded(_, derived) = self.0 {
            return derived.index.get_or_init(|| Index::new(self.skills(), WHOLE_SKILL));
        }
        EMBEDDED.get(&[*self], || Index::new(self.skills(), WHOLE_SKILL))
    }

    /// Finds the best skill for a query by names and descriptions alone, for `eval --menu descriptions`.
    #[doc(hidden)]
    pub fn __by_description(&self) -> impl Fn(&str) -> Option<SkillRef<'a>> + use<'a> {
        let catalog = *self;
        let index = Index::new(self.skills(), DESCRIPTION);
        move |query| catalog.ranked(&index, query).first().map(HitRef::skill)
    }

    /// Every [routed](SkillRef::is_routed) skill that matches the first 2,000 characters of `query`,
    /// best first. A blank query gives them all, by name. Needs the feature `search`.
    ///
    /// The first search of a catalog builds its index, which is then kept.
    pub fn search(&self, query: &str) -> Vec<HitRef<'a>> {
        if query.trim().is_empty() {
            return self
                .skills()
                .filter(SkillRef::is_routed)
                .map(|skill| HitRef { skill, score: 0.0 })
                .collect();
        }
        self.ranked(self.index(), query)
    }

    /// The words of `query` that none of the skills that are `shown` mentions.
    #[cfg(feature = "tools")]
    pub(crate) fn unmatched(&self, query: &str, shown: crate::request::Shown) -> Vec<String> {
        let query: String = query.trim().chars().take(MAX_QUERY_CHARS).collect();
        if query.is_empty() {
            return Vec::new();
        }
        self.index().unmatched(&query, |position| shown(self.0.at(position)))
    }

    fn ranked(&self, index: &Index, query: &str) -> Vec<HitRef<'a>> {
        let query: String = query.trim().chars().take(MAX_QUERY_CHARS).collect();
        let scored = index
            .skills
            .iter()
            .zip(index.scores(&query))
            .map(|(&position, score)| HitRef { skill: self.0.at(position), score });
        let mut hits: Vec<_> = scored.filter(|hit| hit.score > 0.0).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        // Whoever gives a skill's exact name wants that skill.
        if let Some(named) = self
            .skill(&query.to_ascii_lowercase())
            .and_then(|named| hits.iter().position(|hit| hit.skill.name() == named.name()))
        {
            hits[named].score = hits[0].score;
            hits[..=named].rotate_right(1);
        }
        hits
    }
}
