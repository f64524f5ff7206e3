//! Reads the settings and the baseline from the disk.

use std::fs;
use std::path::Path;

use super::baseline::{BASELINE, Baseline};
use super::{Embedding, Settings, TREE_SETTINGS, parse};
use crate::finding::Place;
use crate::read::Drafts;
use crate::{Finding, Rule, paths};

const MAX_BYTES: u64 = 4 << 20;

impl Settings {
    /// Reads `named`, or else the root's own settings if it has any, and the baseline beside them.
    pub(crate) fn load(
        root: &Path,
        named: Option<&Path>,
        embedding: &Embedding,
        drafts: &Drafts,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let file = named.map_or_else(|| root.join(TREE_SETTINGS), Path::to_owned);
        let mut settings = Self { shown_path: shown_path(root, named), ..Self::default() };
        settings.embedding = embedding.clone();
        let exists = |file: &Path, shown: &str| {
            file.symlink_metadata().is_ok() || drafts.contains_key(shown)
        };
        let text_of = |file: &Path, shown: &str, subject: &str| match drafts.get(shown) {
            Some(draft) => Ok(String::from_utf8_lossy(&draft.bytes).into_owned()),
            None => read(file).map_err(|(cause, help)| {
                Finding::new(
                    Rule::BadConfig,
                    Place::path(shown),
                    format!("{subject} {cause}"),
                    help,
                )
            }),
        };
        let (baseline, shown) = (
            file.with_file_name(BASELINE),
            paths::join(paths::parent(&settings.shown_path), BASELINE),
        );
        if exists(&baseline, &shown) {
            match text_of(&baseline, &shown, "the known findings") {
                Ok(text) => settings.baseline = Baseline::parse(shown, text, findings),
                Err(finding) => findings.push(finding),
            }
            settings.baseline_file = Some(baseline);
        }
        if named.is_some() || exists(&file, TREE_SETTINGS) {
            match text_of(&file, &settings.shown_path, "the settings") {
                Ok(text) => {
                    settings.text = text;
                    parse::apply_file(&mut settings, findings);
                }
                Err(finding) => {
                    findings.push(finding);
                    settings.unusable = true;
                }
            }
            settings.file = Some(file);
        }
        parse::apply_arguments(&mut settings, findings);
        let stamped = settings.stamp.as_ref().map(|stamp| stamp.text.clone());
        settings.fields.extend(stamped.filter(|path| !path.contains('.')));
        settings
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
pub(crate) fn shown_path(root: &Path, named: Option<&Path>) -> String {
    let Some(file) = named else { return TREE_SETTINGS.into() };
    match (root.canonicalize(), file.canonicalize()) {
        (Ok(root), Ok(file)) => paths::relative(&root, &file),
        _ => std::path::absolute(file).unwrap_or_default().to_string_lossy().into_owned(),
    }
}

fn read(file: &Path) -> Result<String, (String, &'static str)> {
    let unreadable = |error: std::io::Error| {
        (format!("cannot be read: {}", error.kind()), "correct the path or its permissions")
    };
    let metadata = fs::metadata(file).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(("are not a regular file of at most 4 MiB".into(), "name a text file"));
    }
    let (bytes, _) = crate::read::whole(file, MAX_BYTES).map_err(unreadable)?;
    String::from_utf8(bytes).map_err(|_| ("are not UTF-8".into(), "save the file as UTF-8"))
}
