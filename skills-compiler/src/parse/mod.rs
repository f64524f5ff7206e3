//! Reads one skill: its files, its frontmatter and what its Markdown refers to.

pub(crate) mod commands;
mod files;
pub(crate) mod frontmatter;
pub(crate) mod markdown;

use skills_core::ENTRY;

use self::files::MAX_BYTES;
pub(crate) use self::files::{Contents, File, read_files};
use self::frontmatter::Frontmatter;
use self::markdown::Outline;
use crate::finding::{Document, Finding, Place};
use crate::paths;
use crate::read::Drafts;
use crate::rule::Rule;
use crate::settings::Settings;
use crate::walk::{Folder, FoundFile};

const MAX_FILES: usize = 512;

/// A skill as far as it could be read. Whatever is missing has a finding.
pub(crate) struct Parsed {
    pub folder: Folder,
    /// The path of SKILL.md within the tree.
    pub entry_path: String,
    pub files: Vec<File>,
    pub frontmatter: Option<Frontmatter>,
    pub outline: Outline,
}

impl Parsed {
    pub fn read(mut folder: Folder, settings: &Settings, drafts: &Drafts) -> (Self, Vec<Finding>) {
        let mut findings = Vec::from_iter(oversize(&folder));
        let is_refused = findings.iter().any(|finding| settings.refuses(finding));
        // Of a skill that is refused for its size, only SKILL.md is worth the memory.
        let wanted =
            |file: &FoundFile| !is_refused || (file.path == ENTRY && file.size <= MAX_BYTES);
        let mut files = read_files(&folder, drafts, wanted, &mut findings);

        let entry_path = paths::join(&folder.path, ENTRY);
        let (mut frontmatter, mut outline) = (None, Outline::default());
        for file in &mut files {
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
                    outline = markdown::scan_entry(
                        text,
                        frontmatter.as_ref().map_or(text.len(), |read| read.body),
                    );
                    file.references = std::mem::take(&mut outline.references);
                    file.anchor_links = std::mem::take(&mut outline.anchor_links);
                }
                Contents::Text(text) if file.is_markdown() => {
                    let links = markdown::scan_links(text);
                    (file.references, file.anchor_links) = (links.references, links.anchor_links);
                }
                _ => {}
            }
            file.has_odd_bytes = file.text().is_some_and(crate::text::has_odd_bytes);
            if file.is_markdown() && file.text().is_some_and(markdown::is_too_dense) {
                let message = "this file has over 2,000,000 Markdown marks and line ends, so its references are not checked";
                let place = Place::path(&paths::join(&folder.path, &file.path));
                findings.push(Finding::new(
                    Rule::UncheckedFile,
                    place,
                    message,
                    "split it, or give data another ending than `.md`",
                ));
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

fn oversize(folder: &Folder) -> Option<Finding> {
    let bytes: u64 = folder.files.iter().map(|file| file.size).sum();
    let largest = folder.files.iter().max_by_key(|file| file.size)?;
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
    Some(
        finding
            .about([unit])
            .formerly_about((unit == "bytes").then_some(&largest.path))
            .sized(size),
    )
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
