//! A small copy of the index, for a filter that runs in a browser and has no stemmer.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::aliases::ALIASES;
use super::fields::{Field, WHOLE_SKILL};
use super::index::{Index, rarity, saturated, stem};
use crate::SkillRef;

/// How many stems a skill keeps, the most telling first.
const MAX_STEMS: usize = 140;
/// A shorter stem starts too many other words to stand for its forms.
const SHORTEST_PREFIX: usize = 4;

/// What each word is worth to each skill.
#[derive(Debug, Default)]
pub struct Digest {
    /// For each stem, the number of each skill that has it, in order, and what it adds to that skill's score.
    pub stems: BTreeMap<String, Vec<(u32, f32)>>,
    /// The words that their stem does not give away as a prefix, and that stem.
    pub forms: BTreeMap<String, String>,
}

fn without_accents(word: &str) -> String {
    word.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect()
}

impl Digest {
    /// Of all `skills`, whether or not a model may pick them.
    pub fn new(skills: &[SkillRef]) -> Self {
        let groups: Field = (|skill| skill.text(skills_core::tables::SkillCell::Groups), 0.5);
        let index = Index::of(Vec::new(), skills, &[WHOLE_SKILL, &[groups]].concat());
        let mut counts = BTreeMap::<String, BTreeMap<u32, f32>>::new();
        let mut digest = Self::default();
        for (word, found) in index.words() {
            let word = without_accents(word);
            let stem = stem(&word);
            let of_stem = counts.entry(stem.clone()).or_default();
            for &(skill, count) in found {
                *of_stem.entry(skill).or_default() += count;
            }
            // As `queri` stands for `query`, which need not occur itself.
            if let Some(start) = stem.strip_suffix('i').filter(|_| word != stem) {
                digest.forms.entry(format!("{start}y")).or_insert(stem.clone());
            }
            if word != stem && (stem.len() < SHORTEST_PREFIX || !word.starts_with(&stem)) {
                digest.forms.insert(word, stem);
            }
        }

        let mut by_skill = vec![Vec::new(); skills.len()];
        for (stem, found) in &counts {
            let rarity = rarity(skills.len(), found.values());
            for (&skill, &count) in found {
                by_skill[skill as usize].push((rarity * saturated(count), count, stem));
            }
        }
        for (skill, mut scored) in (0..).zip(by_skill) {
            // A word of the name or the description stays, however common it is.
            scored.sort_by(|a, b| (b.1 >= 0.5).cmp(&(a.1 >= 0.5)).then(b.0.total_cmp(&a.0)));
            for (score, _, stem) in scored.into_iter().take(MAX_STEMS) {
                digest.stems.entry(stem.clone()).or_default().push((skill, score));
            }
        }
        digest.forms.retain(|_, stem| digest.stems.contains_key(stem));
        // A reader may type a form that no skill has.
        for short in digest.stems.keys().filter(|stem| stem.len() == SHORTEST_PREFIX - 1) {
            let forms = ["s", "es", "ed", "ing"].map(|ending| format!("{short}{ending}"));
            digest.forms.extend(
                forms
                    .into_iter()
                    .filter(|form| stem(form) == *short)
                    .map(|form| (form, short.clone())),
            );
        }
        digest
            .forms
            .extend(ALIASES.iter().copied().flatten().map(|name| ((*name).into(), stem(name))));
        digest
    }

    /// The stems of each set of words that mean the same.
    pub fn aliases() -> impl Iterator<Item = Vec<String>> {
        ALIASES.iter().map(|names| names.iter().map(|name| stem(name)).collect())
    }

    /// The words that count only if a query has no others.
    pub fn stop_words() -> impl Iterator<Item = &'static str> {
        super::stop_words::STOP_WORDS.split_whitespace()
    }
}
