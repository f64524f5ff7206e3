//! The error of `skill!`.

use skills_core::Text;

use crate::Catalog;
use crate::catalog::split_name;

/// Why `skill!` cannot resolve `path`.
pub const fn unknown_citation<'a>(catalog: &Catalog, path: &str, buffer: &'a mut [u8]) -> &'a str {
    let mut text = Text::new(buffer);
    let name = split_name(path).0;
    match catalog.0.position(name) {
        Ok(index) => {
            let skill = catalog.0.at(index);
            text.push("`").push(path).push("` is not a file of `").push(name).push("`, which has:");
            let mut file = 0;
            while file < skill.file_count() {
                text.push(" `").push(skill.file_at(file).path()).push("`");
                file += 1;
            }
        }
        Err(place) => {
            text.push("the catalog has no skill `").push(name).push("`; the closest names are:");
            let mut index = place.saturating_sub(3);
            while index < catalog.0.len() && index < place + 3 {
                text.push(" `").push(catalog.0.at(index).name()).push("`");
                index += 1;
            }
        }
    }
    text.finish()
}
