//! `link_roots`: the places outside a tree to which its symlinks may lead. Someone else's
//! skills.toml must not be able to read a secret through them.

use std::path::{Path, PathBuf};

use crate::gitignore::{self, Ignored};
use crate::settings::Settings;
use crate::vfs::Vfs;
use crate::{Finding, Rule, paths};

pub(super) struct LinkRoots {
    /// The repository or the crate, canonical.
    top: PathBuf,
    /// Those that exist, canonical.
    roots: Vec<PathBuf>,
    ignored: Ignored,
}

impl LinkRoots {
    /// For the tree at the canonical `tree`.
    pub fn new(
        vfs: &Vfs,
        tree: &Path,
        settings: &Settings,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        if settings.link_roots.is_empty() {
            return None;
        }
        let repository = gitignore::repository_of(tree);
        // In a packaged crate, each symlink has become a copy.
        if repository.is_none()
            && tree.ancestors().any(|folder| folder.join("Cargo.toml.orig").is_file())
        {
            return None;
        }
        let is_macro = settings.is_for_macro();
        let calling_crate =
            || tree.ancestors().find(|folder| is_macro && folder.join("Cargo.toml").is_file());
        let top = repository.or_else(calling_crate).unwrap_or(tree);
        let mut roots = Vec::new();
        for root in &settings.link_roots {
            match vfs.canonicalize(&tree.join(&root.text)) {
                Ok(real) if real.starts_with(top) => roots.push(real),
                Ok(_) => {
                    let message = format!(
                        "the link root `{}` lies in no repository with this tree",
                        root.text
                    );
                    let help = "name a file or a folder of the tree's git repository, or for a macro outside one, of its crate";
                    findings.push(Finding::new(
                        Rule::BadConfig,
                        settings.document().at(&root.span),
                        message,
                        help,
                    ));
                }
                Err(_) => {}
            }
        }
        Some(Self { top: top.into(), roots, ignored: Ignored::new(vfs, top) })
    }

    /// Why the canonical `target`, which is outside the tree, must not ship.
    pub fn fault(&self, target: &Path) -> Option<&'static str> {
        let path = paths::relative(&self.top, target);
        if !self.roots.iter().any(|root| target.starts_with(root)) {
            Some(LEAVES)
        } else if path.split('/').any(|part| part.starts_with('.')) {
            Some("leads outside the tree through a name that starts with a dot")
        } else if self.ignored.covers(&path) {
            Some("leads outside the tree to something that git ignores")
        } else if self.ignored.failure().is_some() {
            Some("leaves the tree, and git cannot be run to say whether it ignores the target")
        } else {
            None
        }
    }
}

pub(super) const LEAVES: &str = "leaves the tree";
