//! Answers and misses as a program's own `read` command words them: it has no tools to point at.

use core::fmt;

use skills_core::routing::Step;
use skills_core::wording::{BREAK, Wording};

use crate::{AnswerRef, ReadErrorRef};

/// Displays its content without the name of any tool.
pub struct WithoutTools<T>(pub T);

impl fmt::Display for WithoutTools<AnswerRef<'_>> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.0.file;
        let skill = file.skill().name();
        let path = file.path();
        let bytes = file.bytes().len();
        write!(f, "[read: {skill} path={path} bytes={bytes}]{BREAK}")?;
        let Some(text) = file.text() else {
            return write!(f, "This is a binary file ({}). --raw prints it.", file.media_type());
        };
        f.write_str(text)?;
        if self.0.listed().next().is_some() {
            write!(f, "{BREAK}To read a file of this skill, run the same command with its path:")?;
        }
        self.0.hint_at_scripts(f)?;
        self.0.listed().try_for_each(|line| write!(f, "{line}"))
    }
}

impl fmt::Display for WithoutTools<&ReadErrorRef<'_>> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(f, &Wording { step: Step::Lines, ..Wording::default() }, &|_| true)
    }
}
