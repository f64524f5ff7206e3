//! `outside-path`: files that do not travel with the skill.

use skills_core::{ENTRY, ROOT_PLACEHOLDERS};

use super::scan::{Citations, is_path_character};
use crate::check::examples;
use crate::finding::Finding;
use crate::rule::Rule;

const PLUGIN_ROOTS: [&str; 2] = ["${CLAUDE_PLUGIN_ROOT}/", "$CLAUDE_PLUGIN_ROOT/"];

impl Citations<'_> {
    pub fn outside(&mut self) {
        let plugin = PLUGIN_ROOTS
            .into_iter()
            .flat_map(|root| self.after(root))
            .map(|(span, _)| (span, "is set only in a Claude Code plugin"));
        let above = ROOT_PLACEHOLDERS
            .into_iter()
            .flat_map(|root| self.after(root))
            .filter(|(_, path)| path.starts_with("../../"));
        let mut found: Vec<_> = plugin
            .chain(above.map(|(span, _)| (span, "lies outside the skill and its siblings")))
            .collect();
        for (span, path) in self.after(&format!("/{}/", self.skill.folder.name)) {
            let before = self.text[..span.start].trim_end_matches(is_path_character);
            let start = ["~", "$HOME", "${HOME}", "$"]
                .iter()
                .find_map(|home| before.strip_suffix(home))
                .unwrap_or(before)
                .len();
            let whole = &self.text[start..span.end];
            let is_absolute =
                ["~/", "$HOME/", "${HOME}/"].iter().any(|home| whole.starts_with(home))
                    || whole.starts_with('/')
                        && !whole.starts_with("//")
                        && !whole.contains("/path/to/")
                        && !before.ends_with(['>', '}', ']', ')', '*']);
            if is_absolute && self.skill.file(path).is_some() {
                found.push((start..span.end, "is where this skill's own file lies on one machine"));
            }
        }
        found.retain(|(span, _)| !self.is_tentative(span.start));
        // A path that the plugin really has is no example, wherever it is shown.
        let is_made_up = |span: &std::ops::Range<usize>| {
            let within =
                PLUGIN_ROOTS.iter().find_map(|root| self.text[span.clone()].strip_prefix(root));
            let plugin = self.skill.folder.disk.ancestors().take(3);
            within.is_some_and(|path| {
                path.is_empty()
                    || !plugin
                        .into_iter()
                        .any(|root| self.skill.folder.vfs.exists(&root.join(path)))
            })
        };
        let shown = found.iter().filter(|(span, _)| {
            examples::is_in_shown_file(self.skill, span.start) && is_made_up(span)
        });
        let is_tutorial = shown.count() >= 3;
        for (span, cause) in found {
            let is_shown = examples::is_in_shown_file(self.skill, span.start)
                || (is_tutorial && self.is_in_block(span.start));
            let is_example = is_shown && is_made_up(&span);
            let written = &self.text[span.clone()];
            let own = self
                .skill
                .files
                .iter()
                .filter(|file| written.ends_with(&format!("/{}", file.path)))
                .max_by_key(|file| file.path.len());
            let help = own.filter(|file| file.path != ENTRY).map_or(
                "move the file into the skill, and cite it from the skill's folder".into(),
                |file| format!("write `{}`, which starts at the skill's folder", file.path),
            );
            let finding = Finding::new(
                Rule::OutsidePath,
                self.document.at(&span),
                format!("`{written}` {cause}"),
                help,
            );
            self.cited.push(finding.about([written]).example_if(is_example));
        }
    }
}
