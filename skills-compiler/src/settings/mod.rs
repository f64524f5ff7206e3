//! skills.toml.

mod parse;
mod values;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use skills_core::Budget;
use skills_core::wording::Menu;

use crate::filter::Filter;
use crate::finding::{Document, Place};
use crate::text::Located;
use crate::{Finding, Level, Rule, paths};

/// The name of the settings file at a tree's root.
pub const TREE_SETTINGS: &str = "skills.toml";
const MAX_BYTES: u64 = 4 << 20;

/// Which skills are MCP prompts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prompts {
    None,
    /// Those that the model may not pick.
    Manual,
    All,
}

/// A tree's settings.
#[derive(Debug)]
pub struct Settings {
    /// What every name starts with.
    pub prefix: Option<String>,
    /// The frontmatter paths that every skill must have.
    pub require: Vec<String>,
    pub(crate) name: String,
    pub(crate) uri_prefix: String,
    pub(crate) intro: Located,
    pub(crate) instructions: Located,
    /// With its `_`, or empty.
    pub(crate) tool_prefix: String,
    pub(crate) page_bytes: Option<(usize, Range<usize>)>,
    pub(crate) always_load: bool,
    pub(crate) prompts: Prompts,
    pub(crate) searched: bool,
    pub(crate) summary_fallback: bool,
    pub(crate) filter: Filter,
    pub(crate) shared: Option<Located>,
    pub(crate) ttl_ms: u64,
    pub(crate) public_cache: bool,
    /// Each with the span of its key.
    pub(crate) summaries: BTreeMap<String, Located>,
    /// The file that these came from.
    pub(crate) file: Option<PathBuf>,
    /// A faulty setting decides what ships, so any finding about the tree could be a follow-on.
    pub(crate) unusable: bool,
    limits: [usize; Budget::ALL.len()],
    /// `None` is `"allow"`.
    levels: BTreeMap<Rule, Option<Level>>,
    /// Rules whose findings could follow from a faulty setting.
    muted: Vec<Rule>,
    shown_path: String,
    text: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            prefix: None,
            require: Vec::new(),
            name: "skills".into(),
            uri_prefix: "skill://".into(),
            intro: Located::default(),
            instructions: Located::default(),
            tool_prefix: String::new(),
            page_bytes: None,
            always_load: true,
            prompts: Prompts::Manual,
            searched: false,
            summary_fallback: false,
            filter: Filter::default(),
            shared: None,
            ttl_ms: 86_400_000,
            public_cache: true,
            summaries: BTreeMap::new(),
            file: None,
            unusable: false,
            limits: Budget::ALL.map(Budget::default_limit),
            levels: BTreeMap::new(),
            muted: Vec::new(),
            shown_path: TREE_SETTINGS.into(),
            text: String::new(),
        }
    }
}

impl Settings {
    /// Reads `named`, or else the root's own settings if it has any.
    pub(crate) fn load(root: &Path, named: Option<&Path>, findings: &mut Vec<Finding>) -> Self {
        let file = named.map_or_else(|| root.join(TREE_SETTINGS), Path::to_owned);
        let mut settings = Self::default();
        if named.is_none() && file.symlink_metadata().is_err() {
            return settings;
        }
        if named.is_some() {
            settings.shown_path = match (root.canonicalize(), file.canonicalize()) {
                (Ok(root), Ok(file)) => paths::relative(&root, &file),
                _ => file.to_string_lossy().into_owned(),
            };
        }
        match read(&file) {
            Ok(text) => {
                parse::apply(&text, &mut settings, findings);
                settings.text = text;
            }
            Err((cause, help)) => {
                let message = format!("the settings {cause}");
                findings.push(Finding::new(
                    Rule::BadConfig,
                    Place::path(&settings.shown_path),
                    message,
                    help,
                ));
                settings.unusable = true;
            }
        }
        settings.file = Some(file);
        settings
    }

    pub(crate) fn document(&self) -> Document<'_> {
        Document::new(&self.shown_path, &self.text)
    }

    /// The limit of a budget.
    pub fn limit(&self, budget: Budget) -> usize {
        self.limits[budget as usize]
    }

    /// The `shared` folder, relative to the root.
    pub fn shared_folder(&self) -> Option<&str> {
        self.shared.as_ref().map(|shared| shared.text.as_str())
    }

    pub(crate) fn level(&self, rule: Rule) -> Option<Level> {
        let level = self.levels.get(&rule).copied().unwrap_or(Some(rule.default_level()));
        level.filter(|_| !self.muted.contains(&rule))
    }

    pub(crate) fn denies(&self, rule: Rule) -> bool {
        self.level(rule) == Some(Level::Error)
    }

    /// Whether `finding` keeps the tree from compiling.
    pub(crate) fn refuses(&self, finding: &Finding) -> bool {
        self.denies(finding.rule)
    }

    pub(crate) fn menu(&self) -> Menu<'_> {
        Menu {
            name: &self.name,
            intro: &self.intro.text,
            uri_prefix: &self.uri_prefix,
            tool_prefix: &self.tool_prefix,
            searched: self.searched,
        }
    }
}

fn read(file: &Path) -> Result<String, (String, &'static str)> {
    let unreadable = |error: std::io::Error| {
        (format!("cannot be read: {}", error.kind()), "correct the path or its permissions")
    };
    let metadata = fs::metadata(file).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(("are not a regular file of at most 4 MiB".into(), "name a TOML file"));
    }
    let (bytes, _) = crate::read::whole(file, MAX_BYTES).map_err(unreadable)?;
    String::from_utf8(bytes).map_err(|_| ("are not UTF-8".into(), "save the file as UTF-8"))
}
