//! What must be watched to notice that a tree has changed.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};
use std::path::PathBuf;

use super::Source;
use crate::listed::Listed;
use crate::settings::TREE_SETTINGS;
use crate::{gitignore, marketplace, walk};

/// What a look at a tree finds, without reading any skill's contents.
pub struct Snapshot {
    /// It changes when anything that a compilation reads does.
    pub fingerprint: u64,
    /// The same for each file that ships, in order.
    pub files: Vec<u64>,
    /// The folders in which any change may count.
    pub folders: BTreeSet<PathBuf>,
    /// The paths that count in other folders. They need not exist.
    pub entries: BTreeSet<PathBuf>,
}

impl Source {
    /// The paths that a build script names in `cargo::rerun-if-changed`: the tree, its settings,
    /// its `shared` package, its `link_roots`, its plugins' manifests and any .gitignore above it that it heeds.
    #[inline]
    pub fn watched_paths(&self) -> Vec<PathBuf> {
        let mut beside = Vec::from_iter(self.given.config.clone());
        if self.given.config.is_some() && self.baseline_path().exists() {
            beside.push(self.baseline_path());
        }
        if let Ok(settings) = self.settings() {
            let link_roots = settings.link_roots.iter().map(|root| self.root.join(&root.text));
            beside.extend(link_roots.filter(|root| root.exists()));
            beside.extend(settings.shared_folder().map(|shared| self.root.join(shared)));
            beside
                .extend(marketplace::read(&self.vfs, &self.root, &settings, &mut Vec::new()).files);
            if settings.gitignore.is_some() {
                beside.extend(gitignore::files_above(&self.root));
            }
        }
        // Cargo would see its own output change, and build again every time.
        let targets = walk::cargo_targets(&self.root);
        let tree = match std::fs::read_dir(&self.root).ok().filter(|_| !targets.is_empty()) {
            Some(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            None => vec![self.root.clone()],
        };
        tree.into_iter()
            .filter(|path| !targets.contains(path) && !path.ends_with(".git"))
            .chain(beside)
            .collect()
    }

    /// A number that changes when anything that [`compile`](Self::compile) reads does. It reads no skill's contents.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        self.list().snapshot().fingerprint
    }
}

impl Listed {
    /// What tells this state of the tree from others, and where to watch for the next.
    #[inline]
    pub fn snapshot(&self) -> Snapshot {
        let Self { settings, found, .. } = self;
        let mut findings = self.findings.clone();
        let mut hasher = std::hash::DefaultHasher::new();
        self.root.hash(&mut hasher);
        let mut stamps = Vec::new();
        let hashing = BuildHasherDefault::<std::hash::DefaultHasher>::new();
        for folder in found.iter().flat_map(|found| found.skills.iter().chain(&found.shared)) {
            folder.path.hash(&mut hasher);
            stamps.extend(
                folder.files.iter().map(|file| hashing.hash_one((&file.path, file.metadata.stamp))),
            );
        }
        stamps.hash(&mut hasher);
        let manifests = marketplace::read(&self.vfs, &self.root, settings, &mut findings).files;
        for finding in &findings {
            (finding.path(), finding.message()).hash(&mut hasher);
        }
        for file in settings.files().chain(&manifests) {
            self.vfs.metadata(file).ok().map(|metadata| metadata.stamp).hash(&mut hasher);
        }
        // The tree's own folder, or a link on the way to it, may be replaced, and settings may arrive beside it.
        let root = self.root.canonicalize().unwrap_or_else(|_| self.root.clone());
        let links = self.root.ancestors().filter(|path| path.is_symlink());
        let beside = [root.with_file_name(TREE_SETTINGS), root.clone()];
        let marketplace = settings.marketplace_file(&self.root);
        let settings_files = self.settings_files();
        let files = settings_files.iter().chain(&manifests).chain(&marketplace);
        let targets = found.iter().flat_map(|found| &found.link_targets);
        let entries =
            files.chain(&beside).chain(targets).map(PathBuf::as_path).chain(links).filter_map(
                |path| {
                    let path = std::path::absolute(path).ok()?;
                    path.ancestors().find_map(|entry| {
                        Some(entry.parent()?.canonicalize().ok()?.join(entry.file_name()?))
                    })
                },
            );
        let listed = found.iter().flat_map(|found| found.listed.iter().cloned());
        Snapshot {
            fingerprint: hasher.finish(),
            files: stamps,
            entries: entries.collect(),
            folders: listed.chain(root.is_dir().then_some(root)).collect(),
        }
    }
}
