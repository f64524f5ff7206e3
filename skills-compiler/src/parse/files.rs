//! Reads the files of a skill, or of the shared package.

use std::io;

use super::markdown::{AnchorLink, Reference};
use crate::finding::Finding;
use crate::paths;
use crate::read::{self, Drafts};
use crate::walk::{Folder, FoundFile};

/// The most that MCP hosts must load of a skill.
pub(super) const MAX_BYTES: u64 = 16 << 20;

pub(crate) enum Contents {
    Text(String),
    Binary(Vec<u8>),
}

pub(crate) struct File {
    /// Within its folder.
    pub path: String,
    pub contents: Contents,
    pub executable: bool,
    pub stamp: u64,
    /// It may hold characters that cannot be seen.
    pub has_odd_bytes: bool,
    pub references: Vec<Reference>,
    pub anchor_links: Vec<AnchorLink>,
}

impl File {
    pub fn is_markdown(&self) -> bool {
        skills_core::code::is_markdown(&self.path)
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.contents {
            Contents::Text(text) => text.as_bytes(),
            Contents::Binary(bytes) => bytes,
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        match self.contents {
            Contents::Text(text) => text.into_bytes(),
            Contents::Binary(bytes) => bytes,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.contents {
            Contents::Text(text) => Some(text),
            Contents::Binary(_) => None,
        }
    }
}

pub(crate) fn read_files(
    folder: &Folder,
    drafts: &Drafts,
    wanted: impl Fn(&FoundFile) -> bool,
    findings: &mut Vec<Finding>,
) -> Vec<File> {
    let read = |found: &FoundFile| -> io::Result<File> {
        let draft = (!drafts.is_empty())
            .then(|| drafts.get(&paths::join(&folder.path, &found.path)))
            .flatten();
        let (bytes, stamp) = match draft {
            Some(draft) => (draft.bytes.clone(), 0),
            None => read::whole(&folder.on_disk(&found.path), found.size.max(MAX_BYTES))?,
        };
        // UTF-16 and many binary formats are also valid UTF-8, but hold zeros.
        let contents = match bytes.contains(&0) {
            true => Contents::Binary(bytes),
            false => String::from_utf8(bytes)
                .map_or_else(|error| Contents::Binary(error.into_bytes()), Contents::Text),
        };
        Ok(File {
            path: found.path.clone(),
            contents,
            executable: found.executable || draft.is_some_and(|draft| draft.gains_executable),
            stamp,
            references: Vec::new(),
            anchor_links: Vec::new(),
            has_odd_bytes: false,
        })
    };
    let mut files = Vec::new();
    for found in folder.files.iter().filter(|found| wanted(found)) {
        match read(found) {
            Ok(file) => files.push(file),
            Err(error) => {
                findings.push(Finding::unreadable(&paths::join(&folder.path, &found.path), &error))
            }
        }
    }
    files
}
