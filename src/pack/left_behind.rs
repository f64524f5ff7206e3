//! What a source plugin has beside the skills that a pack holds.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use skills_compiler::__private::Plugin;
use skills_core::{Litter, Printable};
use skills_runtime::Catalog;

use super::plugin::MANIFEST;

/// The keys of a manifest that give a plugin no part.
const DESCRIPTIVE: &[&str] = &[
    "$schema",
    "author",
    "category",
    "description",
    "displayName",
    "homepage",
    "keywords",
    "license",
    "name",
    "repository",
    "skills",
    "source",
    "strict",
    "tags",
    "version",
];
/// What a pack has its own of, or has no use for.
const REPLACED: &[&str] = &[
    ".claude-plugin",
    ".gitattributes",
    ".github",
    ".gitignore",
    "dist",
    "skills.baseline",
    "skills.toml",
];

/// The canonical folders of the packed skills, and those that hold them.
struct Packed {
    skills: HashSet<PathBuf>,
    above: HashSet<PathBuf>,
}

impl Packed {
    fn gather(&self, plugin: &Path, folder: &Path, names: &mut BTreeSet<String>) {
        for entry in fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|_| !self.skills.contains(folder))
        {
            let path = entry.path();
            let name = entry.file_name().to_string_lossy().into_owned();
            if self.above.contains(&path) {
                self.gather(plugin, &path, names);
            } else if !REPLACED.contains(&name.as_str()) && Litter::of(&name).is_none() {
                names.insert(skills_disk::slashed(path.strip_prefix(plugin).unwrap_or(&path)));
            }
        }
    }

    fn sentence(&self, title: &str, plugin: &Path, keys: &[String]) -> Option<String> {
        let mut names = BTreeSet::new();
        self.gather(plugin, plugin, &mut names);
        names.extend(keys.iter().filter(|key| !DESCRIPTIVE.contains(&key.as_str())).cloned());
        let names = Vec::from_iter(names).join(", ");
        (!names.is_empty()).then(|| {
            format!(
                "a pack holds only skills, but the plugin {title} also has {}",
                Printable(&names)
            )
        })
    }
}

/// A sentence for each plugin of the tree at `root` that has more.
pub(crate) fn warnings(catalog: &Catalog, root: &Path, sources: &[Plugin]) -> Vec<String> {
    let root = root.canonicalize().unwrap_or_default();
    let skills: HashSet<_> = catalog
        .skills()
        .flat_map(|skill| skill.folders())
        .map(|folder| root.join(folder))
        .collect();
    let above = skills.iter().flat_map(|folder| folder.ancestors()).map(Path::to_owned).collect();
    let packed = Packed { skills, above };
    let groups: HashSet<_> = catalog.groups().collect();
    let mut warnings = Vec::new();
    let mut folders = HashSet::new();
    for source in sources.iter().filter(|source| groups.contains(source.name.as_str())) {
        // Several plugins may share a folder, whose files are then named once.
        let folder = if folders.insert(&source.folder) { &source.folder } else { Path::new("") };
        warnings.extend(packed.sentence(&format!("`{}`", source.name), folder, &source.keys));
    }
    if let Some(folder) = root
        .ancestors()
        .take(2)
        .find(|folder| sources.is_empty() && folder.join(MANIFEST).is_file())
    {
        let own: serde_json::Map<_, _> =
            serde_json::from_slice(&fs::read(folder.join(MANIFEST)).unwrap_or_default())
                .unwrap_or_default();
        warnings.extend(packed.sentence(
            "of this tree",
            folder,
            &Vec::from_iter(own.keys().cloned()),
        ));
    }
    warnings
}
