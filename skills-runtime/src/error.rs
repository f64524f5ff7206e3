//! What `read_skill` says on a miss.

use core::fmt;

use skills_core::Printable;

use crate::request::{Form, Request};
use crate::{Catalog, File, Skill, budget};

/// Enough for any likely request, and small enough that no caller's `Result` grows large.
const ECHO_BYTES: usize = 100;
const MAX_LISTED: usize = 100;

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
#[derive(Clone)]
pub struct ReadError {
    catalog: Catalog,
    /// The skill's position, if the request named one.
    skill: Option<u32>,
    pub(crate) form: Form,
    echo: [u8; ECHO_BYTES],
    echo_len: u8,
    echo_is_cut: bool,
}

impl ReadError {
    pub(crate) fn new(catalog: Catalog, request: &Request, text: &str) -> Self {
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

    pub(crate) fn skill(&self) -> Option<Skill> {
        self.skill.map(|index| self.catalog.0.at(index as usize))
    }

    fn echo(&self) -> &str {
        self.echo[..self.echo_len.into()].utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }

    /// Lists `files` in the caller's form.
    fn list(&self, f: &mut fmt::Formatter<'_>, files: impl Iterator<Item = File>) -> fmt::Result {
        #[cfg(feature = "search")]
        let files = self.nearest_first(files);
        let mut files = files;
        for file in files.by_ref().take(MAX_LISTED) {
            match (self.form, self.kind()) {
                (Form::Uri, _) => write!(f, "\n- {}", file.uri())?,
                (_, ReadErrorKind::UnknownSkill) => write!(f, "\n- {}", file.skill().name())?,
                (_, ReadErrorKind::UnknownDocument) => write!(f, "\n- {file}")?,
            }
        }
        match files.count() {
            0 => Ok(()),
            more => write!(f, "\n...and {more} more."),
        }
    }

    #[cfg(feature = "search")]
    fn nearest_first(&self, files: impl Iterator<Item = File>) -> impl Iterator<Item = File> {
        let request = Request::parse(&self.catalog, self.echo());
        let wanted = if self.skill.is_some() { request.path } else { request.name }.to_lowercase();
        let mut files: Vec<_> = files.collect();
        files.sort_by_cached_key(|file| {
            let whole =
                if self.skill.is_some() { file.path() } else { file.skill().name() }.to_lowercase();
            let short = whole.trim_start_matches("references/").trim_end_matches(".md");
            let distance =
                strsim::osa_distance(&wanted, &whole).min(strsim::osa_distance(&wanted, short));
            // A slip of a letter or two is likelier than half a name.
            (distance > 2, !whole.contains(&wanted), distance)
        });
        files.into_iter()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (echo, dots) = (Printable(self.echo()), if self.echo_is_cut { "..." } else { "" });
        if let Some(skill) = self.skill() {
            write!(f, "Unknown document \"{echo}{dots}\". The documents of {} are:", skill.name())?;
            return self.list(f, skill.files());
        }
        let hint = if budget::menu(&self.catalog).searched {
            " search_skills finds a skill by its task."
        } else {
            ""
        };
        write!(f, "Unknown skill \"{echo}{dots}\".{hint} The skills are:")?;
        self.list(f, self.catalog.skills().filter(Skill::is_routed).map(|skill| skill.entry()))
    }
}

impl fmt::Debug for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadError")
            .field("kind", &self.kind())
            .field("request", &self.echo())
            .finish()
    }
}

impl core::error::Error for ReadError {}
