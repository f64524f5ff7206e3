//! A catalog that may own its tables.

use crate::{Catalog, CatalogRef};

/// A catalog to keep: an embedded one, or one from disk whose memory is freed with its last clone.
#[derive(Clone)]
pub struct OwnedCatalog(pub(crate) Storage);

#[derive(Clone)]
pub(crate) enum Storage {
    Embedded(Catalog),
    #[cfg(feature = "disk")]
    Loaded(std::sync::Arc<crate::loaded::Loaded>),
}

impl OwnedCatalog {
    #[cfg(feature = "mcp")]
    pub(crate) fn embedded(&self) -> Option<Catalog> {
        match self.0 {
            Storage::Embedded(catalog) => Some(catalog),
            #[cfg(feature = "disk")]
            Storage::Loaded(_) => None,
        }
    }

    /// Its skills.
    pub fn get(&self) -> CatalogRef<'_> {
        match &self.0 {
            Storage::Embedded(catalog) => *catalog,
            #[cfg(feature = "disk")]
            Storage::Loaded(loaded) => loaded.tables.borrow_dependent().catalog(),
        }
    }
}

impl From<&Catalog> for OwnedCatalog {
    fn from(catalog: &Catalog) -> Self {
        Self(Storage::Embedded(*catalog))
    }
}

impl From<&OwnedCatalog> for OwnedCatalog {
    fn from(catalog: &Self) -> Self {
        catalog.clone()
    }
}

impl core::fmt::Debug for OwnedCatalog {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.get().fmt(f)
    }
}
