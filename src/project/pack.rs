//! A pack that is given in the place of a tree.

use std::path::Path;

use skills_compiler::{Level, Rule, Source};

use crate::pack::Index;
use crate::pack::plugin::MARKETPLACE;
use crate::{ErrorKind, Result, toml};

/// The skills of the pack at `dir`, if it is one. The settings that they passed under did not travel
/// with them, so only findings that no setting can lower fail them.
pub(super) fn source(dir: &Path) -> Result<Option<Source>> {
    let index = match Index::read(dir) {
        Ok(index) => index,
        Err(error) if error.kind() == ErrorKind::NewerFormat && dir.join("skills").is_dir() => {
            return Err(error);
        }
        Err(_) => return Ok(None),
    };
    let name =
        Some(index.source().replace(char::is_control, " ")).filter(|name| !name.trim().is_empty());
    // A tree leaves out dot-files and the like, but whatever was packed was meant to ship.
    let packed = Vec::from_iter(index.skill_files().iter().map(|path| toml::glob(path)));
    let lowered = Rule::ALL
        .iter()
        .filter(|rule| rule.can_be_lowered() && rule.default_level() == Level::Error);
    let settings = format!(
        "name = {}\nsummary_fallback = true\nrouting = \"auto\"\ninclude = [{}]\n[rules]\nignored-setting = \"allow\"\n{}",
        toml::string(name.as_deref().unwrap_or("skills")),
        packed.join(", "),
        String::from_iter(lowered.map(|rule| format!("{} = \"warn\"\n", rule.id())))
    );
    Ok(Some(match index.has_plugins() {
        true => Source::new(dir)
            .with_settings(&format!("marketplace = {}\n{settings}", toml::string(MARKETPLACE))),
        false => Source::new(dir.join("skills")).with_settings(&settings),
    }))
}
