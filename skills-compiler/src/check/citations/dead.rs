//! `dead-path`: cited files that do not ship.

use std::ops::Range;

use percent_encoding::percent_decode_str;
use skills_core::ENTRY;

use super::scan::{Citations, MAX_FINDINGS, has_ending};
use crate::check::guesses;
use crate::check::references::ADD_OR_MARK;
use crate::finding::Finding;
use crate::paths;
use crate::resolve::Target;
use crate::rule::Rule;

/// The folders that the specification gives a skill. A path in any other may well be the reader's.
const OWN_FOLDERS: [&str; 3] = ["scripts", "references", "assets"];

pub(super) fn in_own_folder(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, _)| OWN_FOLDERS.contains(&folder))
        && has_ending(path)
}

impl Citations<'_> {
    pub fn report_if_dead(&mut self, span: Range<usize>, path: &str, how: &str) {
        let target = self.resolver.resolve(self.skill, "", path);
        if target.ships()
            || guesses::is_placeholder(path)
            || guesses::is_tentative(self.text, &span)
            || self.cited.len() > MAX_FINDINGS
        {
            return;
        }
        let (cause, owner, help) = match &target {
            Target::In(owner, path) => {
                let name = paths::file_name(path).to_lowercase();
                let moved = owner
                    .folder
                    .files
                    .iter()
                    .find(|file| paths::file_name(&file.path).to_lowercase() == name);
                let to_owner = if owner.name == self.skill.name {
                    String::new()
                } else {
                    format!("../{}/", owner.bare_name())
                };

                let help = moved.map_or(ADD_OR_MARK.into(), |file| {
                    format!("did you mean `{to_owner}{}`?", file.path)
                });
                (format!("is not a file of `{}`", owner.name), Some(&*owner.name), help)
            }
            Target::Beside(parts) => {
                let help = self
                    .resolver
                    .renamed_sibling(parts)
                    .map_or("add that skill, or correct the path".into(), |path| {
                        format!("did you mean `../{path}`?")
                    });
                ("is in no skill of this tree".into(), None, help)
            }
            Target::Outside(_) => return,
        };
        let is_example = how.is_empty() && guesses::is_inline_example(self.skill, path, span.start);
        let finding = Finding::new(
            Rule::DeadPath,
            self.document.at(&span),
            format!("`{path}`{how} {cause}"),
            help,
        );
        self.cited.push(finding.about([path].into_iter().chain(owner)).example_if(is_example));
    }

    pub fn commands(&mut self) {
        for run in
            self.skill.outline.runs.iter().filter(|run| has_ending(&run.path)).take(MAX_FINDINGS)
        {
            let is_ours = run.is_rooted
                || in_own_folder(&run.path)
                || run.path.starts_with("../") && self.is_in_sibling(&run.path);
            if is_ours
                && !self.resolver.resolve(self.skill, "", &run.path).ships()
                && (run.is_rooted
                    || !(guesses::is_made_here(self.skill, &run.path)
                        || guesses::shows_a_form(self.text, &run.span)))
            {
                self.report_if_dead(run.span.clone(), &run.path, ", which a command runs,");
            }
        }
    }

    /// Whether a path that starts with `../` has the shape of one in a skill.
    fn is_in_sibling(&self, path: &str) -> bool {
        path.splitn(3, '/').nth(2).is_some_and(|within| within == ENTRY || in_own_folder(within))
    }

    pub fn inline_paths(&mut self) {
        let references = self
            .skill
            .files
            .first()
            .filter(|file| file.path == ENTRY)
            .map_or(&[][..], |file| &file.references);
        for reference in references.iter().filter(|reference| reference.in_code) {
            let path = reference.cited().trim_start_matches("./");
            let is_cited = if path.starts_with("../") {
                self.is_in_sibling(path)
            } else {
                in_own_folder(path)
            };
            let is_unchecked =
                || self.resolver.target(self.skill, &self.skill.files[0], reference).is_none();
            if is_cited
                && self.cited.len() <= MAX_FINDINGS
                && is_unchecked()
                && !guesses::is_made_here(self.skill, path)
            {
                self.report_if_dead(reference.span.clone(), path, "");
            }
        }
    }

    pub fn imports(&mut self) {
        for (span, path) in self.after("@") {
            let stands_alone = !self.text[..span.start].ends_with(|c: char| c.is_alphanumeric());
            let is_file = in_own_folder(path.trim_start_matches("./"))
                || path.starts_with("./") && path.ends_with(".md");
            if stands_alone && is_file && !self.is_in_block(span.start) {
                self.report_if_dead(span, path.trim_start_matches("./"), "");
            }
        }
    }

    pub fn uris(&mut self, prefix: &str) {
        for (span, encoded) in self.after(prefix) {
            let path = percent_decode_str(encoded).decode_utf8_lossy();
            if has_ending(&path)
                && path.contains('/')
                && !self.is_in_block(span.start)
                && !self.resolver.resolve(self.skill, "", &format!("../{path}")).ships()
            {
                let uri = format!("{prefix}{encoded}");
                let message = format!("`{uri}` is no file of this catalog");
                let help = "add the file, or correct the URI";
                self.cited.push(
                    Finding::new(Rule::DeadPath, self.document.at(&span), message, help)
                        .about([uri]),
                );
            }
        }
    }
}
