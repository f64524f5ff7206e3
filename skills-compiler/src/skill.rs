//! Reads one skill: its files, its frontmatter and what its Markdown refers to.

use std::io;

use skills_core::ENTRY;

use crate::finding::{Document, Place};
use crate::frontmatter::{self, Frontmatter};
use crate::markdown::{self, Reference};
use crate::settings::Settings;
use crate::walk::{Folder, FoundFile};
use crate::{Finding, Rule, check, paths};

const MAX_FILES: usize = 512;
const MAX_BYTES: u64 = 16 << 20;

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
    pub references: Vec<Reference>,
}

impl File {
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

/// A skill as far as it could be read. Without errors, every part is there.
pub(crate) struct Skill {
    pub folder: Folder,
    /// The path of SKILL.md within the tree.
    pub entry_path: String,
    pub files: Vec<File>,
    pub frontmatter: Option<Frontmatter>,
    pub headings: Vec<String>,
    /// The name that is served. Where the frontmatter's is refused, the folder's.
    pub name: String,
    pub summary: String,
    /// The other skills that it refers to.
    pub siblings: Vec<String>,
}

impl Skill {
    pub fn read(folder: Folder, settings: &Settings) -> (Self, Vec<Finding>) {
        let mut findings = Vec::new();
        let oversize = oversize(&folder);
        let is_refused = oversize.is_some() && settings.denies(Rule::SkillTooLarge);
        findings.extend(oversize);
        // Of a skill that is refused for its size, only SKILL.md is worth the memory.
        let wanted =
            |file: &FoundFile| !is_refused || (file.path == ENTRY && file.size <= MAX_BYTES);
        let mut files = read_files(&folder, wanted, &mut findings);
        check::portability(&folder, &files, &mut findings);

        let entry_path = paths::join(&folder.path, ENTRY);
        let (mut frontmatter, mut headings) = (None, Vec::new());
        for file in &mut files {
            if file
                .text()
                .is_some_and(|text| is_markdown(&file.path) && markdown::is_too_dense(text))
            {
                let message = "this file has over 2,000,000 Markdown marks and line ends, so its references are not checked";
                let place = Place::path(&paths::join(&folder.path, &file.path));
                findings.push(Finding::new(
                    Rule::UncheckedFile,
                    place,
                    message,
                    "split it, or give data another ending than `.md`",
                ));
            }
            match &file.contents {
                Contents::Binary(bytes) if file.path == ENTRY => {
                    findings.push(not_utf8(&entry_path, bytes))
                }
                Contents::Text(text) if file.path == ENTRY => {
                    frontmatter = frontmatter::read(
                        &Document::new(&entry_path, text),
                        &folder.name,
                        settings,
                        &mut findings,
                    );
                    let outline = markdown::scan_entry(
                        text,
                        frontmatter.as_ref().map_or(text.len(), |read| read.body),
                    );
                    (file.references, headings) = (outline.references, outline.headings);
                }
                Contents::Text(text) if is_markdown(&file.path) => {
                    file.references = markdown::scan_links(text)
                }
                _ => {}
            }
        }
        let name = folder.name.clone();
        (
            Self {
                folder,
                entry_path,
                files,
                frontmatter,
                headings,
                name,
                summary: String::new(),
                siblings: Vec::new(),
            },
            findings,
        )
    }

    /// SKILL.md, or an empty text where it could not be read.
    pub fn entry(&self) -> Document<'_> {
        let text = self.files.first().filter(|file| file.path == ENTRY).and_then(File::text);
        Document::new(&self.entry_path, text.unwrap_or_default())
    }

    pub fn declared_name(&self) -> Option<&str> {
        Some(&self.frontmatter.as_ref()?.name.as_ref()?.text)
    }

    pub fn is_routed(&self) -> bool {
        self.frontmatter.as_ref().is_some_and(|frontmatter| frontmatter.routed)
    }
}

fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md") || ending == "markdown")
}

pub(crate) fn read_files(
    folder: &Folder,
    wanted: impl Fn(&FoundFile) -> bool,
    findings: &mut Vec<Finding>,
) -> Vec<File> {
    let read = |found: &FoundFile| -> io::Result<File> {
        let (bytes, stamp) =
            crate::read::whole(&folder.disk.join(&found.path), found.size.max(MAX_BYTES))?;
        // UTF-16 and many binary formats are also valid UTF-8, but hold zeros.
        let contents = match bytes.contains(&0) {
            true => Contents::Binary(bytes),
            false => String::from_utf8(bytes)
                .map_or_else(|error| Contents::Binary(error.into_bytes()), Contents::Text),
        };
        Ok(File {
            path: found.path.clone(),
            contents,
            executable: found.executable,
            stamp,
            references: Vec::new(),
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

fn oversize(folder: &Folder) -> Option<Finding> {
    let bytes: u64 = folder.files.iter().map(|file| file.size).sum();
    let largest = folder.files.iter().max_by_key(|file| file.size)?;
    let message = match folder.files.len() {
        count if count > MAX_FILES => {
            format!("the skill has {count} files, and MCP hosts need not load over 512")
        }
        _ if bytes > MAX_BYTES => {
            format!(
                "the skill is {bytes} bytes, and MCP hosts need not load over 16 MiB; `{}` is its largest file",
                largest.path
            )
        }
        _ => return None,
    };
    let help = "split the skill, or name what it does not need in `exclude`";
    Some(Finding::new(Rule::SkillTooLarge, Place::path(&folder.path), message, help))
}

fn not_utf8(path: &str, bytes: &[u8]) -> Finding {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let at = valid.find('\0').unwrap_or(valid.len());
    let cause = if bytes.contains(&0) {
        "it holds zero bytes, as UTF-16 does"
    } else {
        "it is in another encoding"
    };
    let place = Document::new(path, &String::from_utf8_lossy(bytes)).at(&(at..at + 1));
    Finding::new(
        Rule::NotUtf8,
        place,
        format!("SKILL.md is not UTF-8 text: {cause}"),
        "save the file as UTF-8",
    )
}
