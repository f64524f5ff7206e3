//! Scores skills against a query.

mod aliases;
mod digest;
mod fields;
mod index;
mod stop_words;
mod words;

pub use self::digest::Digest;
pub(crate) use self::fields::{DESCRIPTION, WHOLE_SKILL};
pub(crate) use self::index::Index;
pub use self::stop_words::is_stop_word;
pub use self::words::words;
