//! How long, and by whom, a result may be cached.

use rmcp::model::{CacheScope, MetaObject};
use skills_core::tables::{At, Tree, TreeCell};

use crate::CatalogRef;

#[derive(Clone, Copy)]
pub(super) struct Cache {
    pub ttl_ms: u64,
    is_public: bool,
}

impl Cache {
    /// For a result that varies by caller.
    pub const NONE: Self = Self { ttl_ms: 0, is_public: false };

    /// Restricts nothing.
    pub const ANY: Self = Self { ttl_ms: u64::MAX, is_public: true };
    /// Restricts only who may keep a result.
    pub const PRIVATE: Self = Self { is_public: false, ..Self::ANY };

    pub fn of_tree(tree: &Tree) -> Self {
        Self {
            ttl_ms: tree.number(At::tree(TreeCell::TtlMs)),
            is_public: tree.flag(At::tree(TreeCell::PublicCache)),
        }
    }

    pub fn of(catalog: &CatalogRef) -> Self {
        catalog.trees().map(Self::of_tree).reduce(Self::stricter).unwrap_or(Self::NONE)
    }

    /// A server that gives no hints has promised nothing.
    pub fn from_hints(ttl_ms: Option<u64>, scope: Option<CacheScope>) -> Self {
        Self { ttl_ms: ttl_ms.unwrap_or(0), is_public: scope == Some(CacheScope::Public) }
    }

    pub fn stricter(self, other: Self) -> Self {
        Self { ttl_ms: self.ttl_ms.min(other.ttl_ms), is_public: self.is_public && other.is_public }
    }

    pub fn scope(self) -> CacheScope {
        if self.is_public { CacheScope::Public } else { CacheScope::Private }
    }

    /// rmcp strips a result's own hints for peers older than 2026-07-28, but leaves `_meta`.
    pub fn meta(self) -> MetaObject {
        let scope = if self.is_public { "public" } else { "private" };
        MetaObject(
            [("ttlMs".into(), self.ttl_ms.into()), ("cacheScope".into(), scope.into())]
                .into_iter()
                .collect(),
        )
    }
}
