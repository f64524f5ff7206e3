//! What `read_skill` says on a hit.

use core::fmt;

use skills_core::FileKind;
use skills_core::tables::SkillCell;
use skills_core::wording::{BREAK, Header, SCRIPT_HINT, Wording};

use crate::FileRef;
use crate::request::Form;

/// A hit. It displays as the text of `read_skill`: a header, the file byte for byte, and after a
/// SKILL.md the list of the skill's other files.
pub type Answer = AnswerRef<'static>;

/// An [`Answer`] whose tables last for `'a`.
#[derive(Clone, Copy, Debug)]
pub struct AnswerRef<'a> {
    pub(crate) file: FileRef<'a>,
    pub(crate) wording: Wording<'a>,
    #[cfg_attr(not(feature = "mcp"), expect(dead_code, reason = "only the server logs it"))]
    pub(crate) form: Form,
    pub(crate) is_on_disk: bool,
}

impl<'a> AnswerRef<'a> {
    /// The file that the request resolved to.
    pub const fn file(&self) -> FileRef<'a> {
        self.file
    }

    pub(crate) fn write_header(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        let file = self.file;
        let skill = file.skill().name();
        let path = file.path();
        self.wording.header(f, Header { skill, path, bytes: file.bytes().len(), uri: file.uri() })
    }

    pub(crate) fn open_footer(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        if self.others().len() > 0 {
            self.wording.open_footer(f)?;
        }
        self.hint_at_scripts(f)
    }

    pub(crate) fn hint_at_scripts(&self, f: &mut dyn fmt::Write) -> fmt::Result {
        if !self.is_on_disk && self.others().any(|file| file.kind() == FileKind::Script) {
            f.write_str(SCRIPT_HINT)?;
        }
        Ok(())
    }

    /// The lines of the footer.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Listed<'a>> + use<'a> {
        let skill = self.file.skill;
        let folded = if self.file.is_entry() { skill.text(SkillCell::Footer) } else { "" };
        let files = self.others().take_while(move |_| folded.is_empty()).map(|file| file.path());
        folded.split_terminator('\n').chain(files).map(move |path| Listed(skill.name(), path))
    }

    /// After a SKILL.md, the skill's other files.
    fn others(&self) -> impl ExactSizeIterator<Item = FileRef<'a>> + use<'a> {
        self.file.skill.files().skip(if self.file.is_entry() { 1 } else { usize::MAX })
    }
}

impl fmt::Display for AnswerRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file;
        self.write_header(f)?;
        f.write_str(BREAK)?;
        let Some(text) = file.text() else {
            let media_type = file.media_type();
            let uri = file.uri();
            return write!(
                f,
                "This is a binary file ({media_type}). Read the resource {uri} for its bytes."
            );
        };
        f.write_str(text)?;
        self.open_footer(f)?;
        self.listed().try_for_each(|line| write!(f, "{line}"))
    }
}

/// A line of the footer: a skill's name, and a path in it.
pub(crate) struct Listed<'a>(&'a str, &'a str);

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n- {}/{}", self.0, self.1)
    }
}
