//! The variables that hold our own credentials. No script inherits them.

pub(crate) const TOKEN: &str = "SKILLBAKE_TOKEN";
pub(crate) const JUDGE_KEY: &str = "SKILLBAKE_JUDGE_KEY";
