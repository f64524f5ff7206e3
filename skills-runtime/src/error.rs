//! What `read_skill` says on a miss.

use core::fmt;

use skills_core::Printable;
use skills_core::wording::{SEARCH_TOOL, Wording};
#[cfg(feature = "search")]
use skills_core::{description::Routing, near};

use crate::folder::Folder;
use crate::request::{Form, Request, Shown};
use crate::{CatalogRef, FileRef, SkillRef};

/// Enough for any likely request, and small enough that no caller's `Result` grows large.
const ECHO_BYTES: usize = 100;
/// `Option`s would take the error to the size at which clippy warns each caller.
const ABSENT: u32 = u32::MAX;
const _: () = assert!(size_of::<ReadError>() < 128);
pub(crate) const MAX_LISTED: usize = 100;

/// What a request failed to name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// No skill has that name.
    UnknownSkill,
    /// The skill exists, but has no such file.
    UnknownDocument,
    /// The request names a folder, in a tree that sets `budgets.footer`. The error displays as the list
    /// of its files, which `read_skill` gives as an answer.
    Folder,
}

/// A miss. It displays as the text of `read_skill`, which lists up to 100 of what there is.
pub type ReadError = ReadErrorRef<'static>;

/// A [`ReadError`] whose tables last for `'a`.
#[derive(Clone)]
pub struct ReadErrorRef<'a> {
    catalog: CatalogRef<'a>,
    /// The skill's position. This and the folder's file are [`ABSENT`] if the request named none.
    skill: u32,
    folder_file: u32,
    folder_length: u16,
    pub(crate) form: Form,
    echo: [u8; ECHO_BYTES],
    /// The request's length, or one more than fits if it was cut.
    echo_len: u8,
}

impl<'a> ReadErrorRef<'a> {
    pub(crate) fn new(
        catalog: CatalogRef<'a>,
        request: &Request,
        text: &str,
        folder: Option<Folder>,
    ) -> Self {
        let skill = request
            .skill
            .and_then(|skill| catalog.0.position(skill.name()).ok())
            .map_or(ABSENT, |index| index as u32);
        let (folder_file, folder_length) = folder.map_or((ABSENT, 0), Folder::pack);
        let kept = text.len().min(ECHO_BYTES);
        let mut echo = [0; ECHO_BYTES];
        echo[..kept].copy_from_slice(&text.as_bytes()[..kept]);
        Self {
            catalog,
            skill,
            folder_file,
            folder_length,
            form: request.form,
            echo,
            echo_len: text.len().min(ECHO_BYTES + 1) as u8,
        }
    }

    const fn skill_position(&self) -> Option<u32> {
        if self.skill == ABSENT { None } else { Some(self.skill) }
    }

    const fn packed_folder(&self) -> Option<(u32, u16)> {
        if self.folder_file == ABSENT { None } else { Some((self.folder_file, self.folder_length)) }
    }

    /// What the request failed to name.
    pub const fn kind(&self) -> ReadErrorKind {
        match (self.packed_folder(), self.skill_position()) {
            (Some(_), _) => ReadErrorKind::Folder,
            (_, Some(_)) => ReadErrorKind::UnknownDocument,
            _ => ReadErrorKind::UnknownSkill,
        }
    }

