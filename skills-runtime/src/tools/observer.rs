//! What agents ask for, told to whoever records it.

use std::sync::Arc;

use crate::{FileRef, SkillRef};

/// One request that was answered.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "not a public API")]
pub enum Event<'a> {
    /// A file, or the page of it that starts at the byte `from`.
    Read {
        file: FileRef<'a>,
        from: usize,
        /// Some of the file's own text is left for a later page.
        has_more: bool,
    },
    /// A request for what is not there, with the skill that it looked in.
    Miss(Option<SkillRef<'a>>),
    Search {
        query: &'a str,
        unmatched: &'a [String],
    },
}

pub(crate) type Observer = Arc<dyn Fn(Event) + Send + Sync>;

impl<'a> Event<'a> {
    #[cfg(feature = "mcp")]
    pub(crate) fn whole(file: FileRef<'a>) -> Self {
        Self::Read { file, from: 0, has_more: false }
    }
}
