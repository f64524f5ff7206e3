//! Findings, and the places that they point at.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use skills_core::{Printable, floor_boundary};

use crate::fix::Fix;
use crate::rule::{Level, Rule};

/// One fault in a tree. It displays as rustc's diagnostics do, with an excerpt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(crate) rule: Rule,
    pub(crate) level: Level,
    pub(crate) place: Place,
    pub(crate) message: String,
    pub(crate) help: String,
    pub(crate) details: Box<Details>,
    /// The way from the working folder to the tree.
    pub(crate) root: Option<Arc<str>>,
    /// No table can be made with this fault, whatever the settings say.
    pub(crate) is_fatal: bool,
    /// It is a warning even where its rule is denied.
    pub(crate) is_never_an_error: bool,
}

/// The parts of a finding that are data. They are boxed, since a finding is often a `Result`'s error.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Details {
    pub subjects: Vec<String>,
    /// Its path in each identical copy of its skill.
    pub in_copies: Vec<String>,
    pub size: Option<usize>,
    pub related: Vec<String>,
    pub fix: Option<Fix>,
    /// Its path is only an example, so it is never reported.
    pub is_example: bool,
}

fn owned(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    texts.into_iter().map(|text| text.as_ref().to_owned()).collect()
}

impl Finding {
    pub(crate) fn new(
        rule: Rule,
        place: Place,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Self {
        let printable = |text: &str| Printable(text).to_string();
        Self {
            rule,
            level: rule.default_level(),
            place,
            message: printable(message.as_ref()),
            help: printable(help.as_ref()),
            details: Box::default(),
            root: None,
            is_fatal: !rule.can_be_lowered(),
            is_never_an_error: false,
        }
    }

    pub(crate) fn with_fix(mut self, fix: Option<Fix>) -> Self {
        self.details.fix = fix;
        self
    }

    /// Baselines know a finding by its subjects, so those of a released finding must not change.
    pub(crate) fn about(mut self, subjects: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.details.subjects = owned(subjects);
        self
    }

    pub(crate) fn sized(mut self, size: usize) -> Self {
        self.details.size = Some(size);
        self
    }

    pub(crate) fn related_to(mut self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.details.related = owned(paths);
        self
    }

    pub(crate) fn example_if(mut self, is_example: bool) -> Self {
        self.details.is_example = is_example;
        self
    }

    /// Its path, and that in each identical copy of its skill.
    #[doc(hidden)]
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        [self.path()].into_iter().chain(self.details.in_copies.iter().map(String::as_str))
    }

    /// The way from the working folder to the tree at `root`.
    pub(crate) fn way_to(root: &std::path::Path) -> Arc<str> {
        let here = std::env::current_dir().unwrap_or_default();
        let way = root.strip_prefix(&here).unwrap_or(root).to_string_lossy();
        way.replace(std::path::MAIN_SEPARATOR, "/").into()
    }

    pub(crate) fn unreadable(path: &str, error: &std::io::Error) -> Self {
        if error.kind() == std::io::ErrorKind::ResourceBusy {
            let message = "this file kept changing while it was read";
            let help = "try again once it is saved";
            return Self::new(Rule::UnreadableFile, Place::path(path), message, help);
        }
        let help = "correct its permissions, or name it in `exclude`";
        Self::new(
            Rule::UnreadableFile,
            Place::path(path),
            format!("this cannot be read: {}", error.kind()),
            help,
        )
    }

    /// The rule that fired.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Its level under the tree's settings.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The path, relative to the tree and with `/` between its parts. The tree itself is `.`.
    pub fn path(&self) -> &str {
        &self.place.path
    }

    /// The path from the working folder, or an absolute one if the tree was named by one elsewhere.
    pub fn file(&self) -> String {
        crate::paths::normalize(&crate::paths::join(
            self.root.as_deref().unwrap_or_default(),
            self.path(),
        ))
    }

    /// Whether a setting or the baseline could let the tree compile in spite of it.
    pub fn can_be_lowered(&self) -> bool {
        !self.is_fatal
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.spot.as_ref().map(|spot| spot.line)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.spot.as_ref().map(|spot| spot.column)
    }

