//! Files of versioned JSON lines, which several processes append to: the ledger and the activity log.

use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Context, Result};

/// Far beyond any line that we write, so that a damaged file cannot fill the memory.
const MAX_LINE: u64 = 64 << 10;

pub(crate) trait Line: Serialize + DeserializeOwned {
    /// The kind of file, as an error names it.
    const FILE: &str;
    /// The permissions of a new one.
    #[cfg(unix)]
    const MODE: u32 = 0o666;

    /// Whether this release can read a line of its version.
    fn is_known(&self) -> bool;
}

/// A file that is open for appending.
pub(crate) struct Appender<L> {
    file: File,
    path: PathBuf,
    line: std::marker::PhantomData<L>,
}

impl<L: Line> Appender<L> {
    pub fn open(path: PathBuf) -> Result<Self> {
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent).on("create", parent)?;
        }
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, L::MODE);
        let file = options.read(true).append(true).create(true).open(&path);
        Ok(Self {
            file: file.on(&format!("open {}", L::FILE), &path)?,
            path,
            line: Default::default(),
        })
    }

    /// Closing the file releases the lock.
    pub fn append(mut self, lines: &[L]) -> Result<()> {
        let mut write = || -> io::Result<()> {
            self.file.lock()?;
            let mut last = *b"\n";
            if self.file.metadata()?.len() > 0 {
                self.file.seek(SeekFrom::End(-1))?;
                self.file.read_exact(&mut last)?;
            }
            // A line that a crash tore must not take the next with it.
            let mut text = String::from(if last == *b"\n" { "" } else { "\n" });
            for line in lines {
                text += &(serde_json::to_string(line)? + "\n");
            }
            self.file.write_all(text.as_bytes())
        };
        write().on(&format!("append to {}", L::FILE), &self.path)
    }
}

/// The lines of a file that could not be read.
#[derive(Default, Serialize)]
pub(crate) struct Skipped {
    skipped_lines: u64,
    #[serde(skip)]
    first: Option<String>,
}

impl Skipped {
    pub fn warning(&self) -> Option<impl fmt::Display> {
        let lines = skills_core::layout::count(self.skipped_lines as usize, "line");
        Some(format!(
            "skipped {lines}, torn or from a newer skillbake; the first is {}",
            self.first.as_ref()?
        ))
    }
}

/// Gives `visit` each line in turn, and holds no more than one.
pub(crate) fn read<L: Line>(path: &Path, mut visit: impl FnMut(L)) -> Result<Skipped> {
    let mut read = || -> io::Result<Skipped> {
        let mut file = BufReader::new(File::open(path)?);
        let mut line = Vec::new();
        let mut skipped = Skipped::default();
        for number in 1_u64.. {
            line.clear();
            if file.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            if !line.ends_with(b"\n") {
                file.skip_until(b'\n')?;
            }
            let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            match serde_json::from_slice::<L>(json) {
                Ok(line) if line.is_known() => visit(line),
                _ if json.is_empty() => {}
                _ => {
                    skipped.skipped_lines += 1;
                    skipped.first.get_or_insert_with(|| format!("{}:{number}", path.display()));
                }
            }
        }
        Ok(skipped)
    };
    read().on(&format!("read {}", L::FILE), path)
}
