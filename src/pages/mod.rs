//! The catalog for people: static pages that load nothing else and link only by relative paths.

mod home;
mod layout;
mod links;
mod markdown;
mod skill;

use std::collections::HashSet;

use skills_core::SkillId;
use skills_runtime::{CatalogRef, FileRef, SkillRef};

pub(crate) use self::layout::{ADDRESS, policy};

pub(crate) const HOME: &str = "index.html";
/// In bytes, on the usual file systems.
const LONGEST_NAME: usize = 255;

/// What a command does, and the command. [`ADDRESS`] in it stands for where the pages lie.
pub(crate) type Command = (&'static str, String);

pub(crate) struct Pages<'a> {
    pub catalog: CatalogRef<'a>,
    /// What is shown for [`ADDRESS`] until a script has found it out.
    pub address: &'a str,
    /// The commands that get a skill, or all of them.
    pub commands: &'a dyn Fn(Option<SkillRef>) -> Vec<Command>,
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
    pub fn new(
        catalog: CatalogRef<'a>,
        address: &'a str,
        commands: &'a dyn Fn(Option<SkillRef>) -> Vec<Command>,
    ) -> Self {
        Self { catalog, address, commands, groups: catalog.groups().collect() }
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

/// `text` as one word of a shell's command.
pub(crate) fn shell_word(text: &str) -> String {
    match text.chars().all(|c| c.is_alphanumeric() || "/:._-@+".contains(c)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
