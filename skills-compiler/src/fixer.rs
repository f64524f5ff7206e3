//! Applies fixes in memory until none is left, since fixing one fault can show another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::compiler::Compiler;
use crate::finding::Finding;
use crate::fix::Edit;
use crate::listed::Purpose;
use crate::source::Source;
use crate::vfs::Entry;

/// Each pass fixes at least one YAML fault of a file.
const MAX_PASSES: usize = 100;

/// One file before and after its fixes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedFile {
    path: PathBuf,
    in_tree: String,
    shown: String,
    before: Vec<u8>,
    after: Vec<u8>,
    sets_executable: bool,
    fixes: usize,
}

impl FixedFile {
    /// Where it lies.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path as [`Finding::path`] gives it.
    pub fn path_in_tree(&self) -> &str {
        &self.in_tree
    }

    /// Its path as [`Finding::file`] gives it.
    pub fn file(&self) -> &str {
        &self.shown
    }

    /// Its bytes on disk.
    pub fn before(&self) -> &[u8] {
        &self.before
    }

    /// Its bytes once fixed.
    pub fn after(&self) -> &[u8] {
        &self.after
    }

    /// Whether it gets an executable bit.
    pub fn sets_executable(&self) -> bool {
        self.sets_executable
    }

    /// How many findings that fixes.
    pub fn fixes(&self) -> usize {
        self.fixes
    }

    /// Applies the fixes that do not overlap. The next pass finds the others again.
    #[inline]
    fn apply(&mut self, findings: &[&Finding]) {
        let mut fixed = Vec::new();
        let mut kept = 0;
        let mut fixes: Vec<_> =
            findings.iter().filter_map(|finding| finding.details.fix.as_ref()).collect();
        fixes.sort_by_key(|fix| fix.edits.first().map(|edit| edit.range.start));
        for fix in fixes {
            let fits = |edit: &Edit| edit.range.start >= kept && edit.range.end <= self.after.len();
            if fix.edits.iter().all(fits) {
                for Edit { range, text } in &fix.edits {
                    fixed.extend_from_slice(&self.after[kept..range.start]);
                    fixed.extend_from_slice(text.as_bytes());
                    kept = range.end;
                }
                self.sets_executable |= fix.sets_executable;
                self.fixes += 1;
            }
        }
        self.after.splice(..kept, fixed);
    }
}

impl Source {
    /// Each file that has [fixes](Finding::fix), known findings' too, as it would be after them.
    /// Nothing is written. A file behind a symlink is fixed only under its own path.
    #[inline]
    pub fn fixed_files(&self) -> Vec<FixedFile> {
        self.apply_fixes(false, &[])
    }

    /// The same with [the unsafe fixes](Finding::unsafe_fix) too.
    #[inline]
    pub fn fixed_files_with_unsafe(&self) -> Vec<FixedFile> {
        self.apply_fixes(true, &[])
    }

    /// The same, starting with the fixes of findings that only a comparison can see.
    #[doc(hidden)]
    #[inline]
    pub fn fixed_files_after(&self, first: &[Finding]) -> Vec<FixedFile> {
        self.apply_fixes(true, first)
    }

    #[doc(hidden)]
    #[inline]
    pub fn mend(&self) -> Vec<FixedFile> {
        self.fixed_files()
    }

    #[inline]
    fn apply_fixes(&self, with_unsafe: bool, first: &[Finding]) -> Vec<FixedFile> {
        let mut compiler = Compiler::default();
        let mut files = BTreeMap::<String, FixedFile>::new();
        for findings in first.chunk_by(|a, b| a.path() == b.path()) {
            if let Some(mut file) = self.open(&findings[0]) {
                file.apply(&Vec::from_iter(findings));
                files.insert(file.in_tree.clone(), file);
            }
        }
        for _ in 0..MAX_PASSES {
            let outcome = compiler.compile(&self.with_fixed(&files), Purpose::Fix);
            let mut fixable = BTreeMap::<_, Vec<_>>::new();
            for finding in
                outcome.findings().iter().chain(outcome.known_findings()).filter(|finding| {
                    finding.fix().or(finding.unsafe_fix().filter(|_| with_unsafe)).is_some()
                })
            {
                fixable.entry(finding.path()).or_default().push(finding);
            }
            let mut is_done = true;
            for (path, findings) in fixable {
                // Offsets hold only for bytes that we have, so a file is pinned for one pass first.
                if let Some(file) = files.get_mut(path) {
                    file.apply(&findings);
                } else if let Some(file) = self.open(findings[0]) {
                    files.insert(path.into(), file);
                } else {
                    continue;
                }
                is_done = false;
            }
            if is_done {
                break;
            }
        }
        files.into_values().filter(|file| file.fixes > 0).collect()
    }

    #[inline]
    fn with_fixed(&self, files: &BTreeMap<String, FixedFile>) -> Self {
        let mut overlay = self.vfs().overlay();
        for file in files.values() {
            let was_executable =
                self.vfs().metadata(&file.path).is_ok_and(|metadata| metadata.executable);
            let entry = Entry::File {
                bytes: file.after.as_slice().into(),
                executable: was_executable || file.sets_executable,
            };
            overlay.insert(&overlay.locate(&file.path), entry);
        }
        self.clone().with_overlay(Arc::new(overlay))
    }

    #[inline]
    fn open(&self, finding: &Finding) -> Option<FixedFile> {
        let path = self.root().join(finding.path());
        let is_link = |prefix: &str| self.vfs().is_symlink(&self.root().join(prefix));
        if crate::paths::prefixes(finding.path()).any(is_link) {
            return None;
        }
        let (before, _) = self.vfs().read(&path, u64::MAX).ok()?;
        Some(FixedFile {
            path,
            in_tree: finding.path().into(),
            shown: finding.file(),
            after: before.clone(),
            before,
            sets_executable: false,
            fixes: 0,
        })
    }
}
