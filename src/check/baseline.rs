//! Works out a tree's baseline.

use skills_compiler::__private::{Compiler, Purpose};
use skills_compiler::{Finding, Source};

use crate::{Error, ErrorKind, Result};

/// The baseline under which `source` has no finding that one can hold.
pub(crate) fn of(source: &Source) -> Result<String> {
    let mut compiler = Compiler::default();
    // The lines about what is not checked out cannot be found again.
    let mut text = compiler.compile(source, Purpose::Report).baseline_of_absent();
    // A refused skill is checked no further, so accepting its fault can show more.
    for _ in 0..4 {
        let outcome = compiler.compile(&source.clone().with_baseline(&text), Purpose::Report);
        if outcome.skill_folders().len() == 0 {
            let why = outcome.findings().first().map(Finding::to_string).unwrap_or_default();
            return Err(Error::new(
                ErrorKind::BadTree,
                format!("no baseline was written, since no skill was read\n\n{why}"),
            ));
        }
        if std::mem::replace(&mut text, outcome.baseline()) == text || outcome.findings().is_empty()
        {
            break;
        }
    }
    Ok(text)
}
