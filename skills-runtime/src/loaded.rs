//! The tables of a tree that was compiled at run time, or of a view.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use skills_compiler::__private::Contents;
use skills_core::tables::Tree;

use crate::catalog::Parts;

/// The bytes of one file, which the compiler, a catalog and its views all share.
#[derive(Clone)]
pub(crate) enum Bytes {
    Static(&'static [u8]),
    Read(Arc<Contents>),
}

self_cell::self_cell! {
    pub(crate) struct Tables {
        owner: Vec<Bytes>,
        #[covariant]
        dependent: Parts,
    }
}

/// Views of some groups, by the address of their catalog and by those groups.
pub(crate) type Views = Mutex<BTreeMap<(usize, Vec<String>), Arc<Loaded>>>;

pub(crate) struct Loaded {
    pub tables: Tables,
    pub views: Views,
}

impl Loaded {
    /// `files` has the bytes of each file row.
    pub fn new(strings: String, cells: Vec<u8>, files: Vec<Bytes>) -> Arc<Self> {
        let tables = Tables::new(files, |files| {
            let contents = files.iter().map(Bytes::as_slice).collect();
            Parts::Loaded(Tree::Owned { strings, cells, contents }, Box::default())
        });
        Arc::new(Self { tables, views: Views::default() })
    }
}

impl Bytes {
    fn as_slice(&self) -> &[u8] {
        match self {
            Self::Static(bytes) => bytes,
            Self::Read(contents) => contents.bytes(),
        }
    }
}
