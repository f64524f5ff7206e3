//! Finds the skills and their files, without reading any contents.

mod found;
mod hidden;
mod ignored;
mod link_roots;
mod list;
mod required;
mod single;

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use skills_core::{ENTRY, RECEIPT, sort};

pub(crate) use self::found::{Folder, Found, FoundFile};
pub(crate) use self::hidden::findings as hidden_skills;
pub use self::hidden::installed_in;
use self::link_roots::LinkRoots;
use self::list::{Child, Dir, Kind, Lister};
use crate::filter::{Filter, Selection};
use crate::finding::Place;
use crate::gitignore::GITIGNORE;
use crate::settings::Settings;
use crate::vfs::{Metadata, Vfs};
use crate::{Finding, Rule, paths};

/// Where a tree at a project's root keeps its packs.
pub(crate) const OUTPUT: &str = "dist";

/// Whether `pack` wrote this folder, whose skills are then copies.
fn is_pack(vfs: &Vfs, dir: &Dir, children: &[Child]) -> bool {
    let has = |name: &str| children.iter().any(|child| child.name() == name);
    let index = || vfs.text(&dir.real.join("index.json")).unwrap_or_default();
    crate::paths::is_within(&dir.path, OUTPUT)
        && has("index.json")
        && (has("skills") || has("plugins"))
        && index().contains("\"content_digest\"")
}

/// The folders that Cargo builds into, if the tree is a crate's whole folder.
pub(crate) fn cargo_targets(root: &Path) -> Vec<PathBuf> {
    let mut targets = Vec::new();
    if root.join("Cargo.toml").is_file()
        && let Ok(entries) = root.read_dir()
    {
        for entry in entries {
            let Ok(entry) = entry else { continue };
            let path = entry.path();
            if path.join("CACHEDIR.TAG").is_file() || path.join(".rustc_info.json").is_file() {
                targets.push(path);
            }
        }
    }
    targets
}

/// Walks the tree at `root`. `None` means that a finding says why nothing more can be checked.
pub(crate) fn walk(
    vfs: &Vfs,
    root: &Path,
    settings: &Settings,
    filter: Filter,
    findings: &mut Vec<Finding>,
) -> Option<Found> {
    if let Some(missing) = single::missing_entry(vfs, root, settings) {
        findings.push(missing);
        return None;
    }
    let real = match vfs.canonicalize(root).and_then(|real| vfs.list(&real).map(|_| real)) {
        Ok(real) => real,
        Err(error) => {
            let message = match error.kind() {
                ErrorKind::NotFound => format!("there is no folder `{}`", root.display()),
                kind => format!("the tree `{}` cannot be read: {kind}", root.display()),
            };
            findings.push(Finding::new(
                Rule::UnreadableFile,
                Place::path(""),
                message,
                "name the folder that holds the skills, or start one with `skillbake new NAME`",
            ));
            return None;
        }
    };
    let shared = shared_folder(vfs, root, &real, settings, findings);
    let mut unshipped = cargo_targets(&real);
    unshipped.extend(shared.clone());
    for file in settings.files() {
        unshipped.extend(vfs.canonicalize(file).ok());
    }
    let mut walker = Walker::new(root, Lister::new(vfs, &real, filter, unshipped));
    walker.lister.link_roots = LinkRoots::new(vfs, &real, settings, findings);
    let keeps_paths = settings.gitignore.is_some() || ignored::has_selections(settings);
    walker.lister.seen = keeps_paths.then(Vec::new);
    let mut outcome = match &settings.embedding.entry {
        Some(entry) => single::children(vfs, &real, entry, settings)
            .and_then(|children| walker.gather(&Dir::root(&real), children))
            .map(|folder| {
                walker.skills.push(Folder {
                    entry: Some(entry.clone()),
                    // Only a hint for a missing name, which the folder of a checkout would be a poor one for.
                    name: "your-program".into(),
                    ..folder
                })
            }),
        None => walker.search(&Dir::root(&real)),
    };
    walker.drop_installed_copies();

    let mut package = None;
    if let (Ok(()), Some(real), Some(path)) = (&outcome, &shared, settings.shared_folder()) {
        let no_globs = Filter { selection: &Selection::default(), ignored: None };
        let mut inner = Walker::new(root, Lister::new(vfs, real, no_globs, Vec::new()));
        let dir = Dir::root(real);
        outcome = inner.lister.list(&dir).and_then(|children| inner.gather(&dir, children)).map(
            |folder| {
                package = Some(Folder { path: path.to_owned(), disk: root.join(path), ..folder });
            },
        );
        walker.lister.listed.append(&mut inner.lister.listed);
        for mut finding in inner.findings {
            finding.place.path = paths::join(path, &finding.place.path);
            walker.findings.push(finding);
        }
    }
    if let Err(fatal) = outcome {
        findings.push(fatal);
        return None;
    }

    let has_errors = walker.findings.iter().any(|finding| settings.refuses(finding));
    findings.append(&mut walker.findings);
    findings.extend(ignored::excludes(vfs, &real, &walker.skills, settings));
    if !settings.require_files.is_empty() {
        for skill in &walker.skills {
            required::check(skill, &settings.require_files, &mut walker.lister.listed, findings);
        }
    }
    let mut seen = walker.lister.seen.take().unwrap_or_default();
    findings.extend(ignored::unmatched(&real, &seen, settings));
    seen.retain(|path| settings.gitignore.is_some() && paths::file_name(path) == GITIGNORE);
    Some(Found {
        root: real.clone(),
        left_out: walker.left_out,
        has_errors,
        skills: walker.skills,
        shared: package,
        loose: walker.loose,
        ignore_files: seen,
        listed: walker.lister.listed,
        link_targets: walker.lister.link_targets,
    })
}

