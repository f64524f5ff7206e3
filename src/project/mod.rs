//! Says which tree, settings and repository a command works on. Nothing else guesses at these.

mod pack;
pub(crate) mod parts;
mod tree;

use std::path::{Path, PathBuf};

use skills_compiler::Source;
use skills_runtime::Catalog;

pub(crate) use self::tree::{Loaded, Need, Tree, refuse_doubts, sources_in};
use crate::Result;
use crate::program::Program;

/// The folder in which a project keeps its tree, unless the project is the tree.
const SKILLS: &str = "skills";

/// What a command was given.
#[derive(Clone)]
pub(crate) struct Request {
    pub dir: Option<PathBuf>,
    pub config: Option<PathBuf>,
    pub builtin: bool,
    /// The embedded skills will not do.
    pub needs_sources: bool,
    /// Look in this project alone, and not from the working folder up.
    pub project: Option<PathBuf>,
    /// The program's own tree, if it is not the stock one. Such a program ignores `default_tree`.
    pub baked: Option<Catalog>,
}

impl Request {
    pub fn new(program: &Program) -> Self {
        let baked = (!program.is_stock).then_some(program.embedded);
        Self { dir: None, config: None, builtin: false, needs_sources: false, project: None, baked }
    }
}

pub(crate) struct Resolved {
    /// `None` means the embedded skills.
    pub tree: Option<Tree>,
    /// What the user should know of the choice.
    pub note: Option<String>,
}

pub(crate) fn resolve(request: &Request) -> Result<Resolved> {
    let here = request.project.clone().unwrap_or(".".into());
    let with_config = |root: PathBuf| Source::new(root).with_config(request.config.clone());
    let declared = || match &request.project {
        Some(project) => declared_in(project).flatten(),
        None if request.baked.is_some() => None,
        None => nearest_declared(),
    };
    let mut is_pack = false;
    let source = match &request.dir {
        _ if request.builtin => return Ok(Resolved { tree: None, note: None }),
        Some(dir) if request.config.is_some() => with_config(dir.clone()),
        Some(dir) => match with_settings(dir).next() {
            Some(root) => Source::new(root),
            None => {
                pack::source(dir)?.inspect(|_| is_pack = true).unwrap_or_else(|| Source::new(dir))
            }
        },
        None => match declared().or_else(|| request.needs_sources.then(|| within(&here, SKILLS))) {
            Some(root) => with_config(root),
            None => return Ok(Resolved { tree: None, note: embedded_note(request) }),
        },
    };
    let root = source.root();
    let real = skills_disk::resolve(root).unwrap_or_else(|_| root.into());
    // In a submodule of the working folder's repository, paths still start at the outer root.
    let outside_git = std::env::var_os("GITHUB_WORKSPACE").map_or(".".into(), PathBuf::from);
    let tops = [
        skills_disk::repository_of(&here),
        skills_disk::repository_of(root),
        skills_disk::resolve(&outside_git).ok(),
    ];
    let way = tops.iter().flatten().find_map(|top| real.strip_prefix(top).ok());
    let way_from_repository = way.unwrap_or(root).to_owned();
    let is_whole_project = [".git", SKILLS].iter().any(|name| root.join(name).exists())
        || root.canonicalize().is_ok_and(|real| !real.ends_with(SKILLS));
    let note = part_note(&source);
    let has_named_settings = request.config.is_some();
    Ok(Resolved {
        tree: Some(Tree {
            source,
            way_from_repository,
            is_whole_project,
            has_named_settings,
            is_pack,
        }),
        note,
    })
}

fn within(folder: &Path, name: &str) -> PathBuf {
    if folder == Path::new(".") { name.into() } else { folder.join(name) }
}

fn has_settings(tree: &Path) -> bool {
    Source::new(tree).settings_path().symlink_metadata().is_ok()
}

/// Those of `project` and its `skills` folder that hold a skills.toml.
fn with_settings(project: &Path) -> impl Iterator<Item = PathBuf> {
    [project.to_owned(), within(project, SKILLS)].into_iter().filter(|tree| has_settings(tree))
}

/// Faulty settings count, so that their error is shown and no other skills are used.
fn is_declared(tree: &Path) -> bool {
    has_settings(tree) && Source::new(tree).declares_default_tree().unwrap_or(true)
}

/// `None` if `project` has no settings at all. Otherwise its `default_tree`, if it has one.
fn declared_in(project: &Path) -> Option<Option<PathBuf>> {
    with_settings(project).next()?;
    Some(with_settings(project).find(|tree| is_declared(tree)))
}

/// Looks from the working folder up to the repository's root, and stops at the first settings.
fn nearest_declared() -> Option<PathBuf> {
    let mut project = PathBuf::from(".");
    for above in std::env::current_dir().ok()?.ancestors() {
        if let Some(nearest) = declared_in(&project) {
            return nearest;
        }
        if above.join(".git").exists() {
            break;
        }
        project = within(&project, "..");
    }
    None
}

/// `check` and `new` need no --dir, so beside a tree it is easily forgotten.
fn embedded_note(request: &Request) -> Option<String> {
    let tree = Path::new(SKILLS);
    let for_those = format!("for those in ./{SKILLS}, pass --dir {SKILLS}");
    let advice = match request.baked {
        Some(baked) => {
            // This runs at each start, so only where there is such a folder.
            let is_its_source = || baked.skills().any(|skill| tree.join(skill.folder()).is_dir());
            (tree.is_dir() && !is_its_source()).then_some(for_those)?
        }
        None if has_settings(tree) => {
            for_those + ", or write `default_tree = true` in its skills.toml"
        }
        None if tree.is_dir() => for_those + ", or run `skillbake init` once",
        None => "--dir names your own, and --builtin silences this note".into(),
    };
    Some(format!("note: using the built-in skills; {advice}"))
}

/// A part of a tree compiles without that tree's settings, and so ships what they exclude.
fn part_note(source: &Source) -> Option<String> {
    let part = skills_disk::resolve(source.root())
        .ok()
        .filter(|part| part.exists() && !source.settings_path().exists())?;
    // A repository inside another is a project of its own.
    let inner = part.ancestors().take_while(|folder| !folder.join(".git").exists());
    let tree = inner.filter_map(Path::parent).find(|folder| is_declared(folder))?;
    (!Source::new(tree).leaves_out(&skills_disk::slashed(part.strip_prefix(tree).ok()?))).then(|| {
        let part = source.root().display();
        let tree = tree.display();
        format!(
            "warning: `{part}` is only a part of the tree {tree}, whose skills.toml is not read: give that folder instead"
        )
    })
}
