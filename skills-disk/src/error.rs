//! The one error type.

use std::path::Path;
use std::{error, fmt, panic};

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a folder or a stream could not be used. [`source`](error::Error::source) has the cause.
    Io,
    /// An argument is unusable.
    InvalidInput,
    /// The catalog, or the folder, has no such skill.
    UnknownSkill,
    /// Going ahead would lose somebody's files, or break a skill that stays. Nothing was changed.
    WouldLoseWork,
    /// Files were saved while the job ran. They were kept, and the rest of the job was done.
    ChangedMeanwhile,
    /// A receipt or a pack's index is missing or damaged.
    Damaged,
    /// A later release wrote it.
    NewerFormat,
    /// The tree does not compile, or holds no skill.
    BadTree,
    /// The user has no home folder, so a default place is unknown.
    NoHome,
    /// Python cannot be started.
    NoPython,
    /// A script, or the setting up for it, failed.
    ScriptFailed,
    /// A script ran out of time.
    TimedOut,
    /// A script was interrupted.
    Cancelled,
    /// Anything else.
    Other,
    /// A file that the user wrote, such as a template or a file of routing cases, is faulty or missing.
    BadFile,
    /// A generated file no longer matches the skills.
    Stale,
    /// The model that judges routing refused a request, or cannot be reached.
    JudgeFailed,
    /// Skills of one name, from different groups, would go into one folder or list.
    NameClash,
}

/// Why a job failed. It displays as the cause and, where there is one, the fix.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    source: Option<Box<dyn error::Error + Send + Sync>>,
}

impl Error {
    /// An error of this kind, which displays as `message`.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None }
    }

    /// With the error that led to it.
    #[must_use]
    pub fn caused_by(self, source: impl Into<Box<dyn error::Error + Send + Sync>>) -> Self {
        Self { source: Some(source.into()), ..self }
    }

    /// Adds a line to an error of this `kind`. A command line names its own flags with it.
    #[must_use]
    pub fn advise(mut self, kind: ErrorKind, advice: &str) -> Self {
        if self.kind == kind {
            self.message = format!("{}\n{advice}", self.message);
        }
        self
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl error::Error for Error {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

// Nothing can change the source once it is here, so a panic cannot leave it half changed.
impl panic::UnwindSafe for Error {}
impl panic::RefUnwindSafe for Error {}

/// Says what was being done when a library's call failed.
pub trait Context<T>: Sized {
    /// Fails with "cannot `what`", and the cause.
    fn context(self, what: &str) -> Result<T>;

    /// Fails with "cannot `verb` `path`", and the cause.
    fn on(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: error::Error + Send + Sync + 'static> Context<T> for Result<T, E> {
    fn context(self, what: &str) -> Result<T> {
        self.map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot {what}: {error}")).caused_by(error)
        })
    }

    fn on(self, verb: &str, path: &Path) -> Result<T> {
        self.or_else(|error| Err(error).context(&format!("{verb} {}", path.display())))
    }
}
