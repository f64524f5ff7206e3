//! Runs a child within limits on time and output, and ends all that it started.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use crate::Doing;
use crate::{Error, ErrorKind, Result};

const MAX_STDOUT: usize = 16 << 20;
const KEPT_STDERR: usize = 64 << 10;
const POLL: Duration = Duration::from_millis(2);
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

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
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
    cancelled: &AtomicBool,
) -> Result<Finished> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let spawned =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| {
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
    let (sender, chunks) = mpsc::sync_channel(16);
    forward(child.stdout.take(), Chunk::Stdout, sender.clone());
    forward(child.stderr.take(), Chunk::Stderr, sender);
    let (stdin, input) = (child.stdin.take(), input.to_owned());
    // A script may end without reading its stdin.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));

    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let mut receive = |wait| {
        match chunks.recv_timeout(wait) {
            Ok(Chunk::Stdout(bytes)) if stdout.len() <= MAX_STDOUT => stdout.extend(bytes),
            Ok(Chunk::Stderr(bytes)) => {
                stderr.extend(bytes);
                stderr.drain(..stderr.len().saturating_sub(KEPT_STDERR));
            }
            Ok(Chunk::Stdout(_)) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
        }
        Some(stdout.len())
    };
    let started = Instant::now();
    let ending = loop {
        let printed = receive(POLL);
        match child.try_wait().transpose() {
            Some(status) => break status.map(Ending::Exited),
            None if printed > Some(MAX_STDOUT) => break Ok(Ending::Flooded),
            None if cancelled.load(Ordering::Relaxed) => break Ok(Ending::Cancelled),
            None if started.elapsed() >= timeout => break Ok(Ending::TimedOut(timeout)),
            None if printed.is_none() => thread::sleep(POLL),
            None => {}
        }
    };
    end_group(&mut child);
    let ended = Instant::now();
    while ended.elapsed() < DRAIN && receive(POLL).is_some() {}
    let ending = if stdout.len() > MAX_STDOUT {
        Ending::Flooded
    } else {
        ending.doing("wait for Python")?
    };
    Ok(Finished { ending, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned() })
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    label: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<Chunk>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Ok(count @ 1..) if sender.send(label(buffer[..count].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    });
}

/// Each of these fails only when there is nothing left to end.
fn end_group(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}
