//! Puts a skill's files where the agent's own shell can run them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use skills_core::{FileKind, Printable, sha256_hex};

use super::Tools;
use super::copies::{self, Contents};
use crate::SkillRef;

/// Where the tree's `shared` package goes. No skill's name starts with a dot.
const LIBRARY: &str = ".lib";

impl Tools {
    /// Unpacks a skill that needs files on disk, and gives the line that says where. The error is such a line too.
    pub(super) fn unpack(&self, skill: SkillRef) -> Option<Result<String, String>> {
        let needs_disk = || {
            skill.files().any(|file| {
                file.kind() == FileKind::Script || file.is_executable() || !file.is_text()
            })
        };
        (self.unpacks && needs_disk()).then(|| {
            self.write_copy(skill).map_err(|error| {
                format!(
                    "\n[This skill's files could not be put on disk: {}]",
                    Printable(&error.to_string())
                )
            })
        })
    }

    fn write_copy(&self, skill: SkillRef) -> io::Result<String> {
        let (mut contents, mut key): (Contents, _) = (BTreeMap::new(), String::new());
        let skills = self.catalog.get().beside(skill);
        for file in skills.iter().filter(|skill| self.shows(**skill)).flat_map(SkillRef::files) {
            key += &format!("{file}\0{}{}", file.sha256(), file.is_executable());
            contents.insert(
                Path::new(file.skill().bare_name()).join(file.path()),
                (file.bytes(), file.is_executable()),
            );
        }
        for (path, bytes, is_executable) in skill.shared_files() {
            key += &format!("{path}\0{}{is_executable}", sha256_hex(bytes));
            contents.insert(Path::new(LIBRARY).join(path), (bytes, is_executable));
        }
        let cache = dirs::cache_dir()
            .ok_or_else(|| io::Error::other("this user has no cache folder; set HOME"))?;
        let root = cache.join("skillbake").join("unpacked");
        let folder = copies::lease(
            &root,
            &skill.served_id().file_name().to_string(),
            &sha256_hex(key.as_bytes())[..16],
            &contents,
        )
        .map_err(|error| io::Error::other(format!("{}: {error}", root.display())))?;

        let shown = |name: &str| Printable(&folder.join(name).to_string_lossy()).to_string();
        let library = skill
            .shared_files()
            .next()
            .map(|_| format!(" Python needs PYTHONPATH={}", shown(LIBRARY)));
        let note = format!(
            "\n[This skill's files are on disk in {} - its relative paths, {{baseDir}} and ${{CLAUDE_SKILL_DIR}} start there. Write your results elsewhere.{}]",
            shown(skill.bare_name()),
            library.unwrap_or_default()
        );
        Ok(note)
    }
}
