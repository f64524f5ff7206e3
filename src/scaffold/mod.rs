//! Starts a new skill that passes its tree's own checks.

mod created;
mod entry;
mod placeholders;
mod project;
mod template;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use skills_compiler::{Finding, Level, Rule};
use skills_core::name_fault;

use self::created::Created;
use self::placeholders::Placeholders;
use crate::git;
use crate::project::Tree;
use crate::{Error, ErrorKind, Result};

const NEW_SETTINGS: &str = "# The settings of this tree. Every key is optional.\nname = ";
/// Earlier releases did not write it.
const NEW_ROUTING: &str = "routing = \"auto\"\n";

/// Whether these settings are as `new` wrote them for a tree at `root`, and if so its name.
pub(crate) fn name_in_new_settings(root: &Path, text: &str) -> Option<String> {
    let is_written = |name: &String| {
        text.strip_prefix(&settings_start(name))
            .is_some_and(|rest| ["", NEW_ROUTING].contains(&rest))
    };
    [catalog_name(root), "skills".into()].into_iter().find(is_written)
}

fn settings_start(name: &str) -> String {
    format!("{NEW_SETTINGS}{}\n", crate::toml::string(name))
}

/// The name of the repository that `root` lies in, if any.
fn catalog_name(root: &Path) -> String {
    let top = skills_disk::repository_of(root).and_then(|top| top.canonicalize().ok());
    let name = top
        .as_deref()
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy()
        .replace(char::is_control, " ");
    if name.trim().is_empty() { "skills".into() } else { name.trim().into() }
}

const ENV_TEMPLATE: &str = "\
# Variables for the scripts. Copy this to .env, keep that out of git, and pass it with
# `skillbake run NAME --env-file .env`. Names that start with a dot never ship.
# LLM_API_KEY=
";

pub(crate) struct NewSkill<'a> {
    /// The name, after any category folders.
    pub path: &'a str,
    pub group: Option<&'a str>,
    pub summary: Option<&'a str>,
    pub description: Option<&'a str>,
    pub script: bool,
    pub template: Option<&'a Path>,
}

pub(crate) struct Written {
    pub files: Vec<PathBuf>,
    /// The warnings that a template brought along.
    pub findings: Vec<Finding>,
    /// `npx skills add` now misses more of the project's skills.
    pub hides_skills: bool,
    /// The group that was asked for lists its skills one by one.
    pub missed_group: Option<String>,
}

impl NewSkill<'_> {
    /// Writes the skill. On an error nothing is left.
    pub fn create(&self, tree: &Tree) -> Result<Written> {
        let source = &tree.source;
        let root = source.root();
        let mut created = Created::in_tree(root)?;
        let settings = source
            .settings()
            .map_err(|findings| refusal("the settings must be fixed first", &findings))?;
        let (category, name) = self
            .path
            .trim_end_matches('/')
            .rsplit_once('/')
            .unwrap_or(("", self.path.trim_end_matches('/')));
        let name = match &settings.prefix {
            Some(prefix) if name != prefix && !name.starts_with(&format!("{prefix}-")) => {
                format!("{prefix}-{name}")
            }
            _ => name.to_owned(),
        };
        if let Some(fault) = name_fault(&name) {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                format!("the name `{name}` {fault}: choose one such as `deploy-app`"),
            ));
        }
        if self.path.starts_with('/') || category.split('/').any(|part| part.starts_with('.')) {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                "a category is a plain folder inside the tree, as in `ops/deploy-app`",
            ));
        }
        let before = source.compile();
        let is_project = settings.default_tree && tree.is_whole_project;
        let group = self.group.map(skills_core::slug);
        let usual = || project::usual_folder(&before).filter(|_| is_project && category.is_empty());
        let parent = match &group {
            Some(group) => project::group_folder(&before, group)?.into(),
            None => project::working_folder(source, &before)
                .unwrap_or_else(|| usual().unwrap_or_default().into()),
        };
        let missed_before = is_project.then(|| project::missed_by_installer(root, &before));
        let home = root.join(parent).join(category).join(&name);
        if home.symlink_metadata().is_ok() {
            return Err(Error::new(
                ErrorKind::WouldLoseWork,
                format!("{} exists already: choose another name", home.display()),
            ));
        }

        let placeholders = Placeholders {
            summary: self.summary.map(str::to_owned),
            description: self.description.map(str::to_owned),
            date: jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date().to_string(),
            commit: head_commit(root),
            name,
        };
        let files = template::files(self.template, self.script, &placeholders, &settings)?;
        let is_new_tree = fs::read_dir(root)
            .into_iter()
            .flatten()
            .flatten()
            .all(|entry| entry.file_name() == ".skillbake-lock");
        if is_new_tree && !tree.has_named_settings {
            let settings = settings_start(&catalog_name(root)) + NEW_ROUTING;
            created.file(source.settings_path(), settings.as_bytes(), false)?;
        }
        if files.iter().any(|file| file.path == template::SCRIPT)
            && root.join(".env.template").symlink_metadata().is_err()
        {
            created.file(root.join(".env.template"), ENV_TEMPLATE.as_bytes(), false)?;
        }
        for file in files {
            created.file(home.join(file.path), &file.bytes, file.executable)?;
        }

        let after = source.compile();
        let caused = caused(before.findings(), after.findings());
        // A template's own spelling is kept, and its warnings are its author's to fix.
        let refuses =
            |finding: &Finding| self.template.is_none() || finding.level() == Level::Error;
        if caused.iter().any(refuses) {
            let mut why = "the new skill would not pass `check`, so nothing was written".to_owned();
            if caused.iter().any(|finding| finding.rule() == Rule::RequiredFile) {
                why += match self.template {
                    Some(_) => ": add the required files to the template",
                    None => {
                        ": start from a template that has the required files, with `--template DIR`"
                    }
                };
            }
            return Err(refusal(&why, &caused));
        }
        if after.skill_folders().len() != before.skill_folders().len() + 1 {
            return Err(Error::new(
                ErrorKind::BadTree,
                format!(
                    "{} would be left out or lie inside another skill: choose another place",
                    home.display()
                ),
            ));
        }
        let hides_skills =
            missed_before.is_some_and(|missed| project::missed_by_installer(root, &after) > missed);
        let has_joined = |group: &String| {
            after
                .skills()
                .any(|skill| root.join(skill.folder()) == home && skill.groups().contains(group))
        };
        let missed_group = group.filter(|group| !has_joined(group));
        Ok(Written { files: created.keep(), findings: caused, hides_skills, missed_group })
    }
}

/// The findings that are new, of the rules that fire more often than they did.
fn caused(before: &[Finding], after: &[Finding]) -> Vec<Finding> {
    let mut growth = HashMap::<_, isize>::new();
    for (findings, step) in [(before, -1), (after, 1)] {
        for finding in findings.iter() {
            *growth.entry(finding.rule()).or_default() += step;
        }
    }
    let key = |finding: &Finding| {
        (finding.rule(), finding.path().to_owned(), finding.message().to_owned())
    };
    let known: HashSet<_> = before.iter().map(key).collect();
    after
        .iter()
        .filter(|finding| growth[&finding.rule()] > 0 && !known.contains(&key(finding)))
        .cloned()
        .collect()
}

fn refusal(why: &str, findings: &[Finding]) -> Error {
    Error::new(
        ErrorKind::BadTree,
        findings.iter().fold(why.to_owned(), |text, finding| format!("{text}\n\n{finding}")),
    )
}

fn head_commit(root: &Path) -> String {
    let existing = root.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    git(existing, &["rev-parse", "--verify", "HEAD"]).unwrap_or("uncommitted".into())
}
