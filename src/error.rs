//! The one error type.

use std::fmt;
use std::path::Path;

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job failed. It displays as the cause and, where there is one, the fix.
#[derive(Debug)]
pub struct Error {
    message: String,
    is_wrong_call: bool,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_wrong_call: false }
    }

    pub(crate) fn wrong_call(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_wrong_call: true }
    }

    pub(crate) fn exit_status(&self) -> u8 {
        1 + u8::from(self.is_wrong_call)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Says what was being done when a library's call failed.
pub(crate) trait Doing<T>: Sized {
    fn doing(self, what: &str) -> Result<T>;

    fn on(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: fmt::Display> Doing<T> for Result<T, E> {
    fn doing(self, what: &str) -> Result<T> {
        self.map_err(|error| Error::new(format!("cannot {what}: {error}")))
    }

    fn on(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|error| Error::new(format!("cannot {verb} {}: {error}", path.display())))
    }
}
