//! The catalog for people: static pages that load nothing else and link only by relative paths.

mod commands;
mod filter;
mod home;
mod html;
mod layout;
mod links;
mod markdown;
mod skill;

use std::collections::HashSet;

use skills_core::SkillId;
use skills_runtime::{CatalogRef, FileRef, SkillRef};

pub(crate) use self::commands::{ADDRESS, Command, FOLDER, Scope, installer_flags, shell_word};
pub(crate) use self::layout::policy;

pub(crate) const HOME: &str = "index.html";
/// In bytes, on the usual file systems.
const LONGEST_NAME: usize = 255;

pub(crate) struct Pages<'a> {
    catalog: CatalogRef<'a>,
    /// What [`ADDRESS`] stands for, if that is known without a script.
    pub address: Option<&'a str>,
    /// The tree has errors, and the catalog is from before them.
    pub is_stale: bool,
    commands: &'a dyn Fn(Scope) -> Vec<Command>,
    groups: HashSet<&'a str>,
}

fn folder(skill: SkillRef) -> String {
    format!("pages/{}", skill.served_id().file_name())
}

/// Where the page of `file` lies. A shipped HTML or SVG file gets a page with its source, like any other.
fn path(file: FileRef) -> String {
    // The name would be too long with its suffix, or a folder could have the name of another page.
    let is_awkward = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        name.len() + ".html".len() > LONGEST_NAME || path.to_lowercase().contains(".html/")
    };
    match file.path() {
        skills_core::ENTRY => format!("{}/{HOME}", folder(file.skill())),
        path if is_awkward(path) => {
            format!("{}/{}.html", folder(file.skill()), skills_core::sha256_hex(path.as_bytes()))
        }
        path => format!("{}/files/{path}.html", folder(file.skill())),
    }
}

impl<'a> Pages<'a> {
    pub fn new(catalog: CatalogRef<'a>, commands: &'a dyn Fn(Scope) -> Vec<Command>) -> Self {
        Self {
            catalog,
            address: None,
            is_stale: false,
            commands,
            groups: catalog.groups().collect(),
        }
    }

    /// Whether `path` is the folder of a skill's pages, without its slash.
    pub fn is_folder(&self, path: &str) -> bool {
        let skill = path
            .strip_prefix("pages/")
            .and_then(|name| self.catalog.skill(&SkillId::from_file_name(name).to_string()));
        skill.is_some_and(|skill| folder(skill) == path)
    }
    /// Each page by its path.
    pub fn all(&self) -> impl Iterator<Item = (String, String)> {
        let files = self.catalog.skills().flat_map(|skill| skill.files());
        [(HOME.into(), self.home())]
            .into_iter()
            .chain(files.map(|file| (path(file), self.of_file(file))))
    }

    pub fn find(&self, wanted: &str) -> Option<String> {
        if wanted == HOME {
            return Some(self.home());
        }
        let (name, _) = wanted.strip_prefix("pages/")?.split_once('/')?;
        let file = self
            .catalog
            .skill(&SkillId::from_file_name(name).to_string())?
            .files()
            .find(|file| path(*file) == wanted)?;
        Some(self.of_file(file))
    }
}
