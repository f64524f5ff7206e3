//! The event that each read emits.

use crate::request::Form;
use crate::tools::Read;

pub(super) fn trace_read(result: &Read) {
    let (skill, path, form, outcome) = match result {
        Ok(answer) => (answer.file.skill().name(), answer.file.path(), answer.form, "hit"),
        Err(miss) if miss.folder().is_some() => {
            (miss.skill().map_or("", |skill| skill.name()), "", miss.form, "hit")
        }
        Err(miss) => (miss.skill().map_or("", |skill| skill.name()), "", miss.form, "miss"),
    };
    let form = match form {
        Form::Name => "name",
        Form::Path => "path",
        Form::Uri => "uri",
    };
    tracing::info!(target: "skills_runtime", skill, path, form, outcome, "read");
}