fn shared_folder(
    vfs: &Vfs,
    root: &Path,
    real_root: &Path,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Option<PathBuf> {
    let shared = settings.shared.as_ref()?;
    let fault = match vfs.canonicalize(&root.join(&shared.text)) {
        Ok(real) if !vfs.is_dir(&real) => "is not a folder".into(),
        Ok(real) if real_root.starts_with(&real) => "holds the tree itself".into(),
        Ok(real) if vfs.exists(&real.join(ENTRY)) => {
            "is a skill, which would no longer be served".into()
        }
        Ok(real) => return Some(real),
        Err(error) => format!("cannot be read: {}", error.kind()),
    };
    let message = format!("the `shared` folder `{}` {fault}", shared.text);
    let help =
        r#"name a Python package relative to the tree's root, such as "shared" or "../shared""#;
    findings.push(Finding::new(
        Rule::BadConfig,
        settings.document().at(&shared.span),
        message,
        help,
    ));
    None
}

struct Walker<'a> {
    root: &'a Path,
    lister: Lister<'a>,
    skills: Vec<Folder>,
    /// Left-out folders outside any skill.
    left_out: Vec<String>,
    loose: Vec<String>,
    /// The folders of the skills that `install` wrote.
    installed: HashSet<String>,
    findings: Vec<Finding>,
}

impl<'a> Walker<'a> {
    fn new(root: &'a Path, lister: Lister<'a>) -> Self {
        Self {
            root,
            lister,
            skills: Vec::new(),
            left_out: Vec::new(),
            loose: Vec::new(),
            installed: HashSet::new(),
            findings: Vec::new(),
        }
    }

    /// Installing a tree's skills into its own repository must not make each a duplicate.
    fn drop_installed_copies(&mut self) {
        if !self.installed.is_empty() {
            let is_installed = |skill: &Folder| self.installed.contains(&skill.path);
            let authored: HashSet<_> = self
                .skills
                .iter()
                .filter(|skill| !is_installed(skill))
                .map(|skill| skill.name.clone())
                .collect();
            self.skills.retain(|skill| !is_installed(skill) || !authored.contains(&skill.name));
        }
    }

