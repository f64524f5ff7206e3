//! BM25F over each skill's frontmatter and body.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use skills_core::parallel;

use super::aliases::ALIASES;
use super::fields::{Field, Weights};
use super::stop_words::is_stop_word;
use super::words::{is_cjk, words};
use crate::SkillRef;

/// How slowly a repeated word stops adding to the score.
const SATURATION: f32 = 1.2;
/// The worth of a stem that only starts like the query's, as "containerize" does for "container".
const RELATED: f32 = 0.4;
const SHORTEST_RELATED: usize = 5;
/// The worth of another name for the query's word.
const ALIAS: f32 = 0.8;

/// The weighted count from which a skill fully counts as having a word. Otherwise passing mentions in
/// bodies would make a telling word look common.
const TELLING: f32 = 0.5;

pub(crate) struct Index {
    /// The position of each routed skill in the catalog.
    pub skills: Vec<usize>,
    /// Sorted, so that the forms of a word lie together.
    spellings: Vec<Spelling>,
}

struct Spelling {
    text: Box<str>,
    /// Stemming every word would be half the cost of the index, and a query needs few.
    stem: OnceLock<String>,
    /// The skills that have it, and its weighted count in each.
    counts: Box<[(u32, f32)]>,
}

/// How few of `skills` have a word, given its weighted count in each that does.
pub(super) fn rarity<'a>(skills: usize, counts: impl Iterator<Item = &'a f32>) -> f32 {
    let having: f32 = counts.map(|count| (count / TELLING).min(1.0)).sum();
    (1.0 + (skills as f32 - having + 0.5) / (having + 0.5)).ln()
}

pub(super) fn saturated(count: f32) -> f32 {
    count * (SATURATION + 1.0) / (count + SATURATION)
}

pub(super) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into()
}

fn count_words(
    skills: &[(u32, SkillRef)],
    weights: &Weights,
) -> FxHashMap<Box<str>, Vec<(u32, f32)>> {
    // Only the tree's own words are hashed, so no caller can provoke collisions.
    let mut found = FxHashMap::<Box<str>, Vec<(u32, f32)>>::default();
    for &(number, skill) in skills {
        for (text, weight) in weights.texts(skill) {
            words(text, |word| match found.get_mut(word) {
                Some(counts) => match counts.last_mut() {
                    Some((last, count)) if *last == number => *count += weight,
                    _ => counts.push((number, weight)),
                },
                None => _ = found.insert(word.into(), vec![(number, weight)]),
            });
        }
    }
    found
}

