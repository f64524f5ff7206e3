//! Counts names in bounded memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Tally {
    pub counts: BTreeMap<String, u64>,
    #[serde(skip)]
    limit: usize,
    /// Rare names were forgotten, so a count may be too low.
    #[serde(skip)]
    pub is_partial: bool,
}

impl Tally {
    pub fn of_at_most(limit: usize) -> Self {
        Self { counts: BTreeMap::new(), limit, is_partial: false }
    }

    pub fn add(&mut self, name: String) {
        if self.counts.len() >= self.limit && !self.counts.contains_key(&name) {
            let least = self.most_first()[self.limit / 2].1;
            self.counts.retain(|_, count| *count > least);
            self.is_partial = true;
        }
        *self.counts.entry(name).or_default() += 1;
    }

    pub fn most_first(&self) -> Vec<(&str, u64)> {
        let mut all =
            Vec::from_iter(self.counts.iter().map(|(name, count)| (name.as_str(), *count)));
        all.sort_by_key(|(_, count)| Reverse(*count));
        all
    }
}

#[test]
fn frequent_names_outlast_any_number_of_rare_ones() {
    let mut tally = Tally::of_at_most(100);
    for number in 0..10_000 {
        tally.add(if number % 10 == 0 { "often".into() } else { number.to_string() });
    }
    assert!(tally.is_partial && tally.counts.len() <= 100);
    assert_eq!(tally.most_first()[0], ("often", 1000));
}
