//! What a skill may be called.

use alloc::format;
use alloc::string::String;

/// What keeps `name` from being a skill's name, as the rest of a sentence about it.
pub fn name_fault(name: &str) -> Option<String> {
    Some(match name.chars().find(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-')) {
        Some(c) => format!("holds {c:?}, but only a-z, 0-9 and `-` are allowed"),
        None if name.is_empty() || name.len() > 64 => {
            format!("is {} characters long, not 1 to 64", name.len())
        }
        None if name.split('-').any(str::is_empty) => "has a hyphen doubled or at an end".into(),
        None => return None,
    })
}

/// `text` as the name of a group or a plugin: in lower case, with each run of other characters than
/// ASCII letters and digits as one `-`. It may be empty.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<alloc::vec::Vec<_>>().join("-").to_ascii_lowercase()
}