impl Index {
    pub fn new<'a>(all: impl Iterator<Item = SkillRef<'a>>, fields: &[Field]) -> Self {
        let (positions, skills): (Vec<_>, Vec<_>) =
            all.enumerate().filter(|(_, skill)| skill.is_routed()).unzip();
        Self::of(positions, &skills, fields)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = (&str, &[(u32, f32)])> {
        self.spellings.iter().map(|spelling| (&*spelling.text, &*spelling.counts))
    }

    pub(super) fn of(positions: Vec<usize>, skills: &[SkillRef], fields: &[Field]) -> Self {
        let weights = Weights::new(fields, skills);
        let numbered = Vec::from_iter((0..).zip(skills.iter().copied()));
        let mut runs = parallel::map_runs(&numbered, |run| count_words(run, &weights)).into_iter();
        let mut found = runs.next().unwrap_or_default();
        for (word, counts) in runs.flatten() {
            found.entry(word).or_default().extend(counts);
        }
        let mut spellings: Vec<_> = found
            .into_iter()
            .map(|(text, counts)| Spelling { text, stem: OnceLock::new(), counts: counts.into() })
            .collect();
        spellings.sort_unstable_by(|a, b| a.text.cmp(&b.text));
        Self { skills: positions, spellings }
    }

    /// The score of each skill, in the order of `self.skills`.
    pub fn scores(&self, query: &str) -> Vec<f32> {
        let mut scores = vec![0.0; self.skills.len()];
        let mut counts = vec![0.0; self.skills.len()];
        for (stem, word) in terms(query) {
            counts.fill(0.0);
            for (spelling, worth) in self.matches(&word, &stem) {
                for &(skill, count) in &spelling.counts {
                    counts[skill as usize] += worth * count;
                }
            }
            let rarity = rarity(counts.len(), counts.iter());
            for (score, count) in scores.iter_mut().zip(&counts) {
                *score += rarity * saturated(*count);
            }
        }
        scores
    }

    /// The words of `query`, in order, that no skill has in any form. `counts` gets a skill's position.
    #[cfg(feature = "tools")]
    pub fn unmatched(&self, query: &str, counts: impl Fn(usize) -> bool) -> Vec<String> {
        let is_matched = |word: &str| {
            let matches = self.matches(word, &stem(word));
            let mut having = matches.iter().flat_map(|(spelling, _)| &spelling.counts);
            having.any(|(skill, _)| counts(self.skills[*skill as usize]))
        };
        let mut unmatched = Vec::<String>::new();
        let mut has_cjk_match = false;
        words(query, |word| match is_stop_word(word) || is_matched(word) {
            true => has_cjk_match |= is_cjk(word),
            false if unmatched.iter().any(|known| known == word) => {}
            false => unmatched.push(word.into()),
        });
        // Beside a pair of characters that matches, most others only span two words.
        unmatched.retain(|word| !(has_cjk_match && is_cjk(word)));
        unmatched
    }

    /// The forms of `word` and of its aliases, each once at its highest worth.
    fn matches(&self, word: &str, wanted: &str) -> Vec<(&Spelling, f32)> {
        let mut matches = self.forms(word, wanted);
        // A stem keeps its word's first letter, and stemming them all would be most of a query's cost.
        let is_wanted =
            |name: &&str| name.bytes().next() == word.bytes().next() && stem(name) == wanted;
        for alias in ALIASES.iter().filter(|names| names.iter().any(is_wanted)).copied().flatten() {
            let exact =
                self.forms(alias, &stem(alias)).into_iter().filter(|(_, worth)| *worth > RELATED);
            matches.extend(exact.map(|(spelling, _)| (spelling, ALIAS)));
        }
        matches.sort_by(|a, b| a.0.text.cmp(&b.0.text).then(b.1.total_cmp(&a.1)));
        matches.dedup_by(|a, b| a.0.text == b.0.text);
        matches
    }

    /// The spellings that count as `word`, whose stem is `wanted`, and the worth of each.
    fn forms(&self, word: &str, wanted: &str) -> Vec<(&Spelling, f32)> {
        // The index holds pairs of CJK characters, so one character matches each pair with it.
        if is_cjk(word) && word.chars().count() == 1 {
            let pairs = self.spellings.iter().filter(|pair| pair.text.contains(word));
            return pairs.map(|pair| (pair, 1.0)).collect();
        }
        // Stemming only changes a word's end, which may be the stem's last letter: cry, cries, cri.
        let kept = wanted.chars().count().saturating_sub(1).clamp(1, SHORTEST_RELATED - 1);
        let shared = word.chars().zip(wanted.chars()).take_while(|(a, b)| a == b);
        let opening: String = shared.take(kept).map(|(letter, _)| letter).collect();
        let first = self.spellings.partition_point(|spelling| *spelling.text < *opening);
        let worth = |spelling: &Spelling| {
            let own = spelling.stem.get_or_init(|| stem(&spelling.text));
            let is_related = own.chars().count().min(wanted.chars().count()) >= SHORTEST_RELATED
                && (own.starts_with(wanted) || wanted.starts_with(own));
            if own == wanted { Some(1.0) } else { is_related.then_some(RELATED) }
        };
        self.spellings[first..]
            .iter()
            .take_while(|spelling| spelling.text.starts_with(&opening))
            .filter_map(|spelling| Some((spelling, worth(spelling)?)))
            .collect()
    }
}

/// Each stem of the query, and a word that has it. Stop words count only if there are no others.
fn terms(query: &str) -> BTreeMap<String, String> {
    let mut all = Vec::new();
    words(query, |word| all.push(word.to_owned()));
    if !all.iter().all(|word| is_stop_word(word)) {
        all.retain(|word| !is_stop_word(word));
    }
    all.into_iter().map(|word| (stem(&word), word)).collect()
}