    /// The bytes of the file that it points at.
    pub fn range(&self) -> Option<Range<usize>> {
        self.place.spot.as_ref().map(|spot| spot.range.clone())
    }

    /// What `check --fix` does about it, if there is one right answer.
    pub fn fix(&self) -> Option<&Fix> {
        self.details.fix.as_ref().filter(|fix| fix.is_safe)
    }

    /// What `check --fix --unsafe-fixes` does about it, if the fix is a guess or changes what hosts do.
    pub fn unsafe_fix(&self) -> Option<&Fix> {
        self.details.fix.as_ref().filter(|fix| !fix.is_safe)
    }

    /// The cause, on one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What it is about, such as a key, a skill or a cited path. It does not depend on the wording.
    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        self.details.subjects.iter().map(String::as_str)
    }

    /// How large the fault is, if it can grow: a length, or a number of files or of repeats.
    pub fn size(&self) -> Option<usize> {
        self.details.size
    }

    /// The paths of other files that take part in it, as [`path`](Self::path) gives its own.
    pub fn related(&self) -> impl Iterator<Item = &str> {
        self.details.related.iter().map(String::as_str)
    }

    /// How to fix it, on one line.
    pub fn help(&self) -> &str {
        &self.help
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub path: String,
    pub spot: Option<Box<Location>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub range: Range<usize>,
    pub line: usize,
    pub column: usize,
    /// The line, or a window on a long one.
    pub excerpt: String,
    pub underline: Range<usize>,
}

impl Place {
    /// A whole file or folder.
    pub fn path(path: &str) -> Self {
        Self { path: if path.is_empty() { "." } else { path }.to_owned(), spot: None }
    }
}

/// A text that findings can point into.
pub(crate) struct Document<'a> {
    pub path: &'a str,
    pub text: &'a str,
    line_starts: OnceCell<Vec<usize>>,
    /// The text that spans past the end of this one point into.
    next: Option<Box<Self>>,
}

/// How many bytes an excerpt shows on either side of the fault's start.
const WINDOW: usize = 80;

impl<'a> Document<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text, line_starts: OnceCell::new(), next: None }
    }

    /// With a second text, whose spans start one byte after the end of this one.
    pub fn followed_by(self, next: Self) -> Self {
        Self { next: Some(Box::new(next)), ..self }
    }

    /// The place of a byte range, clamped into the text and to its first line.
    pub fn at(&self, span: &Range<usize>) -> Place {
        if let Some(next) = self.next.as_ref().filter(|_| span.start > self.text.len()) {
            let origin = self.text.len() + 1;
            return next.at(&(span.start - origin..span.end.saturating_sub(origin)));
        }
        let starts = self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(breaks.filter(|&at| at < self.text.len())).collect()
        });
        let line = starts.partition_point(|&at| at <= span.start);
        let whole =
            &self.text[starts[line - 1]..starts.get(line).copied().unwrap_or(self.text.len())];
        // Editors show no byte order mark, so it takes no column.
        let shown = whole.strip_prefix('\u{feff}').unwrap_or(whole);
        let origin = starts[line - 1] + whole.len() - shown.len();
        let shown = shown.trim_end_matches(['\n', '\r']);

        let boundary = |at: usize| floor_boundary(shown.as_bytes(), at.min(shown.len()));
        let start = boundary(span.start.saturating_sub(origin));
        let from = boundary(start.saturating_sub(WINDOW));
        let to = boundary(start + WINDOW);
        let end = boundary(span.end.saturating_sub(origin)).clamp(start, to);
        let dots = |cut: bool| if cut { "..." } else { "" };
        let before = dots(from > 0);
        let after = dots(to < shown.len());
        let spot = Location {
            range: span.start.min(self.text.len())..span.end.min(self.text.len()),
            line,
            column: shown[..start].chars().count() + 1,
            excerpt: format!("{before}{}{after}", &shown[from..to]),
            underline: start - from + before.len()..end - from + before.len(),
        };
        Place { path: self.path.to_owned(), spot: Some(Box::new(spot)) }
    }
}
