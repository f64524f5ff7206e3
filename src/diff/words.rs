//! The words that differ between two long texts.

use similar::{Algorithm, DiffTag, capture_diff_slices, group_diff_ops};

/// The unchanged words on either side of a change.
const CONTEXT: usize = 3;

/// As `git diff --word-diff` marks them, with `...` for what is left out.
pub(super) fn changes(before: &str, after: &str) -> String {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_whitespace()));
    let mut parts = Vec::new();
    let mut shown = 0;
    for step in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT)
        .into_iter()
        .flatten()
    {
        let (tag, removed, added) = step.as_tag_tuple();
        if removed.start > shown {
            parts.push("...".into());
        }
        shown = shown.max(removed.end);
        let [removed, added] = [old[removed].join(" "), new[added].join(" ")];
        parts.push(match tag {
            DiffTag::Equal => removed,
            DiffTag::Delete => format!("[-{removed}-]"),
            DiffTag::Insert => format!("{{+{added}+}}"),
            DiffTag::Replace => format!("[-{removed}-]{{+{added}+}}"),
        });
    }
    if parts.is_empty() {
        return "only white space has changed".into();
    }
    parts.extend((shown < old.len()).then(|| "...".into()));
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}

#[test]
fn only_the_changed_words_and_their_neighbours_are_shown() {
    assert_eq!(
        changes("a b c d e f g h i j k l m n o p", "a b c d X f g h i j k l m n o p Y"),
        "... b c d [-e-]{+X+} f g h ... n o p {+Y+}"
    );
}
