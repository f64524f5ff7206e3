//! BM25F over each skill's name, summary, description and headings.

use std::collections::HashMap;

use rust_stemmers::{Algorithm, Stemmer};
use skills_core::tables::SkillCell;

use super::words::{is_cjk, is_stop_word, words};
use crate::{Catalog, Skill};

/// Each field, its weight, and how much its length counts against it. docs/routing.md says how these were chosen.
const FIELDS: [(SkillCell, f32, f32); 4] = [
    (SkillCell::Name, 3.0, 0.5),
    (SkillCell::Summary, 0.5, 0.5),
    (SkillCell::Description, 1.0, 0.5),
    (SkillCell::Headings, 0.3, 0.75),
];
/// How slowly a repeated word stops adding to the score.
const SATURATION: f32 = 1.5;

pub(super) struct Index {
    pub skills: Vec<Skill>,
    terms: HashMap<Box<str>, usize>,
    /// For each term, the skills that have it and its weighted count there.
    postings: Vec<Vec<(u32, f32)>>,
}

fn stem(word: &str) -> Box<str> {
    Stemmer::create(Algorithm::English).stem(word).into()
}

impl Index {
    pub fn new(catalog: &Catalog) -> Self {
        let skills: Vec<_> = catalog.skills().filter(Skill::is_routed).collect();
        // Length in bytes is as good a measure as length in words, and needs no second pass.
        let mean_length = |cell| {
            skills.iter().map(|skill| skill.text(cell).len()).sum::<usize>() as f32
                / skills.len() as f32
        };
        let mean_lengths = FIELDS.map(|(cell, ..)| mean_length(cell).max(1.0));
        let (mut terms, mut postings) = (HashMap::new(), Vec::<Vec<(u32, f32)>>::new());
        // Stemming costs the most, so each spelling is stemmed once.
        let mut spellings: HashMap<Box<str>, usize> = HashMap::new();
        for (number, skill) in (0..).zip(&skills) {
            for ((cell, weight, length_effect), mean_length) in FIELDS.into_iter().zip(mean_lengths)
            {
                let text = skill.text(cell);
                let weight = weight
                    / (1.0 - length_effect + length_effect * text.len() as f32 / mean_length);
                words(text, |word| {
                    let term = spellings.get(word).copied().unwrap_or_else(|| {
                        let term = *terms.entry(stem(word)).or_insert(postings.len());
                        postings.resize_with(terms.len(), Vec::new);
                        spellings.insert(word.into(), term);
                        term
                    });
                    match postings[term].last_mut() {
                        Some((last, count)) if *last == number => *count += weight,
                        _ => postings[term].push((number, weight)),
                    }
                });
            }
        }
        Self { skills, terms, postings }
    }

    /// The score of each skill, in the order of `self.skills`.
    pub fn scores(&self, query: &str) -> Vec<f32> {
        let mut scores = vec![0.0; self.skills.len()];
        for term in self.query_terms(query) {
            let postings = &self.postings[term];
            let (all, having) = (self.skills.len() as f32, postings.len() as f32);
            let rarity = (1.0 + (all - having + 0.5) / (having + 0.5)).ln();
            for &(skill, count) in postings {
                scores[skill as usize] +=
                    rarity * count * (SATURATION + 1.0) / (count + SATURATION);
            }
        }
        scores
    }

    fn query_terms(&self, query: &str) -> Vec<usize> {
        let mut all = Vec::new();
        words(query, |word| all.push(word.to_owned()));
        if !all.iter().all(|word| is_stop_word(word)) {
            all.retain(|word| !is_stop_word(word));
        }
        let mut terms: Vec<_> =
            all.iter().filter_map(|word| self.terms.get(&stem(word)).copied()).collect();
        // The index holds pairs of CJK characters, so a query of one character matches each pair with it.
        if let [word] = &all[..]
            && is_cjk(word)
            && word.chars().count() == 1
        {
            terms.extend(
                self.terms
                    .iter()
                    .filter(|(pair, _)| pair.contains(word.as_str()))
                    .map(|(_, term)| *term),
            );
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}
