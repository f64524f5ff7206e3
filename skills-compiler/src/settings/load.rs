//! Reads the settings and the baseline from the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::baseline::{BASELINE, Baseline};
use super::{Embedding, Packed, Settings, TREE_SETTINGS, parse};
use crate::finding::Place;
use crate::vfs::{Kind, Vfs};
use crate::{Finding, Rule, paths};

const MAX_BYTES: u64 = 4 << 20;

/// What the caller says of a tree's settings. Each wins over those before it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Given {
    /// The file to read in place of the root's own.
    pub config: Option<PathBuf>,
    pub embedding: Embedding,
    /// No file is read for a pack.
    pub pack: Option<Arc<Packed>>,
    pub version: Option<String>,
}

pub(crate) struct Loaded {
    pub settings: Settings,
    pub findings: Vec<Finding>,
    /// Otherwise a faulty setting decides what ships, so any finding about the tree could be a follow-on.
    pub is_usable: bool,
}

impl Settings {
    /// Reads the settings of the tree at `root`, if it has any, and the baseline beside them.
    pub(crate) fn load(vfs: &Vfs, root: &Path, given: &Given) -> Loaded {
        let named = given.config.as_deref();
        let file = named.map_or_else(|| root.join(TREE_SETTINGS), Path::to_owned);
        let mut findings = Vec::new();
        let mut is_usable = true;
        let mut settings = Self {
            shown_path: shown_path(vfs, root, named),
            embedding: given.embedding.clone(),
            pack: given.pack.clone(),
            ..Self::default()
        };
        let baseline = file.with_file_name(BASELINE);
        if vfs.symlink_metadata(&baseline).is_ok() {
            let shown = paths::join(paths::parent(&settings.shown_path), BASELINE);
            match read(vfs, &baseline, &shown, "the known findings") {
                Ok(text) => settings.baseline = Baseline::parse(shown, text, &mut findings),
                Err(finding) => findings.push(finding),
            }
            settings.baseline_file = Some(baseline);
        }
        if let Some(pack) = &given.pack {
            settings.apply_pack(pack);
        } else if named.is_some() || vfs.symlink_metadata(&file).is_ok() {
            match read(vfs, &file, &settings.shown_path, "the settings") {
                Ok(text) => {
                    settings.text = text;
                    is_usable = parse::apply_file(&mut settings, &mut findings);
                }
                Err(finding) => {
                    findings.push(finding);
                    is_usable = false;
                }
            }
            settings.file = Some(file);
        }
        is_usable &= parse::apply_arguments(&mut settings, &mut findings);
        settings.version = given.version.clone().or(settings.version);
        let stamped = settings.stamp.as_ref().map(|stamp| stamp.text.clone());
        settings.fields.extend(stamped.filter(|path| !path.contains('.')));
        Loaded { settings, findings, is_usable }
    }

    /// Only a macro has a crate whose version `stamp` can fall back on.
    pub(crate) fn idle_stamp(&self) -> Option<Finding> {
        let stamp = self.stamp.as_ref().filter(|_| self.stamping().is_none())?;
        let message = "`stamp` writes nothing here, since no `version` is set";
        let help =
            "set `version`; to stamp a crate's own version, pass `stamp` to its macro instead";
        let place = self.document().at(&stamp.span);
        Some(Finding::new(Rule::IgnoredSetting, place, message, help).about(["stamp"]))
    }
}

/// The path of the settings, as findings have it.
fn shown_path(vfs: &Vfs, root: &Path, named: Option<&Path>) -> String {
    let Some(file) = named else { return TREE_SETTINGS.into() };
    match (vfs.canonicalize(root), vfs.canonicalize(file)) {
        (Ok(root), Ok(file)) => paths::relative(&root, &file),
        _ => std::path::absolute(file).unwrap_or_default().to_string_lossy().into_owned(),
    }
}

fn read(vfs: &Vfs, file: &Path, shown: &str, subject: &str) -> Result<String, Finding> {
    let fault = |cause: &str, help: &str| {
        Finding::new(Rule::BadConfig, Place::path(shown), format!("{subject} {cause}"), help)
    };
    let unreadable = |error: std::io::Error| {
        fault(&format!("cannot be read: {}", error.kind()), "correct the path or its permissions")
    };
    let metadata = vfs.metadata(file).map_err(unreadable)?;
    if metadata.kind != Kind::File || metadata.size > MAX_BYTES {
        return Err(fault("are not a regular file of at most 4 MiB", "name a text file"));
    }
    let (bytes, _) = vfs.read(file, MAX_BYTES).map_err(unreadable)?;
    String::from_utf8(bytes).map_err(|_| fault("are not UTF-8", "save the file as UTF-8"))
}
