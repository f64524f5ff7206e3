//! Reads one skill: its files, its frontmatter and what its Markdown refers to.

pub(crate) mod anchors;
pub(crate) mod commands;
mod files;
pub(crate) mod frontmatter;
pub(crate) mod markdown;
pub(crate) mod marks;

use std::sync::Arc;

use skills_core::ENTRY;

pub use self::files::Contents;
use self::files::MAX_BYTES;
pub(crate) use self::files::{File, read_files};
use self::frontmatter::Frontmatter;
use self::markdown::Outline;
use self::marks::Marks;
use crate::finding::{Document, Finding, Place};
use crate::paths;
use crate::rule::Rule;
use crate::settings::Settings;
use crate::walk::{Folder, FoundFile};

const MAX_FILES: usize = 512;

/// What a skill's files hold. No setting changes it, so it is good until one of them is saved.
#[derive(Clone)]
pub(crate) struct Scanned {
    pub files: Arc<[File]>,
    pub outline: Arc<Outline>,
}

impl Scanned {
    /// The Markdown of SKILL.md starts at `body`, unless its frontmatter is faulty.
    fn new(mut files: Vec<File>, body: Option<usize>) -> Self {
        let mut outline = Outline::default();
        for file in &mut files {
            let Some(text) = file.contents.text() else { continue };
            file.has_odd_bytes = crate::text::has_odd_bytes(text);
            if file.path == ENTRY {
                outline = markdown::scan_entry(text, body.unwrap_or(text.len()));
                file.references = std::mem::take(&mut outline.references);
                file.headings = outline.headings.clone();
                file.anchor_links = std::mem::take(&mut outline.anchor_links);
                file.marks = Marks::scan(text, body.unwrap_or(text.len()));
            } else if file.is_markdown() {
                file.marks = Marks::scan(text, 0);
                if marks::may_link(text) {
                    let links = markdown::scan_links(text);
                    file.references = links.references;
                    file.headings = links.headings;
                    file.anchor_links = links.anchor_links;
                }
            }
        }
        Self { files: files.into(), outline: Arc::new(outline) }
    }
}

/// A skill as far as it could be read. Whatever is missing has a finding.
pub(crate) struct Parsed {
    pub folder: Folder,
    /// The path of SKILL.md within the tree.
    pub entry_path: String,
    pub files: Arc<[File]>,
    pub frontmatter: Option<Frontmatter>,
    pub outline: Arc<Outline>,
}

impl Parsed {
    /// `kept` is what an earlier compilation read, if the files are still the same.
    pub fn read(
        mut folder: Folder,
        settings: &Settings,
        kept: Option<Scanned>,
    ) -> (Self, Vec<Finding>) {
        let mut findings = Vec::new();
        let entry_path = paths::join(&folder.path, ENTRY);
        let oversize = oversize(&folder);
        let frontmatter;
        let Scanned { files, outline } = match kept {
            Some(kept) => {
                frontmatter =
                    read_entry(&entry_path, &kept.files, &folder, settings, &mut findings);
                kept
            }
            None => {
                // Of a skill that is refused for its size, only SKILL.md is worth the memory.
                let is_refused =
                    oversize.as_ref().is_some_and(|(finding, _)| settings.refuses(finding));
                let wanted = |file: &FoundFile| {
                    !is_refused || (file.path == ENTRY && file.metadata.size <= MAX_BYTES)
                };
                let files = read_files(&folder, &wanted, &mut findings);
                frontmatter = read_entry(&entry_path, &files, &folder, settings, &mut findings);
                Scanned::new(files, frontmatter.as_ref().map(|read| read.body))
            }
        };
        if let Some((finding, size)) = oversize {
            let is_in_bytes = folder.files.len() <= MAX_FILES && files.len() == folder.files.len();
            let size = if is_in_bytes { files.iter().map(File::portable_size).sum() } else { size };
            findings.push(finding.sized(size));
        }
        for file in files.iter() {
            if file.is_markdown() && file.text().is_some_and(markdown::is_too_dense) {
                let message = "this file has over 2,000,000 Markdown marks and line ends, so its references are not checked";
                let help = "split it, or give data another ending than `.md`";
                let place = Place::path(&paths::join(&folder.path, &file.path));
                findings.push(Finding::new(Rule::UncheckedFile, place, message, help));
            }
        }
        // A skill that was named by its file has no folder of its own.
        if let Some(name) = frontmatter.as_ref().and_then(|read| read.name.as_ref())
            && folder.entry.is_some()
        {
            folder.name = name.text.clone();
        }
        (Self { folder, entry_path, files, frontmatter, outline }, findings)
    }

    pub fn entry(&self) -> Document<'_> {
        entry(&self.entry_path, &self.files)
    }

    pub fn declared_name(&self) -> Option<&str> {
        Some(&self.frontmatter.as_ref()?.name.as_ref()?.text)
    }
}

/// SKILL.md, or an empty text where it could not be read.
pub(crate) fn entry<'a>(path: &'a str, files: &'a [File]) -> Document<'a> {
    Document::new(
        path,
        files.first().filter(|file| file.path == ENTRY).and_then(File::text).unwrap_or_default(),
    )
}

fn read_entry(
    path: &str,
    files: &[File],
    folder: &Folder,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Option<Frontmatter> {
    match &*files.first().filter(|file| file.path == ENTRY)?.contents {
        Contents::Text(text) => {
            frontmatter::read(&Document::new(path, text), &folder.name, settings, findings)
        }
        Contents::Binary(bytes) => {
            findings.push(not_utf8(path, bytes));
            None
        }
    }
}

/// The finding, and its size as the walk saw it.
fn oversize(folder: &Folder) -> Option<(Finding, usize)> {
    let bytes: u64 = folder.files.iter().map(|file| file.metadata.size).sum();
    let largest = folder.files.iter().max_by_key(|file| file.metadata.size)?;
    let (message, unit, size) = match folder.files.len() {
        count if count > MAX_FILES => (
            format!("the skill has {count} files, and MCP hosts need not load over 512"),
            "files",
            count,
        ),
        _ if bytes > MAX_BYTES => {
            let message = format!(
                "the skill is {bytes} bytes, and MCP hosts need not load over 16 MiB; `{}` is its largest file",
                largest.path
            );
            (message, "bytes", bytes as usize)
        }
        _ => return None,
    };
    let help = "split the skill, or name what it does not need in `exclude`";
    let finding = Finding::new(Rule::SkillTooLarge, Place::path(&folder.path), message, help);
    Some((finding.about([unit]), size))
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
