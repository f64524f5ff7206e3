//! Other names for the same thing, which no stemmer relates.

/// Each is one word as [`words`](super::words()) gives it.
pub(super) const ALIASES: &[&[&str]] = &[
    &["app", "application"],
    &["doc", "documentation"],
    &["go", "golang"],
    &["k8s", "kubernetes"],
    &["openapi", "swagger"],
    &["repo", "repository"],
];
