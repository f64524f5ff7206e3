//! Suggestions for a misspelt word.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;

/// Longer words are no misspelling of anything, and comparing them takes quadratic time.
const LONGEST: usize = 256;

/// The candidate that `word` most likely misspells.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST {
        return None;
    }
    let word = word.to_lowercase();
    let tolerance = (word.chars().count() / 3).clamp(1, 4);
    let mut best = None;
    for candidate in candidates {
        if candidate.len().abs_diff(word.len()) > 4 * tolerance {
            continue;
        }
        let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
        if distance <= tolerance && best.is_none_or(|best| (distance, candidate) < best) {
            best = Some((distance, candidate));
        }
    }
    Some(best?.1)
}

/// How many letters must be added, dropped, changed or swapped to make one word of the other.
pub fn distance(a: &str, b: &str) -> usize {
    if a.len().max(b.len()) > LONGEST { usize::MAX } else { strsim::osa_distance(a, b) }
}

/// Suggests the nearest candidate, or gives `otherwise` when none is near.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    nearest(word, candidates)
        .map_or_else(|| otherwise.to_owned(), |near| format!("did you mean `{near}`?"))
}