    /// Looks for skills in a folder outside any skill.
    fn search(&mut self, dir: &Dir) -> Result<(), Finding> {
        let children = self.lister.list(dir)?;
        let is_entry = |child: &Child| {
            matches!(child.kind, Kind::File(_) | Kind::Fault { .. }) && child.name() == ENTRY
        };
        if children.iter().any(is_entry) {
            let skill = self.gather(dir, children)?;
            self.skills.push(skill);
            return Ok(());
        }
        if is_pack(self.lister.vfs, dir, &children) {
            return Ok(());
        }
        if children.iter().any(|child| child.name() == RECEIPT) {
            self.installed.extend(
                installed_in(self.lister.vfs, &dir.real)
                    .iter()
                    .map(|name| paths::join(&dir.path, name)),
            );
        }
        let mut markdown = Vec::new();
        let skills_before = self.skills.len();
        for child in children {
            match child.kind {
                Kind::Folder(inner) => self.search(&inner)?,
                Kind::LeftOut { is_folder: true } => self.left_out.push(child.path),
                // A faulty file out here would not have shipped, but a faulty folder may hold skills.
                Kind::Fault { finding, may_be_folder: true } => self.findings.push(finding),
                Kind::File(_) if resembles_entry(child.name()) => {
                    let message = format!(
                        "`{}` is not spelled `{ENTRY}`, so its folder is no skill",
                        child.name()
                    );
                    let help = "rename it to `SKILL.md`; on a case-insensitive disk, use `git mv`";
                    self.findings.push(
                        Finding::new(Rule::EntryPointCase, Place::path(&child.path), message, help)
                            .about([child.name(), ENTRY]),
                    );
                }
                Kind::File(_) if child.path.ends_with(".md") => markdown.push(child.path),
                Kind::File(Metadata { size: 1..512, .. }) if !child.name().contains('.') => {
                    self.loose.push(child.path)
                }
                Kind::File(_) => self.findings.extend(ignored::settings_file(&child.path)),
                _ => {}
            }
        }
        // Elsewhere, such a file is a plugin's agent or command, which has the same frontmatter.
        let mut found = self.skills[skills_before..].iter();
        if dir.real.ends_with("skills") || found.any(|skill| paths::parent(&skill.path) == dir.path)
        {
            self.loose.append(&mut markdown);
        }
        Ok(())
    }

    /// Takes all that ships below `dir`.
    fn gather(&mut self, dir: &Dir, mut pending: Vec<Child>) -> Result<Folder, Finding> {
        let name = match dir.path.as_str() {
            "" => dir.real.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            path => paths::file_name(path).to_owned(),
        };
        let mut folder = Folder {
            path: dir.path.clone(),
            name,
            disk: self.root.join(&dir.path),
            vfs: self.lister.vfs.clone(),
            ..Folder::default()
        };
        while let Some(child) = pending.pop() {
            let path = child.path[dir.path.len()..].trim_start_matches('/').to_owned();
            match child.kind {
                Kind::Folder(inner) => pending.extend(self.lister.list(&inner)?),
                Kind::LeftOut { .. } => folder.left_out.push(path),
                Kind::Fault { finding, .. } => {
                    self.findings.push(finding);
                    folder.faulty.push(path);
                }
                Kind::File(metadata) => {
                    self.lister.count_bytes(&child.path, metadata.size)?;
                    folder.files.push(FoundFile { path, metadata });
                }
            }
        }
        sort::by(&mut folder.files, |a, b| {
            (a.path != ENTRY, &a.path).cmp(&(b.path != ENTRY, &b.path))
        });
        Ok(folder)
    }
}

fn resembles_entry(name: &str) -> bool {
    ["skill.md", "skill.md.txt", "skill.md.md", "skill.markdown"]
        .iter()
        .any(|like| name.trim().eq_ignore_ascii_case(like))
}
