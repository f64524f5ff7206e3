//! skills.toml.

pub(crate) mod baseline;
mod levels;
mod load;
mod pack;
mod parse;
mod values;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::Budget;
use skills_core::description::Routing;
use skills_core::hosts::Host;
use skills_core::wording::Wording;

use self::baseline::Baseline;
use self::levels::Levels;
pub(crate) use self::load::{Given, Loaded};
pub use self::pack::{Home, Packed};
pub use self::parse::KEYS;
use crate::filter::Selection;
use crate::finding::Document;
use crate::globs::Glob;
use crate::text::Located;
use crate::{Finding, Level, Rule};

/// The name of the settings file at a tree's root.
pub(crate) const TREE_SETTINGS: &str = "skills.toml";

/// The path of a finding about a macro's arguments. Its line says which of them.
pub const ARGUMENTS: &str = "<arguments>";

/// What a macro adds to a tree's own settings.
#[derive(Clone, Debug, Default)]
pub struct Embedding {
    /// Its arguments as TOML, one on each line.
    pub arguments: String,
    /// The version of the calling crate.
    pub crate_version: Option<String>,
    /// The name of the one file at the root that is a skill's SKILL.md, for `include_skill!`.
    pub entry: Option<String>,
}

/// Which skills are MCP prompts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prompts {
    None,
    /// Those that the model may not pick.
    Manual,
    All,
}

/// A tree's settings. Nothing changes them once they are loaded.
#[derive(Debug)]
pub struct Settings {
    /// What every name starts with.
    pub prefix: Option<String>,
    /// The frontmatter paths that every skill must have.
    pub require: Vec<String>,
    /// Whether commands in the tree's project use it without `--dir`.
    pub default_tree: bool,
    /// The `version` setting.
    pub(crate) version: Option<String>,
    /// The frontmatter path that the version is written to.
    pub(crate) stamp: Option<Located>,
    pub(crate) embedding: Embedding,
    /// What ships beside the `entry` of the embedding.
    pub(crate) beside_entry: Vec<Located>,
    pub(crate) fields: Vec<String>,
    /// Each with the span that names it.
    pub(crate) hosts: Vec<(&'static Host, Range<usize>)>,
    pub(crate) baseline: Baseline,
    /// The baseline's file, if there is one.
    pub(crate) baseline_file: Option<PathBuf>,
    pub(crate) name: String,
    pub(crate) uri_prefix: String,
    pub(crate) intro: Located,
    pub(crate) instructions: Located,
    /// With its `_`, or empty.
    pub(crate) tool_prefix: String,
    pub(crate) page_bytes: Option<(usize, Range<usize>)>,
    pub(crate) always_load: bool,
    pub(crate) prompts: Prompts,
    pub(crate) routing: Routing,
    /// `budgets.footer`.
    pub(crate) footer: Option<usize>,
    pub(crate) summary_fallback: bool,
    pub(crate) selection: Selection,
    /// Where `gitignore = true` stands.
    pub(crate) gitignore: Option<Range<usize>>,
    pub(crate) pack: Option<Arc<Packed>>,
    pub(crate) marketplace: Option<Located>,
    /// `[groups]`, in the order in which they are written.
    pub(crate) groups: Vec<(Located, Vec<Glob>)>,
    pub(crate) shared: Option<Located>,
    pub(crate) link_roots: Vec<Located>,
    pub(crate) require_files: Vec<Glob>,
    /// Each text of `[forbid]`, and the reason.
    pub(crate) forbid: Vec<(String, String)>,
    /// `budgets.lines`.
    pub(crate) lines: Option<usize>,
    pub(crate) ttl_ms: u64,
    pub(crate) public_cache: bool,
    /// Each with the span of its key.
    pub(crate) summaries: HashMap<String, Located>,
    /// The file that these came from.
    pub(crate) file: Option<PathBuf>,
    limits: [usize; Budget::ALL.len()],
    pub(crate) levels: Levels,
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
            routing: Routing::List,
            footer: None,
            summary_fallback: false,
            selection: Selection::default(),
            gitignore: None,
            pack: None,
            marketplace: None,
            groups: Vec::new(),
            shared: None,
            link_roots: Vec::new(),
            require_files: Vec::new(),
            forbid: Vec::new(),
            lines: None,
            ttl_ms: 86_400_000,
            public_cache: true,
            summaries: HashMap::new(),
            file: None,
            limits: Budget::ALL.map(Budget::default_limit),
            levels: Levels::default(),
            default_tree: false,
            version: None,
            stamp: None,
            embedding: Embedding::default(),
            beside_entry: Vec::new(),
            fields: Vec::new(),
            hosts: Vec::new(),
            baseline: Baseline::default(),
            baseline_file: None,
            shown_path: TREE_SETTINGS.into(),
            text: String::new(),
        }
    }
}

impl Settings {
    /// The files that are read, but never shipped.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(&self.baseline_file)
    }

    pub(crate) fn document(&self) -> Document<'_> {
        Document::new(&self.shown_path, &self.text)
            .followed_by(Document::new(ARGUMENTS, &self.embedding.arguments))
    }

    /// Where the file that `marketplace` names lies, for the tree at `root`.
    pub(crate) fn marketplace_file(&self, root: &Path) -> Option<PathBuf> {
        let folder = self.file.as_deref().and_then(Path::parent).unwrap_or(root);
        Some(folder.join(&self.marketplace.as_ref()?.text))
    }

    /// Whether a Rust author reads the findings, who can pass arguments and may have no command line.
    pub(crate) fn is_for_macro(&self) -> bool {
        self.embedding.crate_version.is_some()
    }

    /// The path that `stamp` names, and the version to write there.
    pub(crate) fn stamping(&self) -> Option<(&str, &str)> {
        let version = self.version.as_ref().or(self.embedding.crate_version.as_ref())?;
        Some((&self.stamp.as_ref()?.text, version))
    }

    /// The limit of a budget.
    pub fn limit(&self, budget: Budget) -> usize {
        self.limits[budget as usize]
    }

    /// The `shared` folder, relative to the root.
    pub fn shared_folder(&self) -> Option<&str> {
        self.shared.as_ref().map(|shared| shared.text.as_str())
    }

    /// Whether `rule` is an error where no override applies.
    pub(crate) fn denies(&self, rule: Rule) -> bool {
        self.levels.at(rule, None) == Some(Level::Error)
    }

    /// Whether `finding` keeps the tree from compiling.
    pub(crate) fn refuses(&self, finding: &Finding) -> bool {
        self.levels.of(finding) == Some(Level::Error) && !self.baseline.holds(finding)
    }

    /// Its step is for the description to work out.
    pub(crate) fn wording(&self) -> Wording<'_> {
        Wording {
            name: &self.name,
            intro: &self.intro.text,
            uri_prefix: &self.uri_prefix,
            tool_prefix: &self.tool_prefix,
            ..Wording::default()
        }
    }
}
