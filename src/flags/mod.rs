//! The flags that several commands take.

mod script;
mod tree;
pub(crate) mod values;

pub(crate) use self::script::Script;
pub(crate) use self::tree::{Groups, Sources, Tree};
