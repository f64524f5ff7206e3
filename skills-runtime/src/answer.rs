//! What `read_skill` says on a hit.

use core::fmt;

use skills_core::tables::{FileCell, SkillCell};
use skills_core::wording::BREAK;

use crate::File;
use crate::request::Form;

/// A hit. It displays as the text of `read_skill`: a header, the file byte for byte, and after a
/// SKILL.md the list of the skill's other files.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub(crate) file: File,
    #[cfg_attr(not(feature = "mcp"), expect(dead_code, reason = "only the server logs it"))]
    pub(crate) form: Form,
}

impl Answer {
    /// The file that the request resolved to.
    pub const fn file(&self) -> File {
        self.file
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file;
        write!(f, "{}{BREAK}", file.cell(FileCell::Header))?;
        match file.text() {
            Some(text) if file.is_entry() => {
                write!(f, "{text}{}", file.skill.text(SkillCell::Footer))
            }
            Some(text) => f.write_str(text),
            None => write!(
                f,
                "This is a binary file ({}). Read the resource {} for its bytes.",
                file.media_type(),
                file.uri()
            ),
        }
    }
}
