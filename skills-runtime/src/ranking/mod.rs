//! Scores skills against a query.

mod aliases;
mod index;
mod stop_words;
mod words;

pub(crate) use self::index::{DESCRIPTION, Index, WHOLE_SKILL};
pub use self::words::words;
