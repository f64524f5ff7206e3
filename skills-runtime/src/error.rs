//! What `read_skill` says on a miss.

use core::fmt;

use skills_core::Printable;
#[cfg(feature = "search")]
use skills_core::near;
use skills_core::wording::SEARCH_TOOL;

use crate::request::{Form, Request, Shown};
use crate::{CatalogRef, FileRef, SkillRef};

/// Enough for any likely request, and small enough that no caller's `Result` grows large.
const ECHO_BYTES: usize = 100;
pub(crate) const MAX_LISTED: usize = 100;

/// What a request failed to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// No skill has that name.
    UnknownSkill,
    /// The skill exists, but has no such file.
    UnknownDocument,
}

/// A miss. It displays as the text of `read_skill`, which lists up to 100 of what there is.
pub type ReadError = ReadErrorRef<'static>;

/// A [`ReadError`] whose tables last for `'a`.
#[derive(Clone)]
pub struct ReadErrorRef<'a> {
    catalog: CatalogRef<'a>,
    /// The skill's position, if the request named one.
    skill: Option<u32>,
    pub(crate) form: Form,
    echo: [u8; ECHO_BYTES],
    echo_len: u8,
    echo_is_cut: bool,
}

impl<'a> ReadErrorRef<'a> {
    pub(crate) fn new(catalog: CatalogRef<'a>, request: &Request, text: &str) -> Self {
        let skill = request
            .skill
            .and_then(|_| catalog.0.position(request.name).ok())
            .map(|index| index as u32);
        let kept = text.len().min(ECHO_BYTES);
        let mut echo = [0; ECHO_BYTES];
        echo[..kept].copy_from_slice(&text.as_bytes()[..kept]);
        Self {
            catalog,
            skill,
            form: request.form,
            echo,
            echo_len: kept as u8,
            echo_is_cut: kept < text.len(),
        }
    }

    /// What the request failed to name.
    pub const fn kind(&self) -> ReadErrorKind {
        if self.skill.is_some() {
            ReadErrorKind::UnknownDocument
        } else {
            ReadErrorKind::UnknownSkill
        }
    }

    pub(crate) fn skill(&self) -> Option<SkillRef<'a>> {
        self.skill.map(|index| self.catalog.0.at(index as usize))
    }

    pub(crate) fn echo(&self) -> &str {
        self.echo[..self.echo_len.into()].utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }

    fn is_ambiguous(&self, shown: Shown) -> bool {
        self.catalog.having(self.echo()).any(|file| shown(file.skill()))
    }

    /// Writes what comes before the list.
    pub(crate) fn write_opening(&self, f: &mut dyn fmt::Write, shown: Shown) -> fmt::Result {
        let (echo, dots) = (Printable(self.echo()), if self.echo_is_cut { "..." } else { "" });
        let menu = self.catalog.menu();
        if let Some(skill) = self.skill() {
            return write!(
                f,
                "Unknown document \"{echo}{dots}\". The documents of {} are:",
                skill.name()
            );
        }
        if self.is_ambiguous(shown) {
            return write!(
                f,
                "Several skills have \"{echo}\". Pass the path of the one that you read:"
            );
        }
        write!(f, "Unknown skill \"{echo}{dots}\".")?;
        if menu.searched {
            write!(f, " {}{SEARCH_TOOL} finds a skill by its task.", menu.tool_prefix)?;
        }
        f.write_str(" The skills are:")
    }

    /// What there is instead, each as a line in the caller's form.
    pub(crate) fn lines(&self, shown: Shown) -> impl Iterator<Item = Line<'a>> {
        let lists_skills = self.skill.is_none() && !self.is_ambiguous(shown);
        let skills = self.catalog.skills().filter(move |skill| lists_skills && skill.is_routed());
        let files = skills
            .map(|skill| skill.entry())
            .chain(self.skill().into_iter().flat_map(|skill| skill.files()))
            .chain(self.catalog.having(self.echo()))
            .filter(move |file| shown(file.skill()));
        #[cfg(feature = "search")]
        let files = self.nearest_first(files);
        let form = match self.form {
            Form::Uri => Form::Uri,
            _ if lists_skills => Form::Name,
            _ => Form::Path,
        };
        files.map(move |file| Line(file, form))
    }

    /// The whole text, with no pages.
    pub(crate) fn write(&self, f: &mut dyn fmt::Write, shown: Shown) -> fmt::Result {
        self.write_opening(f, shown)?;
        let mut lines = self.lines(shown);
        lines.by_ref().take(MAX_LISTED).try_for_each(|line| write!(f, "{line}"))?;
        match lines.count() {
            0 => Ok(()),
            more => write!(f, "\n...and {more} more."),
        }
    }

    #[cfg(feature = "search")]
    fn nearest_first(
        &self,
        files: impl Iterator<Item = FileRef<'a>>,
    ) -> std::vec::IntoIter<FileRef<'a>> {
        let request = Request::parse(&self.catalog, Request::tidy(self.echo()));
        let wanted = if self.skill.is_some() { request.path } else { request.name }.to_lowercase();
        let mut files: Vec<_> = files.collect();
        files.sort_by_cached_key(|file| {
            let whole =
                if self.skill.is_some() { file.path() } else { file.skill().name() }.to_lowercase();
            let short = whole.trim_start_matches("references/").trim_end_matches(".md");
            let distance = near::distance(&wanted, &whole).min(near::distance(&wanted, short));
            // A slip of a letter or two is likelier than half a name.
            (distance > 2, !whole.contains(&wanted), distance)
        });
        files.into_iter()
    }
}

/// One entry of a miss's list.
pub(crate) struct Line<'a>(FileRef<'a>, Form);

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Form::Name => write!(f, "\n- {}", self.0.skill().name()),
            Form::Path => write!(f, "\n- {}", self.0),
            Form::Uri => write!(f, "\n- {}", self.0.uri()),
        }
    }
}

impl fmt::Display for ReadErrorRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &|_| true)
    }
}

impl fmt::Debug for ReadErrorRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadError")
            .field("kind", &self.kind())
            .field("request", &self.echo())
            .finish()
    }
}

impl core::error::Error for ReadErrorRef<'_> {}
