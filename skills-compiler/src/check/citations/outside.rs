//! `outside-path`: files that do not travel with the skill.

use std::ops::Range;

use skills_core::{ENTRY, ROOT_PLACEHOLDERS};

use super::dead::in_own_folder;
use super::scan::{Citations, is_path_character};
use crate::check::guesses;
use crate::finding::Finding;
use crate::fix::Fix;
use crate::rule::Rule;

const IN_REPOSITORY: &str = "leads to this skill's own file only from one checkout or install";
const PLUGIN_ROOTS: [&str; 2] = ["${CLAUDE_PLUGIN_ROOT}/", "$CLAUDE_PLUGIN_ROOT/"];

impl Citations<'_> {
    pub fn outside(&mut self) {
        let mut found = Vec::new();
        for root in PLUGIN_ROOTS {
            for (span, _) in self.after(root) {
                found.push((span, "is set only in a Claude Code plugin"));
            }
        }
        for root in ROOT_PLACEHOLDERS {
            for (span, path) in self.after(root) {
                if path.starts_with("../../") {
                    found.push((span, "lies outside the skill and its siblings"));
                }
            }
        }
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
            let is_in_repository = !is_absolute && self.starts_in_repository(start..span.start);
            if self.skill.file(path).is_none() {
                if is_in_repository && in_own_folder(path) {
                    self.report_if_dead(start..span.end, path, "");
                }
            } else if is_absolute {
                found.push((start..span.end, "is where this skill's own file lies on one machine"));
            } else if is_in_repository {
                found.push((start..span.end, IN_REPOSITORY));
            }
        }
        found.retain(|(span, _)| !guesses::is_tentative(self.text, span));
        // A path that the plugin really has is no example, wherever it is shown.
        let is_made_up = |span: &Range<usize>| {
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
            guesses::is_in_shown_file(self.skill, span.start) && is_made_up(span)
        });
        let is_tutorial = shown.count() >= 3;
        for (span, cause) in found {
            let is_shown = guesses::is_in_shown_file(self.skill, span.start)
                || (is_tutorial && self.is_in_block(span.start));
            let is_example = is_shown && is_made_up(&span);
            let written = &self.text[span.clone()];
            let own = self
                .skill
                .files
                .iter()
                .filter(|file| written.ends_with(&format!("/{}", file.path)))
                .max_by_key(|file| file.path.len());
            // After a placeholder, only a part of the path is known.
            let is_whole = cause == IN_REPOSITORY
                && !written.starts_with('/')
                && !self.text[..span.start].ends_with(['}', '>', ')']);
            let fix = own
                .filter(|_| is_whole)
                .map(|file| Fix::replace(span.clone(), &file.path).safe_if(false));
            let help = own.filter(|file| file.path != ENTRY || cause == IN_REPOSITORY).map_or(
                "move the file into the skill, and cite it from the skill's folder".into(),
                |file| format!("write `{}`, which starts at the skill's folder", file.path),
            );
            let finding = Finding::new(
                Rule::OutsidePath,
                self.document.at(&span),
                format!("`{written}` {cause}"),
                help,
            );
            self.cited.push(finding.about([written]).with_fix(fix).example_if(is_example));
        }
    }

    /// Whether the path at `span`, which stands before this skill's name, leads to it through a folder called `skills`.
    fn starts_in_repository(&self, span: Range<usize>) -> bool {
        let word_start = self.text[..span.start]
            .rsplit(|c: char| c.is_whitespace() || "`\"'(".contains(c))
            .next()
            .unwrap_or_default();
        let way = self.text[span].trim_start_matches("./");
        let first = way.split('/').next().unwrap_or_default();
        let is_address = word_start.contains([':', '?'])
            || way.contains("/path/to/")
            || (first.contains('.') && !first.starts_with('.'));
        let known = way
            .strip_prefix('$')
            .and_then(|rest| Some(rest.split_once('/')?.1))
            .unwrap_or(way)
            .trim_start_matches('/');
        let lives_there =
            || self.skill.folder.real_path("..").is_some_and(|real| real.ends_with(known));
        // A skill in a host's folder is read from the project's root, where such a path works.
        let is_at_home = known.starts_with('.') && lives_there();
        let may_mean_namesake = self.skill.is_qualified() && !lives_there();
        way.split('/').any(|part| part == "skills")
            && !is_address
            && !is_at_home
            && !may_mean_namesake
    }
}
