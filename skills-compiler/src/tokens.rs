//! Estimates tokens without a tokenizer. docs/scripts.md gives the error.

/// Estimates the tokens in `text`: a quarter for each ASCII character, and three quarters for each other.
pub fn estimate(text: &str) -> u64 {
    // Both counts are optimised inside std, which matters in an unoptimised macro.
    let characters = text.chars().count();
    let other =
        if characters == text.len() { 0 } else { text.chars().filter(|c| !c.is_ascii()).count() };
    (characters + 2 * other).div_ceil(4) as u64
}
