//! Renders a checked tree into the tables that `skills_core::tables` describes.

use std::path::PathBuf;
use std::sync::Arc;

use skills_core::tables::{At, FileCell, SkillCell, TreeCell};
use skills_core::writer::Writer;
use skills_core::{Budget, parallel, sort};

use crate::parse::{Contents, File};
use crate::resolve::{Resolved, Skill, wording};
use crate::settings::{Prompts, Settings};
use crate::text::one_line;
use crate::walk::Folder;
use crate::{Rule, paths, tokens};

/// The owned form of a [`Tree`](skills_core::tables::Tree).
#[derive(Debug)]
pub struct Tables {
    /// All text but the files' own.
    pub strings: String,
    /// The cells.
    pub cells: Vec<u8>,
    /// Where each file row lies, and its bytes.
    pub files: Vec<(PathBuf, Arc<Contents>)>,
    /// What [`fingerprint`](crate::vfs::fingerprint) gives for those files as they were read.
    pub fingerprint: u64,
    /// The settings, the baseline, and any manifests and .gitignore files, which are read but not embedded.
    pub settings_files: Vec<PathBuf>,
    /// The rows of `files` whose bytes were stamped, and so are not those on the disk.
    pub stamped: Vec<usize>,
    /// The name of the first skill.
    pub first_name: String,
    /// The `shared` setting.
    pub shared: Option<String>,
    /// The folders at the root, or those that `files` names, in which an added file would ship.
    pub folders: Vec<String>,
}

fn write_tree(writer: &mut Writer, skills: &[Skill], settings: &Settings) {
    let at = At::tree;
    writer.text(at(TreeCell::Name), &settings.name);
    let version = settings.stamping().map(|(_, version)| version);
    writer.text(at(TreeCell::Version), version.or(settings.version.as_deref()).unwrap_or(""));
    writer.text(at(TreeCell::Intro), &settings.intro.text);
    writer.text(at(TreeCell::UriPrefix), &settings.uri_prefix);
    let (step, description) = wording::description(skills, settings);
    writer.text(at(TreeCell::Description), &description);
    writer.number(at(TreeCell::Step), step as u64);
    writer.text(at(TreeCell::Instructions), &wording::instructions(settings));
    writer.text(at(TreeCell::OwnInstructions), &settings.instructions.text);
    writer.text(at(TreeCell::ToolPrefix), &settings.tool_prefix);
    let pack = settings.pack.as_deref();
    writer.text(at(TreeCell::PackSource), pack.map_or("", |pack| &pack.source));
    writer.list(at(TreeCell::PackGroups), pack.map_or(&[][..], |pack| &pack.groups));
    writer.number(at(TreeCell::IsStamped), version.is_some().into());
    let mut groups = Vec::new();
    for skill in skills {
        groups.extend_from_slice(&skill.groups);
    }
    writer.list(at(TreeCell::Groups), &sort::distinct(groups));
    writer.list(at(TreeCell::Topics), &wording::topics(skills));
    writer.number(
        at(TreeCell::PageBytes),
        settings.page_bytes.as_ref().map_or(0, |(bytes, _)| *bytes as u64),
    );
    writer.number(at(TreeCell::AlwaysLoad), settings.always_load.into());
    writer.number(at(TreeCell::Routing), settings.routing as u64);
    writer.number(at(TreeCell::FooterLimit), settings.footer.unwrap_or(0) as u64);
    writer.number(at(TreeCell::TtlMs), settings.ttl_ms);
    writer.number(at(TreeCell::PublicCache), settings.public_cache.into());
    writer.number(at(TreeCell::Skills), skills.len() as u64);
    writer.number(
        at(TreeCell::ServedFiles),
        skills.iter().map(|skill| skill.files.len() as u64).sum(),
    );
    let mut denied = 0;
    for budget in Budget::ALL {
        writer.number(At::limit(budget), settings.limit(budget) as u64);
        denied |= u64::from(Rule::from_id(budget.rule()).is_some_and(|rule| settings.denies(rule)))
            << budget as u32;
    }
    writer.number(at(TreeCell::DeniedBudgets), denied);
}

fn write_skill(
    writer: &mut Writer,
    row: usize,
    first_file: usize,
    skill: &Skill,
    settings: &Settings,
) {
    let at = |cell| At::skill(row, cell);
    let script = &skill.script;
    writer.text(at(SkillCell::Name), &skill.name);
    writer.text(at(SkillCell::Home), skill.home.group.as_deref().unwrap_or(""));
    writer.number(at(SkillCell::HasNamesake), skill.home.has_namesake.into());
    writer.list(at(SkillCell::Copies), &skill.copies);
    writer.list(at(SkillCell::Groups), &skill.groups);
    writer.text(at(SkillCell::Summary), &skill.summary.text);
    writer.number(at(SkillCell::IsFallback), skill.summary.is_fallback.into());
    writer.list(at(SkillCell::Footer), &skill.folded);
    writer.text(at(SkillCell::Description), &skill.description.text);
    writer.text(at(SkillCell::Frontmatter), &skill.json);
    writer.text(at(SkillCell::WhenToUse), &skill.when_to_use);
    let is_prompted = match settings.prompts {
        Prompts::None => false,
        Prompts::Manual => !skill.routed,
        Prompts::All => true,
    };
    writer.number(at(SkillCell::Prompted), (is_prompted && skill.user_invocable).into());
    writer.text(at(SkillCell::Folder), &skill.folder.path);
    writer.text(at(SkillCell::FolderName), &skill.folder.name);
    writer.list(
        at(SkillCell::Headings),
        &skill.outline.headings.iter().map(|heading| one_line(&heading.text)).collect::<Vec<_>>(),
    );
    writer.list(at(SkillCell::Siblings), &skill.siblings);
    writer.number(at(SkillCell::Routed), skill.routed.into());
    writer.number(at(SkillCell::FirstFile), first_file as u64);
    writer.number(at(SkillCell::Files), skill.files.len() as u64);
    writer.list(at(SkillCell::Requirements), &script.requirements);
    writer.text(at(SkillCell::Version), &script.version);
    writer.text(at(SkillCell::Parameters), &script.parameters);
    writer.number(at(SkillCell::RequiresVenv), script.requires_venv.into());
    writer.number(at(SkillCell::TimeoutMs), script.timeout_ms);
    let estimate =
        script.estimated_tokens.unwrap_or_else(|| tokens::estimate(skill.shipped_entry()));
    writer.number(at(SkillCell::EstimatedTokens), estimate);
}

