//! A scratch folder in which to run the binary.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use skills_runtime::{Catalog, include_skills};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub static ODD: Catalog = include_skills!("tests/fixtures/odd");

/// Each file's bytes and executable bit, by path.
pub type Snapshot = BTreeMap<String, (Vec<u8>, bool)>;

pub fn snapshot(folder: &Path) -> Snapshot {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let stamp = |path: &Path| {
        (fs::read(path).unwrap(), skills_core::disk::is_executable(&fs::metadata(path).unwrap()))
    };
    files
        .map(|file| {
            (skills_disk::slashed(file.path().strip_prefix(folder).unwrap()), stamp(file.path()))
        })
        .collect()
}

pub struct Scratch(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of a folder of the project at `to`.
    pub fn with_copy(from: &str, to: &str) -> Self {
        let scratch = Self::new();
        for (path, (bytes, executable)) in snapshot(&Path::new(ROOT).join(from)) {
            scratch
                .write(&format!("{to}/{path}"), bytes)
                .chmod(&format!("{to}/{path}"), if executable { 0o755 } else { 0o644 });
        }
        scratch
    }

    pub fn odd() -> Self {
        Self::with_copy("tests/fixtures/odd", "skills")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    #[cfg_attr(windows, allow(unused_variables))]
    pub fn chmod(&self, path: &str, mode: u32) {
        #[cfg(unix)]
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode))
            .unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn snapshot(&self, path: &str) -> Snapshot {
        snapshot(&self.path(path))
    }

    pub fn skill(&self, folder: &str, description: &str, fields: &str) -> &Self {
        let name = folder.rsplit('/').next().unwrap();
        let entry = format!(
            "---\nname: {name}\ndescription: {description}\n{fields}metadata:\n  summary: About {name}.\n---\n"
        );
        self.write(&format!("{folder}/SKILL.md"), entry)
    }

    /// The tree `skills`, compiled.
    pub fn catalog(&self) -> Catalog {
        skills_runtime::OwnedCatalog::load(self.path("skills")).unwrap().leak()
    }

    /// The binary with the words of `line`. A `~` in a word is a space.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillbake"));
        command.args(line.split(' ').map(|word| word.replace('~', " "))).current_dir(self.0.path());
        for name in [
            "SKILLBAKE_TOKEN",
            "SKILLBAKE_JUDGE_KEY",
            "RUST_LOG",
            "GITHUB_WORKSPACE",
            "CLAUDE_CONFIG_DIR",
            "GEMINI_CLI_HOME",
            "COPILOT_HOME",
            "CODEX_HOME",
            "PI_CODING_AGENT_DIR",
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_CACHE_HOME",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command
            .env("HOME", self.path("home"))
            .env("USERPROFILE", self.path("home"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line), "")
    }

    /// Starts `line` again and again, kills it at some point after it has made the folder `scratch`,
    /// and calls `check` after each. A kill that leaves that folder behind has landed mid-run.
    pub fn kill_at_random(
        &self,
        line: &str,
        scratch: &str,
        mut prepare: impl FnMut(usize),
        mut check: impl FnMut(),
    ) {
        self.run(line).ok();
        let (mut random, mut landed) = (fastrand::Rng::with_seed(3), 0);
        let made = || fs::metadata(self.path(scratch)).and_then(|folder| folder.modified()).ok();
        for round in 0..400 {
            prepare(round);
            let (before, mut child) = (made(), self.command(line).spawn().unwrap());
            while made() == before && child.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            std::thread::sleep(std::time::Duration::from_micros(1 << random.u32(6..16)));
            child.kill().unwrap();
            landed += usize::from(child.wait().unwrap().code().is_none() && made().is_some());
            check();
            if landed == 20 {
                return;
            }
        }
        panic!("only {landed} kills landed mid-run");
    }

    /// Adds a line to a file.
    pub fn append(&self, path: &str, line: &str) -> &Self {
        self.write(path, format!("{}{line}\n", self.read(path)))
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<Path>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    /// The names in a folder that do not start with a dot.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }

    /// Commits all that `folder` holds, in a repository of its own.
    pub fn commit(&self, folder: &str) -> &Self {
        for line in ["init -q", "add -A", "commit -q --allow-empty -m change"] {
            self.git(&format!("-C {folder} {line}"));
        }
        self
    }

    pub fn git(&self, line: &str) {
        let identity = [
            "-c",
            "protocol.file.allow=always",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
        ];
        let output = Command::new("git")
            .args(identity)
            .args(line.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

impl Ran {
    pub fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Holds the exit status.
    #[track_caller]
    pub fn exited(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn assert_contains(&self, stream: &str, texts: &[&str]) {
        // Paths are printed as the system spells them, and JSON doubles a backslash.
        let slashed = stream.replace("\\\\", "/").replace('\\', "/");
        assert!(
            texts
                .iter()
                .all(|text| stream.contains(text) || (cfg!(windows) && slashed.contains(text))),
            "stdout: {}\nstderr: {}",
            self.stdout,
            self.stderr
        );
    }

    /// Holds the exit status, and that each of `texts` is on stdout.
    #[track_caller]
    pub fn printed(self, status: i32, texts: &[&str]) -> Self {
        self.assert_contains(&self.stdout, texts);
        self.exited(status)
    }

    /// The same for stderr.
    #[track_caller]
    pub fn noted(self, status: i32, texts: &[&str]) -> Self {
        self.assert_contains(&self.stderr, texts);
        self.exited(status)
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.exited(0).stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

/// The string at `key` of each object in `list`.
#[track_caller]
pub fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap_or_else(|| panic!("{list}"))
        .iter()
        .map(|item| item[key].as_str().unwrap())
        .collect()
}
/// Waits for something that must happen. The limit only keeps a failure from hanging.
#[track_caller]
pub fn until(mut has_happened: impl FnMut() -> bool) {
    let waited = (0..3000).any(|_| {
        has_happened() || (std::thread::sleep(std::time::Duration::from_millis(10)), false).1
    });
    assert!(waited, "it did not happen in 30 seconds");
}

pub fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

/// The most memory that a process has held, in MB.
#[cfg(target_os = "linux")]
pub fn peak_memory(process: &std::process::Child) -> usize {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    status
        .split_once("VmHWM:")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap()
        .parse::<usize>()
        .unwrap()
        / 1000
}
