//! What must be watched to notice that a tree has changed.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};
use std::path::PathBuf;

use super::Source;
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
    /// its `shared` package, its plugins' manifests and any .gitignore above it that it heeds.
    #[inline]
    pub fn watched_paths(&self) -> Vec<PathBuf> {
        let shared = self
            .settings()
            .ok()
            .and_then(|settings| Some(self.root.join(settings.shared_folder()?)));
        let baseline =
            self.config.as_ref().map(|_| self.baseline_path()).filter(|file| file.exists());
        let heeds_git = self.settings().is_ok_and(|settings| settings.gitignore.is_some());
        let manifests = self
            .settings()
            .map(|settings| marketplace::read(&self.root, &settings, &mut Vec::new()).files);
        // Cargo would see its own output change, and build again every time.
        let targets = walk::cargo_targets(&self.root);
        let tree = match std::fs::read_dir(&self.root).ok().filter(|_| !targets.is_empty()) {
            Some(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            None => vec![self.root.clone()],
        };
        tree.into_iter()
            .filter(|path| !targets.contains(path) && !path.ends_with(".git"))
            .chain([self.config.clone(), baseline, shared].into_iter().flatten())
            .chain(manifests.unwrap_or_default())
            .chain(gitignore::files_above(&self.root).into_iter().filter(|_| heeds_git))
            .collect()
    }

    /// A number that changes when anything that [`compile`](Self::compile) reads does. It reads no skill's contents.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        self.snapshot().fingerprint
    }

    #[doc(hidden)]
    #[inline]
    pub fn snapshot(&self) -> Snapshot {
        let (mut findings, mut hasher) = (Vec::new(), std::hash::DefaultHasher::new());
        let (settings, found) = self.walk(|_| true, &mut findings);
        self.root.hash(&mut hasher);
        let (mut stamps, hashing) =
            (Vec::new(), BuildHasherDefault::<std::hash::DefaultHasher>::new());
        for folder in found.iter().flat_map(|found| found.skills.iter().chain(&found.shared)) {
            folder.path.hash(&mut hasher);
            stamps
                .extend(folder.files.iter().map(|file| hashing.hash_one((&file.path, file.stamp))));
        }
        stamps.hash(&mut hasher);
        let manifests = marketplace::read(&self.root, &settings, &mut findings).files;
        findings.iter().for_each(|finding| (finding.path(), finding.message()).hash(&mut hasher));
        crate::read::fingerprint(settings.files().chain(&manifests).map(PathBuf::as_path))
            .hash(&mut hasher);
        // The tree's own folder, or a link on the way to it, may be replaced, and settings may arrive beside it.
        let root = self.root.canonicalize().unwrap_or_else(|_| self.root.clone());
        let links = self.root.ancestors().filter(|path| path.is_symlink());
        let beside = [root.with_file_name(TREE_SETTINGS), root.clone()];
        let marketplace = settings.marketplace_file(&self.root);
        let files =
            settings.files().chain(&settings.also_read).chain(&manifests).chain(&marketplace);
        let entries = files.chain(&beside).map(PathBuf::as_path).chain(links).filter_map(|path| {
            let path = std::path::absolute(path).ok()?;
            path.ancestors().find_map(|entry| {
                Some(entry.parent()?.canonicalize().ok()?.join(entry.file_name()?))
            })
        });
        let listed = found.into_iter().flat_map(|found| found.listed);
        Snapshot {
            fingerprint: hasher.finish(),
            files: stamps,
            entries: entries.collect(),
            folders: listed.chain(root.is_dir().then_some(root)).collect(),
        }
    }
}
