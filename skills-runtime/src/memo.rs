//! Keeps what is derived from catalogs. A stateless HTTP server makes a handler for each request,
//! and a catalog is constant, so neither can hold it.

use std::sync::{Mutex, PoisonError};

use crate::CatalogRef;

pub(crate) struct Memo<T: 'static>(Mutex<Vec<(Vec<usize>, &'static T)>>);

impl<T> Memo<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// What `derive` gave for these very catalogs. Each must be static, so that its address
    /// stays its own and the entries are few.
    pub fn get(&self, catalogs: &[CatalogRef], derive: impl FnOnce() -> T) -> &'static T {
        let address = |catalog: &CatalogRef| std::ptr::from_ref(catalog.0).addr();
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) =
            entries.iter().find(|(key, _)| key.iter().copied().eq(catalogs.iter().map(address)))
        {
            return value;
        }
        let value = Box::leak(Box::new(derive()));
        entries.push((catalogs.iter().map(address).collect(), value));
        value
    }
}
