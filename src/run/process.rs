//! Runs a child within limits on time and output.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, mem, thread};

use super::cancel::{Stopped, Waiter};
use super::group::Group;
use crate::Context;
use crate::{Error, ErrorKind, Result};

const MAX_STDOUT: usize = 16 << 20;
const KEPT_STDERR: usize = 64 << 10;

/// How long to wait for pipes that a process outside the group keeps open.
const DRAIN: Duration = Duration::from_secs(1);

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut(Duration),
    Flooded,
    Cancelled,
}

impl Ending {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Exited(_) | Self::Flooded => ErrorKind::ScriptFailed,
            Self::TimedOut(_) => ErrorKind::TimedOut,
            Self::Cancelled => ErrorKind::Cancelled,
        }
    }

    pub fn is_success(&self) -> bool {
        matches!(self, Self::Exited(status) if status.success())
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => write!(f, "failed ({status})"),
            Self::TimedOut(timeout) => write!(f, "timed out after {} s", timeout.as_secs_f64()),
            Self::Flooded => f.write_str("printed over 16 MiB on stdout"),
            Self::Cancelled => f.write_str("was interrupted"),
        }
    }
}

pub(super) struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// What has come through a pipe so far.
#[derive(Clone)]
struct Collected {
    bytes: Arc<Mutex<Vec<u8>>>,
    kept: usize,
}

impl Collected {
    /// Keeps the last `kept` bytes. The receiver gets how many there were, once the pipe closes.
    fn start(
        pipe: Option<impl Read + Send + 'static>,
        kept: usize,
        waiter: &Waiter,
    ) -> (Self, Receiver<u64>) {
        let collected = Self { bytes: Arc::default(), kept };
        let mut sink = collected.clone();
        let copy =
            move || pipe.and_then(|mut pipe| io::copy(&mut pipe, &mut sink).ok()).unwrap_or(0);
        (collected, waiter.spawn(copy))
    }

    fn take(&self) -> Vec<u8> {
        mem::take(&mut self.bytes.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Write for Collected {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend(more);
        let excess = bytes.len().saturating_sub(self.kept);
        bytes.drain(..excess);
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn quote_stderr(stderr: &str) -> String {
    if stderr.trim().is_empty() {
        String::new()
    } else {
        format!("\nits stderr:\n{}", stderr.trim_end())
    }
}

pub(super) fn run(
    mut command: Command,
    input: &str,
    timeout: Duration,
    waiter: &Waiter,
) -> Result<Finished> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (group, mut child) = Group::spawn(&mut command).map_err(|error| {
        let help = if error.kind() == std::io::ErrorKind::NotFound {
            ": install Python 3, or name the interpreter"
        } else {
            ""
        };
        Error::new(
            ErrorKind::NoPython,
            format!("cannot start Python as `{}` ({error}){help}", command.get_program().display()),
        )
        .caused_by(error)
    })?;
    let bounded = child.stdout.take().map(|pipe| pipe.take(MAX_STDOUT as u64 + 1));
    let (stdout, stdout_closed) = Collected::start(bounded, usize::MAX, waiter);
    let (stderr, stderr_closed) = Collected::start(child.stderr.take(), KEPT_STDERR, waiter);
    let stdin = child.stdin.take();
    let input = input.to_owned();
    let id = child.id();
    // A script may end without reading its stdin.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let exited = waiter.spawn(move || child.wait());

    let ending = waiter.wait(timeout, || match stdout_closed.try_recv() {
        Ok(printed) if printed > MAX_STDOUT as u64 => Some(Ok(Ending::Flooded)),
        _ => exited.try_recv().ok().map(|status| status.map(Ending::Exited)),
    });
    let ending = match ending {
        Ok(ending) => ending.context("wait for Python")?,
        Err(Stopped::Cancelled) => Ending::Cancelled,
        Err(Stopped::TimedOut) => Ending::TimedOut(timeout),
    };
    match ending {
        Ending::Exited(_) => group.end(),
        _ => group.abort(id),
    }
    let _ = (
        stdout_closed.recv_timeout(DRAIN),
        stderr_closed.recv_timeout(DRAIN),
        exited.recv_timeout(DRAIN),
    );
    let stdout = stdout.take();
    let ending = if stdout.len() > MAX_STDOUT { Ending::Flooded } else { ending };
    Ok(Finished { ending, stdout, stderr: String::from_utf8_lossy(&stderr.take()).into_owned() })
}
