//! The files that a compilation reads: the disk, under any overlays in memory.

mod disk;
mod layer;
mod overlay;

use std::ops::Deref;
use std::sync::Arc;

pub use self::disk::fingerprint;
pub use self::layer::{Kind, Layer, Metadata};
pub use self::overlay::{Entry, Overlay};

/// The topmost layer. The default is the disk alone.
#[derive(Clone, Debug)]
pub struct Vfs(pub Arc<dyn Layer>);

impl Default for Vfs {
    fn default() -> Self {
        Self(Arc::new(disk::Disk))
    }
}

impl Vfs {
    /// An overlay over these files that changes nothing yet.
    #[inline]
    pub fn overlay(&self) -> Overlay {
        Overlay::over(self.0.clone())
    }
}

impl Deref for Vfs {
    type Target = dyn Layer;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}
