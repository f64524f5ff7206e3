//! The error of `skill!`.

use skills_core::{Text, compare};

use crate::Catalog;
use crate::catalog::split_name;

/// Why `skill!` cannot resolve `path`.
pub const fn unknown_citation<'a>(catalog: &Catalog, path: &str, buffer: &'a mut [u8]) -> &'a str {
    let mut text = Text::new(buffer);
    let name = split_name(path).0;
    match (catalog.skill(name), catalog.0.position(name)) {
        (Some(skill), _) => {
            text.push("`").push(path).push("` is not a file of `").push(name).push("`, which has:");
            let mut file = 0;
            while file < skill.file_count() {
                text.push(" `").push(skill.file_at(file).path()).push("`");
                file += 1;
            }
        }
        (None, Ok(place) | Err(place)) => {
            text.push("the catalog has no skill `").push(name).push("`; the closest names are:");
            let mut index = 0;
            while index < catalog.0.len() {
                let skill = catalog.0.at(index);
                if (index + 3 >= place && index < place + 3)
                    || compare(skill.bare_name(), name).is_eq()
                {
                    text.push(" `").push(skill.name()).push("`");
                }
                index += 1;
            }
        }
    }
    text.finish()
}
