//! Holds the commands that skills cite against the program's own.

mod calls;
mod usage;

use clap::Command;
use skills_core::code::{self, Code};
use skills_runtime::Catalog;

/// Panics unless every `program ...` in the skills' inline code and shell blocks has only subcommands,
/// flags and listed values that `program` has. Needs the feature `clap`.
///
/// It finds the program in pipes, conditions and loops, after `xargs`, `timeout` and their like, and
/// inside `$(...)`. Placeholders such as `<file>`, `NAME` and `$VAR` pass. Missing arguments are not
/// checked, since skills show parts of commands. The message has each file, line and nearest name.
#[track_caller]
pub fn assert_commands(catalog: &Catalog, program: &Command) {
    let mut program = program.clone();
    program.build();
    let mut faults = String::new();
    let files = catalog.skills().flat_map(|skill| skill.files());
    for file in files.filter(|file| file.kind() == skills_core::FileKind::Markdown) {
        let text = file.text().unwrap_or_default();
        for Code { span, .. } in code::shell_and_inline(text) {
            for words in calls::in_code(&text[span.clone()]) {
                let Some((word, why)) = usage::fault(&program, &words) else { continue };
                let line = code::line_of(text, span.start + word.span.start);
                let path = [file.skill().folder(), file.path()].join("/");
                faults += &format!(
                    "\n{}:{line}: {}",
                    path.trim_start_matches('/'),
                    skills_core::Printable(&why)
                );
            }
        }
    }
    assert!(
        faults.is_empty(),
        "the skills cite commands that `{}` does not have:{faults}",
        program.get_name()
    );
}
