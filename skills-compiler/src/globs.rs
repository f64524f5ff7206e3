//! The globs of skills.toml, and sets of them that stay fast with thousands of entries.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glob::{MatchOptions, Pattern};
use skills_core::sort;

use crate::paths;

const BY_COMPONENT: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// One entry of `exclude`, `include` or an override's `paths`.
#[derive(Clone, Debug)]
pub(crate) struct Glob {
    pub text: String,
    /// Where the settings have it.
    pub span: Range<usize>,
    /// `a/**` also names `a` itself. A plain path needs none.
    patterns: Vec<Pattern>,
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
        Self::exactly(if at_any_depth { format!("**/{trimmed}") } else { trimmed.to_owned() }, span)
    }

    /// The glob for just this path, whatever characters it holds.
    pub fn literal(path: &str) -> Self {
        Self { text: path.into(), span: 0..0, patterns: Vec::new() }
    }

    fn exactly(text: String, span: Range<usize>) -> Result<Self, String> {
        let mut patterns = Vec::new();
        if text.contains(['*', '?', '[']) {
            let parse = |text| Pattern::new(text).map_err(|error| error.msg);
            patterns.push(parse(&text)?);
            if let Some(folder) = text.strip_suffix("/**") {
                patterns.push(parse(folder)?);
            }
        }
        Ok(Self { text, span, patterns })
    }

    pub fn matches(&self, path: &str) -> bool {
        match self.patterns.as_slice() {
            [] => self.text == path,
            patterns => patterns.iter().any(|pattern| pattern.matches_with(path, BY_COMPONENT)),
        }
    }

    /// The folders that it spells out on the way to a match.
    fn folders(&self) -> impl Iterator<Item = &str> {
        paths::prefixes(&self.text)
            .filter(|prefix| !prefix.ends_with('*') && prefix.len() < self.text.len())
    }

    /// What every matching path starts with, and what it or one of its folders ends with.
    fn literal_ends(&self) -> [&str; 2] {
        let text = self.text.strip_suffix("/**").unwrap_or(&self.text);
        let start = text.split(['*', '?', '[']).next().unwrap_or_default();
        let end = text.rsplit(['*', '?', ']']).next().unwrap_or_default();
        [start.trim_end_matches('/'), end.trim_start_matches('/')]
    }
}

/// Globs by one of their literal ends.
#[derive(Debug, Default)]
struct Index {
    globs: HashMap<String, Vec<usize>>,
    lengths: Vec<usize>,
}

impl Index {
    fn with_key(&self, key: Option<&str>) -> &[usize] {
        key.and_then(|key| self.globs.get(key)).map_or(&[], Vec::as_slice)
    }
}

/// A path is tried only against the globs that share a literal start or end with it.
#[derive(Debug, Default)]
pub(crate) struct GlobSet {
    globs: Vec<Glob>,
    by_start: Index,
    by_end: Index,
}

impl GlobSet {
    pub fn new(globs: Vec<Glob>) -> Self {
        let mut sharing = [HashMap::<&str, usize>::new(), HashMap::new()];
        for glob in &globs {
            let [start, end] = glob.literal_ends();
            *sharing[0].entry(start).or_default() += 1;
            *sharing[1].entry(end).or_default() += 1;
        }
        let mut by_start = Index::default();
        let mut by_end = Index::default();
        for (number, [start, end]) in globs.iter().map(Glob::literal_ends).enumerate() {
            let is_start_rarer = sharing[0][start] <= sharing[1][end];
            let (index, key) =
                if is_start_rarer { (&mut by_start, start) } else { (&mut by_end, end) };
            index.globs.entry(key.into()).or_default().push(number);
            if let Err(place) = index.lengths.binary_search(&key.len()) {
                index.lengths.insert(place, key.len());
            }
        }
        Self { globs, by_start, by_end }
    }

    pub fn globs(&self) -> &[Glob] {
        &self.globs
    }

    /// The folders on the way to its matches.
    pub fn folders(&self) -> Self {
        let mut seen = HashSet::new();
        let mut folders = Vec::new();
        for glob in &self.globs {
            for folder in glob.folders().filter(|folder| seen.insert(*folder)) {
                if glob.patterns.is_empty() {
                    folders.push(Glob::literal(folder));
                } else {
                    folders.extend(Glob::exactly(folder.into(), 0..0).ok());
                }
            }
        }
        Self::new(folders)
    }

    /// The positions of the globs that may match `path`, in runs.
    fn candidates(&self, path: &str) -> Vec<&[usize]> {
        let mut runs = Vec::new();
        for &length in &self.by_start.lengths {
            runs.push(self.by_start.with_key(path.get(..length)));
        }
        for &length in &self.by_end.lengths {
            for folder in paths::prefixes(path) {
                let end = folder.len().checked_sub(length).and_then(|at| folder.get(at..));
                runs.push(self.by_end.with_key(end));
            }
        }
        runs
    }

    /// The position of each glob that matches `path`, some more than once.
    fn matching(&self, path: &str) -> Vec<usize> {
        let mut numbers = self.candidates(path).concat();
        numbers.retain(|number| self.globs[*number].matches(path));
        numbers
    }

    /// Whether a glob that `applies` matches `path`.
    pub fn matches_if(&self, path: &str, applies: &dyn Fn(&Glob) -> bool) -> bool {
        for run in self.candidates(path) {
            for &number in run {
                let glob = &self.globs[number];
                if glob.matches(path) && applies(glob) {
                    return true;
                }
            }
        }
        false
    }

    pub fn matches(&self, path: &str) -> bool {
        self.matches_if(path, &|_| true)
    }

    /// Whether a glob matches `path` or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        paths::prefixes(path).any(|prefix| self.matches(prefix))
    }

    /// The position of each glob that matches `path` or a folder above it, in order.
    pub fn covering(&self, path: &str) -> Vec<usize> {
        let mut numbers = Vec::new();
        for prefix in paths::prefixes(path) {
            numbers.append(&mut self.matching(prefix));
        }
        sort::distinct(numbers)
    }

    /// For each glob, the first of `paths` that it matches.
    pub fn first_matches<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Vec<Option<&'p str>> {
        let mut first = vec![None; self.globs.len()];
        for path in paths.take_while(|_| !self.globs.is_empty()) {
            for number in self.matching(path) {
                first[number].get_or_insert(path);
            }
        }
        first
    }
}
