//! Renders a checked tree into the tables that `skills_core::tables` describes.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};
use skills_core::tables::{At, FileCell, SkillCell, Tree, TreeCell};
use skills_core::{Budget, ENTRY, render, wording};

use crate::settings::Settings;
use crate::skill::{Contents, File, Skill};
use crate::source::Checked;
use crate::{Rule, check, parallel, paths, tokens};

const URI_ESCAPES: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// The owned form of a [`Tree`].
#[derive(Debug)]
pub struct Tables {
    /// See [`Tree::strings`].
    pub strings: String,
    /// See [`Tree::cells`].
    pub cells: Vec<u8>,
    /// Where each file row lies, and its bytes.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The settings file, which is read but not embedded.
    pub settings_file: Option<PathBuf>,
    /// The `shared` setting.
    pub shared: Option<String>,
}

/// The SHA-256 digest of `bytes` in lower-case hex.
pub fn sha256_hex(bytes: &[u8]) -> String {
    let digits = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

pub(crate) fn description(skills: &[Skill], settings: &Settings) -> String {
    let menu = settings.menu();
    render(|text| {
        menu.open(text);
        for skill in skills.iter().filter(|skill| skill.is_routed()) {
            menu.line(text, &skill.name, &skill.summary);
        }
        menu.close(text);
    })
}

pub(crate) fn instructions(settings: &Settings) -> String {
    match settings.instructions.text.as_str() {
        "" => wording::INSTRUCTIONS.to_owned(),
        own => [wording::INSTRUCTIONS, wording::BREAK, own].concat(),
    }
}

fn uri(skill: &Skill, path: &str, settings: &Settings) -> String {
    format!("{}{}/{}", settings.uri_prefix, skill.name, utf8_percent_encode(path, URI_ESCAPES))
}

fn header(skill: &Skill, path: &str, bytes: usize, uri: &str) -> String {
    format!("[{}: {} path={path} bytes={bytes} uri={uri}]", wording::READ_TOOL, skill.name)
}

fn footer(skill: &Skill) -> String {
    let others = skill.folder.files.iter().filter(|file| file.path != ENTRY);
    let list: String = others.map(|file| format!("\n- {}/{}", skill.name, file.path)).collect();
    if list.is_empty() { list } else { [wording::BREAK, wording::FOOTER, &list].concat() }
}

/// All of the answer for a SKILL.md but the file itself.
pub(crate) fn answer_frame(skill: &Skill, settings: &Settings) -> String {
    header(skill, ENTRY, skill.entry().text.len(), &uri(skill, ENTRY, settings))
        + wording::BREAK
        + &footer(skill)
}

/// The guess from the name, unless the contents say otherwise: `.ts` is also a video format.
fn media_type(file: &File) -> &'static str {
    let guess = mime_guess::from_path(&file.path).first_raw();
    let is_textual = |guess: &&str| {
        guess.starts_with("text/")
            || ["json", "xml", "yaml", "toml", "javascript", "x-sh", "sql"]
                .iter()
                .any(|end| guess.ends_with(end))
    };
    match file.contents {
        Contents::Text(_) => guess.filter(is_textual).unwrap_or("text/plain"),
        Contents::Binary(_) => {
            guess.filter(|guess| !is_textual(guess)).unwrap_or("application/octet-stream")
        }
    }
}

#[derive(Default)]
struct Writer {
    strings: String,
    cells: Vec<u8>,
}

impl Writer {
    fn number(&mut self, at: At, number: u64) {
        let end = (at.0 + 1) * 8;
        if self.cells.len() < end {
            self.cells.extend_from_slice(&vec![0; end - self.cells.len()]);
        }
        self.cells[end - 8..end].copy_from_slice(&number.to_le_bytes());
    }

    fn text(&mut self, at: At, text: &str) {
        let start = self.strings.len();
        self.strings.push_str(text);
        // `Source::compile` has refused a tree whose text would not fit.
        self.number(at, Tree::span(start as u32, self.strings.len() as u32));
    }

    fn list(&mut self, at: At, items: &[String]) {
        self.text(at, &items.iter().map(|item| item.replace('\n', " ") + "\n").collect::<String>());
    }

    fn tree(&mut self, skills: &[Skill], settings: &Settings) {
        let at = At::tree;
        self.text(at(TreeCell::Name), &settings.name);
        self.text(at(TreeCell::Intro), &settings.intro.text);
        self.text(at(TreeCell::UriPrefix), &settings.uri_prefix);
        self.text(at(TreeCell::Description), &description(skills, settings));
        self.text(at(TreeCell::Instructions), &instructions(settings));
        self.number(at(TreeCell::Searched), settings.searched.into());
        self.number(at(TreeCell::TtlMs), settings.ttl_ms);
        self.number(at(TreeCell::PublicCache), settings.public_cache.into());
        self.number(at(TreeCell::Skills), skills.len() as u64);
        self.number(
            at(TreeCell::ServedFiles),
            skills.iter().map(|skill| skill.files.len() as u64).sum(),
        );
        let mut denied = 0;
        for budget in Budget::ALL {
            self.number(At::limit(budget), settings.limit(budget) as u64);
            denied |=
                u64::from(Rule::from_id(budget.rule()).is_some_and(|rule| settings.denies(rule)))
                    << budget as u32;
        }
        self.number(at(TreeCell::DeniedBudgets), denied);
    }