    pub(crate) fn skill(&self) -> Option<SkillRef<'a>> {
        self.skill_position().map(|index| self.catalog.0.at(index as usize))
    }

    pub(crate) fn folder(&self) -> Option<Folder<'a>> {
        Some(Folder::unpack(self.skill()?, self.packed_folder()?))
    }

    pub(crate) fn echo(&self) -> &str {
        self.echo[..ECHO_BYTES.min(self.echo_len.into())]
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid())
    }

    fn is_ambiguous(&self, shown: Shown) -> bool {
        self.choices().any(|file| shown(file.skill()))
    }

    /// The files that the request could mean: those of namesakes, or those of any skill at its path.
    fn choices(&self) -> impl Iterator<Item = FileRef<'a>> {
        let request = Request::parse(&self.catalog, Request::normalize(self.echo()));
        let namesakes =
            self.catalog.namesakes(request.name).filter(|_| self.skill_position().is_none());
        let files = namesakes.map(move |skill| skill.file(request.path).unwrap_or(skill.entry()));
        files.chain(self.catalog.having(self.echo()))
    }

    /// Writes what comes before the list.
    pub(crate) fn write_opening(
        &self,
        f: &mut dyn fmt::Write,
        wording: &Wording,
        shown: Shown,
    ) -> fmt::Result {
        let echo = Printable(self.echo());
        let dots = if usize::from(self.echo_len) > ECHO_BYTES { "..." } else { "" };
        if let Some(skill) = self.skill() {
            return write!(
                f,
                "Unknown document \"{echo}{dots}\". The documents of {} are:",
                skill.name()
            );
        }
        let name = Request::parse(&self.catalog, Request::normalize(self.echo())).name;
        if self.catalog.namesakes(name).any(shown) {
            return write!(
                f,
                "Several groups have a skill \"{name}\". Pass the one that you mean:"
            );
        }
        if self.is_ambiguous(shown) {
            return write!(
                f,
                "Several skills have \"{echo}\". Pass the path of the one that you read:"
            );
        }
        write!(f, "Unknown skill \"{echo}{dots}\".")?;
        if wording.is_searched() {
            write!(f, " {}{SEARCH_TOOL} finds a skill by its task.", wording.tool_prefix)?;
        }
        f.write_str(" The skills are:")
    }

    /// What there is instead, each as a line in the caller's form.
    pub(crate) fn lines(&self, shown: Shown) -> impl Iterator<Item = Line<'a>> {
        let lists_skills = self.skill_position().is_none() && !self.is_ambiguous(shown);
        let skills = self.catalog.skills().filter(move |skill| lists_skills && skill.is_routed());
        let files = skills
            .map(|skill| skill.entry())
            .chain(self.skill().into_iter().flat_map(|skill| skill.files()))
            .chain(self.choices())
            .filter(move |file| shown(file.skill()));
        #[cfg(feature = "search")]
        let files = self.nearest_first(files);
        let form = match self.form {
            Form::Uri => Form::Uri,
            _ if lists_skills
                || (self.skill_position().is_none()
                    && self.form == Form::Name
                    && self.catalog.namesakes(Request::normalize(self.echo())).any(shown)) =>
            {
                Form::Name
            }
            _ => Form::Path,
        };
        files.map(move |file| Line(file, form))
    }

    /// The whole text, with no pages.
    pub(crate) fn write(
        &self,
        f: &mut dyn fmt::Write,
        wording: &Wording,
        shown: Shown,
    ) -> fmt::Result {
        if let Some(folder) = self.folder() {
            folder.write_opening(f)?;
            return folder.files().try_for_each(|file| write!(f, "\n- {file}"));
        }
        self.write_opening(f, wording, shown)?;
        let mut lines = self.lines(shown);
        for line in lines.by_ref().take(MAX_LISTED) {
            write!(f, "{line}")?;
        }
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
        let request = Request::parse(&self.catalog, Request::normalize(self.echo()));
        let wanted = if self.skill_position().is_some() { request.path } else { request.name }
            .to_lowercase();
        // Only `"auto"` shows families, and a model may ask for one as it is shown: `gke-*`.
        let family =
            wanted.split_once('*').filter(|_| self.catalog.lead().routing() == Routing::Auto);
        let mut files: Vec<_> = files.collect();
        if let Some((start, _)) = family {
            files.sort_by_key(|file| !file.skill().name().starts_with(start));
            return files.into_iter();
        }
        files.sort_by_cached_key(|file| {
            let whole =
                if self.skill_position().is_some() { file.path() } else { file.skill().name() }
                    .to_lowercase();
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
        self.write(f, &self.catalog.wording(), &|_| true)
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
