//! Reads the files of a skill, or of the shared package.

use std::sync::{Arc, OnceLock};

use skills_core::{FileKind, sha256_hex};

use super::markdown::{AnchorLink, Heading, Reference};
use super::marks::Marks;
use crate::finding::Finding;
use crate::paths;
use crate::walk::{Folder, FoundFile};

/// The most that MCP hosts must load of a skill.
pub(super) const MAX_BYTES: u64 = 16 << 20;

/// A file's bytes, which compilations and catalogs share.
#[derive(Debug)]
pub enum Contents {
    /// UTF-8 with no zero byte.
    Text(String),
    /// Anything else.
    Binary(Vec<u8>),
}

impl Contents {
    fn new(bytes: Vec<u8>) -> Self {
        // UTF-16 and many binary formats are also valid UTF-8, but hold zeros.
        if bytes.contains(&0) {
            return Self::Binary(bytes);
        }
        String::from_utf8(bytes).map_or_else(|error| Self::Binary(error.into_bytes()), Self::Text)
    }

    /// The bytes of either kind.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Binary(_) => None,
        }
    }
}

pub(crate) struct File {
    /// Within its folder.
    pub path: String,
    pub contents: Arc<Contents>,
    pub kind: FileKind,
    pub executable: bool,
    pub stamp: u64,
    /// It may hold characters that cannot be seen.
    pub has_odd_bytes: bool,
    pub references: Vec<Reference>,
    pub anchor_links: Vec<AnchorLink>,
    pub marks: Marks,
    /// Empty unless it was parsed for its links.
    pub headings: Vec<Heading>,
    digest: OnceLock<String>,
}

impl File {
    pub fn new(path: &str, bytes: Vec<u8>, executable: bool, stamp: u64) -> Self {
        let contents = Contents::new(bytes);
        Self {
            path: path.into(),
            kind: FileKind::of(path, contents.text()),
            contents: Arc::new(contents),
            executable,
            stamp,
            has_odd_bytes: false,
            references: Vec::new(),
            anchor_links: Vec::new(),
            marks: Marks::default(),
            headings: Vec::new(),
            digest: OnceLock::new(),
        }
    }

    pub fn is_markdown(&self) -> bool {
        self.kind == FileKind::Markdown
    }

    pub fn bytes(&self) -> &[u8] {
        self.contents.bytes()
    }

    pub fn text(&self) -> Option<&str> {
        self.contents.text()
    }

    /// Its size with LF line ends, which is the same in every checkout.
    pub fn portable_size(&self) -> usize {
        self.bytes().len() - self.text().map_or(0, |text| text.matches("\r\n").count())
    }

    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| sha256_hex(self.bytes()))
    }
}

pub(crate) fn read_files(
    folder: &Folder,
    wanted: &dyn Fn(&FoundFile) -> bool,
    findings: &mut Vec<Finding>,
) -> Vec<File> {
    let mut files = Vec::new();
    for found in folder.files.iter().filter(|found| wanted(found)) {
        match folder.vfs.read(&folder.on_disk(&found.path), found.metadata.size.max(MAX_BYTES)) {
            Ok((bytes, stamp)) => {
                files.push(File::new(&found.path, bytes, found.metadata.executable, stamp))
            }
            Err(error) => {
                findings.push(Finding::unreadable(&paths::join(&folder.path, &found.path), &error))
            }
        }
    }
    files
}
