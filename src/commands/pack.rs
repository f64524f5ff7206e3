//! `pack`

use std::path::PathBuf;

use crate::flags;
use crate::pack::Pack;
use crate::program::Passed;
use crate::project::{Loaded, Tree};
use crate::terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A new or empty folder, or an earlier pack to replace
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    pub groups: flags::Groups,
    /// `pack_version` in index.json, and the plugins' version [default: the `version` setting, else 0.0.0]
    #[arg(long, value_name = "V")]
    pack_version: Option<String>,
    /// `source` in index.json, such as the repository [default: the catalog's name]
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    /// `source_commit` in index.json
    #[arg(long, value_name = "SHA")]
    source_commit: Option<String>,
    /// Add .well-known/agent-skills/, for a static host
    #[arg(long)]
    site: bool,
    /// Add uploads/NAME.zip for each skill, as claude.ai and OpenAI take them
    #[arg(long)]
    uploads: bool,
    /// Add the manifests that hosts' own plugin commands read; with groups, a plugin for each
    #[arg(long)]
    plugin: bool,
    /// Add a catalog for people: index.html, and a page for each skill and file
    #[arg(long)]
    pages: bool,
    /// Take the pack's README.md from this file
    #[arg(long, value_name = "FILE")]
    readme: Option<PathBuf>,
}

impl Arguments {
    /// `tree` with the pack's version as its own, so that `stamp` and the pages have the same.
    pub fn versioned(&self, tree: Tree) -> Tree {
        match self.pack_version.as_ref().filter(|version| semver::Version::parse(version).is_ok()) {
            Some(version) => Tree { source: tree.source.with_version(version), ..tree },
            None => tree,
        }
    }
}

pub(super) fn run(arguments: &Arguments, skills: &Loaded) -> Passed {
    skills.refuse_overlap(&arguments.out)?;
    let catalog = &skills.catalog;
    let mut pack = Pack::new(catalog)
        .of_groups(arguments.groups.names(catalog)?)
        .site(arguments.site)
        .uploads(arguments.uploads)
        .plugin(arguments.plugin)
        .pages(arguments.pages);
    pack.sources = skills.plugins.clone();
    if pack.sources.is_empty() {
        pack.sources.extend(skills.root().and_then(crate::pack::left_behind::own_plugin));
    }
    if let Some(file) = &arguments.readme {
        pack = pack.readme(crate::Context::on(std::fs::read_to_string(file), "read", file)?);
    }
    pack.is_outside_tree = skills.tree.is_some();
    if let Some(version) = &arguments.pack_version {
        pack = pack.version(version);
        if skills.tree.as_ref().is_some_and(|tree| tree.is_pack) {
            terminal::warn([format!(
                "the skills of a pack are not stamped again, so a version in a SKILL.md stays as it is, and only the index says {version}"
            )]);
        }
    }
    if let Some(source) = &arguments.source {
        pack = pack.source(source);
    }
    if let Some(commit) = &arguments.source_commit {
        pack = pack.source_commit(commit);
    }
    let digest = pack.write(&arguments.out).map_err(|error| {
        let other = if arguments.plugin { "" } else { ", and --plugin makes a pack for each" };
        error.advise(
            crate::ErrorKind::NameClash,
            &format!("--group picks the groups to pack{other}"),
        )
    })?;
    let root = skills
        .tree
        .as_ref()
        .filter(|tree| arguments.plugin && !tree.is_pack)
        .map(|tree| tree.source.root());
    terminal::warn(
        root.into_iter()
            .flat_map(|root| crate::pack::left_behind::warnings(catalog, root, &skills.plugins)),
    );
    let ignored = skills.root().map(|root| crate::pack::ignored::warnings(catalog, root));
    terminal::warn(pack.warnings().into_iter().chain(ignored.into_iter().flatten()));
    if crate::line_ends::are_at_risk(&arguments.out) {
        let advice = crate::line_ends::advice(&arguments.out);
        terminal::note(format_args!(
            "note: if you commit this pack, {advice}, or a checkout on Windows will not verify"
        ));
    }
    let skills = terminal::count(catalog.skills().len(), "skill");
    terminal::say(format_args!(
        "packed {skills} into {}, content_digest {digest}",
        arguments.out.display()
    ))
    .map(|()| true)
}