/// An upper bound on the text that the tables of `skills` hold.
pub(crate) fn text_bound(skills: &[Skill], settings: &Settings) -> u64 {
    let per_file = 2 * settings.uri_prefix.len() + 512;
    let bound = |skill: &Skill| {
        let files: usize = skill.files.iter().map(|file| 11 * file.path.len() + per_file).sum();
        (files
            + 3 * skill.json.len()
            + 2 * (skill.entry().text.len() + skill.summary.text.len() + skill.folder.path.len()))
            as u64
    };
    skills.iter().map(bound).sum()
}

fn open_folders(skills: &[Skill], settings: &Settings) -> Vec<String> {
    let mut folders = Vec::new();
    if let Some(Skill { folder, .. }) = skills.first().filter(|skill| skill.folder.entry.is_some())
    {
        for path in &settings.beside_entry {
            if folder.disk.join(&path.text).is_dir() {
                folders.push(path.text.clone());
            }
        }
        return folders;
    }
    let mut add_outermost = |path: &str| match path.split('/').next() {
        None | Some("") => {}
        Some(folder) => folders.push(folder.to_owned()),
    };
    for skill in skills {
        if skill.folder.path.is_empty() {
            for file in skill.files.iter() {
                add_outermost(paths::parent(&file.path));
            }
        } else {
            add_outermost(&skill.folder.path);
        }
    }
    folders
}

/// A row of the files' table.
struct Row<'a> {
    /// `None` for a file of the shared package.
    skill: Option<&'a Skill>,
    folder: &'a Folder,
    file: &'a File,
}

impl Row<'_> {
    fn texts(&self, settings: &Settings) -> [(FileCell, String); 4] {
        let Self { skill, folder, file } = self;
        let (path, uri) = match skill {
            Some(skill) => {
                (file.path.clone(), wording::uri(skill.served_id(), &file.path, settings))
            }
            None => (paths::join(&folder.name, &file.path), String::new()),
        };
        let media_type = crate::media::media_type(&file.path, file.text().is_some());
        [
            (FileCell::Path, path),
            (FileCell::Uri, uri),
            (FileCell::MediaType, media_type.into()),
            (FileCell::Sha256, file.digest().into()),
        ]
    }
}

fn stamped_entry(skill: &Skill) -> Option<File> {
    let entry = skill.files.first()?;
    Some(File::new(&entry.path, skill.stamped.clone()?.into(), entry.executable, entry.stamp))
}

impl Tables {
    pub(crate) fn new(
        resolved: &Resolved,
        settings: &Settings,
        settings_files: Vec<PathBuf>,
    ) -> Self {
        let skills = &resolved.skills;
        let mut writer = Writer::default();
        write_tree(&mut writer, skills, settings);

        let stamped_entries = Vec::from_iter(skills.iter().map(stamped_entry));
        let mut rows = Vec::new();
        let mut stamped = Vec::new();
        for (number, skill) in skills.iter().enumerate() {
            let first = rows.len();
            write_skill(&mut writer, number, first, skill, settings);
            for file in skill.files.iter() {
                rows.push(Row { skill: Some(skill), folder: &skill.folder, file });
            }
            if let Some(entry) = &stamped_entries[number] {
                rows[first].file = entry;
                stamped.push(first);
            }
        }
        if let Some((folder, files)) = &resolved.shared {
            for file in files {
                rows.push(Row { skill: None, folder, file });
            }
        }

        let texts = parallel::map(rows.iter().collect(), |row| row.texts(settings));
        let mut files = Vec::new();
        let mut fingerprint: u64 = 0;
        for (Row { folder, file, .. }, texts) in rows.into_iter().zip(texts) {
            let at = |cell| At::file(skills.len(), files.len(), cell);
            writer.number(at(FileCell::Executable), file.executable.into());
            writer.number(at(FileCell::IsText), file.text().is_some().into());
            writer.number(at(FileCell::Kind), file.kind as u64);
            for (cell, text) in texts {
                writer.text(at(cell), &text);
            }
            fingerprint = fingerprint.wrapping_add(file.stamp);
            files.push((folder.on_disk(&file.path), file.contents.clone()));
        }
        Self {
            strings: writer.strings,
            cells: writer.cells,
            files,
            fingerprint,
            settings_files,
            stamped,
            first_name: skills.first().map(|skill| skill.name.clone()).unwrap_or_default(),
            shared: settings.shared_folder().map(str::to_owned),
            folders: sort::distinct(open_folders(skills, settings)),
        }
    }
}