    fn skill(&mut self, row: usize, first_file: usize, skill: &Skill) {
        let Some(frontmatter) = &skill.frontmatter else { return };
        let (at, script) = (|cell| At::skill(row, cell), &frontmatter.script);
        self.text(at(SkillCell::Name), &skill.name);
        self.text(at(SkillCell::Summary), &skill.summary);
        self.text(
            at(SkillCell::Description),
            frontmatter.description.as_ref().map_or("", |field| &field.text),
        );
        self.text(at(SkillCell::Frontmatter), &frontmatter.json);
        self.text(at(SkillCell::Footer), &footer(skill));
        self.text(at(SkillCell::Folder), &skill.folder.path);
        self.text(at(SkillCell::FolderName), &skill.folder.name);
        self.list(
            at(SkillCell::Headings),
            &skill.headings.iter().map(|heading| check::one_line(heading)).collect::<Vec<_>>(),
        );
        self.list(at(SkillCell::Siblings), &skill.siblings);
        self.number(at(SkillCell::Routed), frontmatter.routed.into());
        self.number(at(SkillCell::FirstFile), first_file as u64);
        self.number(at(SkillCell::Files), skill.files.len() as u64);
        self.list(at(SkillCell::Requirements), &script.requirements);
        self.text(at(SkillCell::Version), &script.version);
        self.text(at(SkillCell::Parameters), &script.parameters);
        self.number(at(SkillCell::RequiresVenv), script.requires_venv.into());
        self.number(at(SkillCell::TimeoutMs), script.timeout_ms);
        let estimate =
            script.estimated_tokens.unwrap_or_else(|| tokens::estimate(skill.entry().text));
        self.number(at(SkillCell::EstimatedTokens), estimate);
    }
}

/// An upper bound on the text that the tables of `skills` hold.
pub(crate) fn text_bound(skills: &[Skill], settings: &Settings) -> u64 {
    let per_file = 2 * settings.uri_prefix.len() + 512;
    let bound = |skill: &Skill| {
        let files: usize = skill.files.iter().map(|file| 9 * file.path.len() + per_file).sum();
        let frontmatter = skill.frontmatter.as_ref().map_or(0, |read| 3 * read.json.len());
        (files
            + frontmatter
            + 2 * (skill.entry().text.len() + skill.summary.len() + skill.folder.path.len()))
            as u64
    };
    skills.iter().map(bound).sum()
}

impl Tables {
    pub(crate) fn new(Checked { skills, shared, settings }: Checked) -> Self {
        let mut writer = Writer::default();
        writer.tree(&skills, &settings);
        let mut rows: Vec<(Option<&Skill>, &File)> = Vec::new();
        for (row, skill) in skills.iter().enumerate() {
            writer.skill(row, rows.len(), skill);
            rows.extend(skill.files.iter().map(|file| (Some(skill), file)));
        }
        rows.extend(shared.iter().flat_map(|(_, files)| files).map(|file| (None, file)));

        let package = shared.as_ref().map_or("", |(folder, _)| &folder.name);
        let texts = parallel::map(rows.clone(), |(skill, file)| {
            let (path, uri, header) = match skill {
                Some(skill) => {
                    let uri = uri(skill, &file.path, &settings);
                    let header = header(skill, &file.path, file.bytes().len(), &uri);
                    (file.path.clone(), uri, header)
                }
                None => (paths::join(package, &file.path), String::new(), String::new()),
            };
            [
                (FileCell::Path, path),
                (FileCell::Uri, uri),
                (FileCell::Header, header),
                (FileCell::MediaType, media_type(file).to_owned()),
                (FileCell::Sha256, sha256_hex(file.bytes())),
            ]
        });
        for (row, ((_, file), texts)) in rows.into_iter().zip(texts).enumerate() {
            let at = |cell| At::file(skills.len(), row, cell);
            writer.number(at(FileCell::Executable), file.executable.into());
            writer.number(at(FileCell::IsText), file.text().is_some().into());
            for (cell, text) in texts {
                writer.text(at(cell), &text);
            }
        }

        let mut files = Vec::new();
        for (folder, contents) in
            skills.into_iter().map(|skill| (skill.folder, skill.files)).chain(shared)
        {
            files.extend(
                contents.into_iter().map(|file| (folder.disk.join(&file.path), file.into_bytes())),
            );
        }
        let shared = settings.shared_folder().map(str::to_owned);
        Self {
            strings: writer.strings,
            cells: writer.cells,
            files,
            settings_file: settings.file,
            shared,
        }
    }

    /// Keeps the tables for the rest of the program, as embedded ones are kept.
    pub fn leak(self) -> &'static Tree {
        let contents: Vec<&'static [u8]> =
            self.files.into_iter().map(|(_, bytes)| &*bytes.leak()).collect();
        Box::leak(Box::new(Tree {
            strings: self.strings.leak(),
            cells: self.cells.leak(),
            contents: contents.leak(),
        }))
    }
}
