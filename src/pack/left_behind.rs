//! What a source plugin has beside the skills that a pack holds.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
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
    if let Some(own) = own_plugin(&root).filter(|_| sources.is_empty()) {
        warnings.extend(packed.sentence("of this tree", &own.folder, &own.keys));
    }
    warnings
}

/// The plugin that the tree at `root` is, or is the `skills` of, where no marketplace lists it.
pub(crate) fn own_plugin(root: &Path) -> Option<Plugin> {
    let root = root.canonicalize().ok()?;
    let folder = root.ancestors().take(2).find(|folder| folder.join(MANIFEST).is_file())?;
    let text = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let manifest: Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    let mut plugin = Plugin::default();
    plugin.folder = folder.into();
    plugin.version = manifest["version"].as_str().map(str::to_owned);
    plugin.keys.extend(manifest.as_object().into_iter().flat_map(|object| object.keys().cloned()));
    let skills = &manifest["skills"];
    for path in skills
        .as_array()
        .map_or(std::slice::from_ref(skills), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
    {
        let real = folder.join(path).canonicalize().unwrap_or_default();
        plugin.listed.extend(real.strip_prefix(&root).map(skills_disk::slashed));
    }
    Some(plugin)
}
