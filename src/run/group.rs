//! A child and all that it starts, which end when this is dropped or when we are killed.

use std::io;
use std::process::{Child, Command, Stdio};

#[cfg(unix)]
pub(super) struct Group {
    leader: rustix::process::Pid,
    watchdog: Option<Child>,
}

#[cfg(unix)]
impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        use rustix::process::Pid;
        use std::os::unix::process::CommandExt;

        // Its stdin closes however we end, even by SIGKILL. Scripts still run in an image without a shell.
        let watchdog = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"])
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        let group =
            watchdog.ok().map(|dog| Self { leader: Pid::from_child(&dog), watchdog: Some(dog) });
        let leader = group.as_ref().map_or(0, |group| group.leader.as_raw_nonzero().get());
        let child = command.process_group(leader).spawn()?;
        Ok((
            group.unwrap_or_else(|| Self { leader: Pid::from_child(&child), watchdog: None }),
            child,
        ))
    }

    pub fn end(self) {}

    /// Also ends a child that still runs and has left for a group of its own.
    pub fn abort(self, child: u32) {
        if let Some(child) = child.try_into().ok().and_then(rustix::process::Pid::from_raw) {
            let _ = rustix::process::kill_process_group(child, rustix::process::Signal::KILL);
        }
    }
}

/// Each of these fails only when there is nothing left to end.
#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process_group(self.leader, rustix::process::Signal::KILL);
        let _ = self.watchdog.as_mut().map(Child::wait);
    }
}

#[cfg(not(unix))]
pub(super) struct Group;

#[cfg(not(unix))]
impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        Ok((Self, command.spawn()?))
    }

    /// This fails only when there is nothing left to end.
    pub fn abort(self, child: u32) {
        let mut kill = Command::new("taskkill");
        let _ = kill.args(["/T", "/F", "/PID", &child.to_string()]).stdin(Stdio::null()).output();
    }

    pub fn end(self) {}
}
