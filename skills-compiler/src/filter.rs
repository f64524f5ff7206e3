//! The one rule for what is left out of every output.

use std::ops::Range;

use glob::{MatchOptions, Pattern};

use crate::paths;

const LEFT_OUT_NAMES: [&str; 3] = ["evals", "__pycache__", "node_modules"];
const BY_COMPONENT: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// One entry of `exclude` or `include`.
#[derive(Debug)]
pub(crate) struct Glob {
    pub text: String,
    /// Where the settings have it.
    pub span: Range<usize>,
    /// `a/**` also names `a` itself.
    whole: Vec<Pattern>,
    /// The folders that it spells out on the way to a match.
    folders: Vec<Pattern>,
}

impl Glob {
    pub fn new(text: &str, span: Range<usize>) -> Result<Self, String> {
        if text.contains('\\') {
            return Err("separate folders with `/`, not a backslash".into());
        }
        if text.contains('{') || text.starts_with('!') {
            return Err("braces and `!` are not supported: list each pattern, and use `include` for exceptions".into());
        }
        let trimmed = text.trim_start_matches("./").trim_matches('/');
        if trimmed.is_empty() || trimmed.split('/').any(|part| part == "..") {
            return Err("name something inside the tree".into());
        }
        let at_any_depth = trimmed.starts_with('*') && !text.contains('/');
        let text = if at_any_depth { format!("**/{trimmed}") } else { trimmed.to_owned() };
        let compile = |text: &str| Pattern::new(text).map_err(|error| error.msg.to_owned());
        let whole = [text.as_str()].into_iter().chain(text.strip_suffix("/**"));
        let folders = paths::prefixes(&text)
            .filter(|prefix| !prefix.ends_with('*') && prefix.len() < text.len());
        Ok(Self {
            whole: whole.map(compile).collect::<Result<_, _>>()?,
            folders: folders.filter_map(|prefix| compile(prefix).ok()).collect(),
            text,
            span,
        })
    }

    pub fn matches(&self, path: &str) -> bool {
        any_matches(&self.whole, path)
    }
}

fn any_matches(patterns: &[Pattern], path: &str) -> bool {
    patterns.iter().any(|pattern| pattern.matches_with(path, BY_COMPONENT))
}

/// What the filter says of a path whose folder it has already passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Ships,
    /// Left out, but `include` names something inside it.
    OnlyIncluded,
    LeftOut,
}

#[derive(Debug, Default)]
pub(crate) struct Filter {
    pub exclude: Vec<Glob>,
    pub include: Vec<Glob>,
}

impl Filter {
    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|glob| glob.matches(path))
    }

    pub fn verdict(&self, path: &str, folder: Verdict) -> Verdict {
        let name = paths::file_name(path);
        let ships = folder == Verdict::Ships
            && !name.starts_with('.')
            && !LEFT_OUT_NAMES.contains(&name)
            && !self.excludes(path);
        if ships || self.include.iter().any(|glob| glob.matches(path)) {
            Verdict::Ships
        } else if self.include.iter().any(|glob| any_matches(&glob.folders, path)) {
            Verdict::OnlyIncluded
        } else {
            Verdict::LeftOut
        }
    }

    /// Whether a walk from the root would reach and ship `path`.
    pub fn ships(&self, path: &str) -> bool {
        let step = |folder, prefix| {
            Some(self.verdict(prefix, folder)).filter(|verdict| *verdict != Verdict::LeftOut)
        };
        paths::prefixes(path).try_fold(Verdict::Ships, step) == Some(Verdict::Ships)
    }
}
