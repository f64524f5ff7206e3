//! The jobs of `check` beyond compiling: fixes, baselines, and findings for other programs.

pub(crate) mod baseline;
pub(crate) mod fix;
pub(crate) mod formats;

pub(crate) mod selection;
