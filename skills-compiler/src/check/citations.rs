//! `dead-path` and `outside-path`: files that SKILL.md cites in other ways than by a link.

use std::collections::HashSet;
use std::ops::Range;

use percent_encoding::percent_decode_str;
use skills_core::{ENTRY, ROOT_PLACEHOLDERS};

use crate::finding::Finding;
use crate::paths;
use crate::resolve::{Flat, Skill, Target};
use crate::rule::Rule;
use crate::settings::Settings;

/// The folders that the specification gives a skill. A path in any other may well be the reader's.
const OWN_FOLDERS: [&str; 3] = ["scripts", "references", "assets"];
const PLUGIN_ROOTS: [&str; 2] = ["${CLAUDE_PLUGIN_ROOT}/", "$CLAUDE_PLUGIN_ROOT/"];
const MAX_FINDINGS: usize = 1000;

struct Citations<'a> {
    skill: &'a Skill,
    flat: &'a Flat<'a>,
    text: &'a str,
    cited: Vec<(Rule, Range<usize>, String, String)>,
}

/// Adds to `findings`, but nothing for a place or a path that has one there.
pub(super) fn check<'a>(
    skill: &'a Skill,
    flat: &'a Flat<'a>,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) {
    let document = skill.entry();
    let mut citations = Citations { skill, flat, text: document.text, cited: Vec::new() };
    citations.outside();
    citations.commands();
    citations.inline_paths();
    citations.imports();
    citations.uris(&settings.uri_prefix);

    let of_entry = || findings.iter().filter(|finding| finding.path() == skill.entry_path);
    let mut taken: Vec<_> = of_entry().filter_map(Finding::range).collect();
    let mut named: HashSet<_> = of_entry()
        .filter_map(|finding| Some(paths::tidy(finding.message.split('`').nth(1)?)))
        .collect();
    for (rule, span, message, help) in citations.cited.into_iter().take(MAX_FINDINGS) {
        let is_new = !taken.iter().any(|other| other.start < span.end && span.start < other.end);
        if is_new && named.insert(paths::tidy(message.split('`').nth(1).unwrap_or_default())) {
            findings.push(Finding::new(rule, document.at(&span), message, help));
        }
        taken.push(span);
    }
}

fn is_path_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "/._-%".contains(c)
}

fn has_ending(path: &str) -> bool {
    paths::file_name(path).rsplit_once('.').is_some_and(|(stem, ending)| {
        !stem.is_empty() && ending.starts_with(|c: char| c.is_ascii_alphabetic())
    })
}

fn in_own_folder(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, _)| OWN_FOLDERS.contains(&folder))
        && has_ending(path)
}

/// Names that stand for any file.
fn is_example(path: &str) -> bool {
    let name = paths::file_name(path).to_lowercase();
    let words = [
        "foo", "bar", "xxx", "xx", "example", "my", "your", "some", "name", "file", "script",
        "path",
    ];
    name.split(['.', '-', '_']).next().is_some_and(|word| words.contains(&word))
        || name.contains("yyyy")
}

impl<'a> Citations<'a> {
    /// Each path in the body that follows `mark`, with the span of both. A placeholder is none.
    fn after(&self, mark: &str) -> Vec<(Range<usize>, &'a str)> {
        let (text, body) = (self.text, self.skill.body.min(self.text.len()));
        // A search for one byte is the only fast one in an unoptimised macro.
        let rare = mark.bytes().find(|byte| b"$@{".contains(byte));
        if rare.is_some_and(|byte| !text.as_bytes()[body..].contains(&byte)) {
            return Vec::new();
        }
        let path = |(at, _): (usize, &str)| {
            let rest = &text[body + at + mark.len()..];
            let length = rest
                .char_indices()
                .take(300)
                .find(|(_, c)| !is_path_character(*c))
                .map_or(rest.len(), |(at, _)| at);
            let path = rest[..length].trim_end_matches('.');
            let is_whole = !rest[length..].starts_with(['<', '{', '$', '['])
                && !rest[length..].starts_with(|c: char| c.is_alphanumeric());
            let is_glob = rest[length..].starts_with('*') && !has_ending(path);
            (is_whole && !is_glob && length <= 300 && !rest[..length].contains("..."))
                .then(|| (body + at..body + at + mark.len() + path.len(), path))
        };
        text[body..].match_indices(mark).take(MAX_FINDINGS).filter_map(path).collect()
    }

    fn is_in_block(&self, at: usize) -> bool {
        let blocks = &self.skill.outline.blocks;
        blocks
            .get(blocks.partition_point(|block| block.end <= at))
            .is_some_and(|block| block.contains(&at))
    }

    fn report_if_dead(&mut self, span: Range<usize>, path: &str, how: &str) {
        let target = self.flat.resolve(self.skill, "", path);
        if target.ships()
            || is_example(path)
            || self.is_tentative(span.start)
            || self.cited.len() > MAX_FINDINGS
        {
            return;
        }
        let (cause, help) = match &target {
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
                    format!("../{}/", owner.name)
                };
                let otherwise = "add the file; if it is the reader's own, start the path with a placeholder such as `<project>/`";
                let help = moved.map_or(otherwise.into(), |file| {
                    format!("did you mean `{to_owner}{}`?", file.path)
                });
                (format!("is not a file of `{}`", owner.name), help)
            }
            Target::Beside(_) => {
                ("is in no skill of this tree".into(), "add that skill, or correct the path".into())
            }
            Target::Outside(_) => return,
        };
        self.cited.push((Rule::DeadPath, span, format!("`{path}`{how} {cause}"), help));
    }

    /// Whether the skill has the reader make this file, so that it need not ship.
    fn is_made_here(&self, path: &str, at: usize) -> bool {
        let is_making = |(found, _): (usize, &str)| {
            let before = self.text[..found].rsplit('\n').next().unwrap_or_default();
            let words = before.to_lowercase();
            let made = [
                "creat", "generat", "writ", "save", "add ", "copy", "cp ", "touch ", "tee ",
                "e.g.", "example", "生成", "创建", "保存", "写入",
            ];
            let near = &words
                [skills_core::floor_boundary(words.as_bytes(), words.len().saturating_sub(40))..];
            let is_output = ["> ", ">", "-o ", "# ", "// "]
                .iter()
                .any(|mark| before.trim_end_matches("./").ends_with(mark));
            is_output
                || (found != at && !self.is_in_block(found) || !self.is_in_block(at))
                    && made.iter().any(|word| near.contains(word))
        };
        let copies_scripts = || {
            ["Copy scripts", "copy scripts", "opy the scripts"]
                .iter()
                .any(|words| self.text.contains(words))
        };
        self.text.match_indices(path).take(20).any(is_making)
            || (path.starts_with("scripts/") && copies_scripts())
    }

    /// Whether the line at `at` looks whether the file is there, or only shows the form of a command.
    fn is_tentative(&self, at: usize) -> bool {
        let start = self.text[..at].rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[start..].lines().next().unwrap_or_default().to_lowercase();
        let sets_placeholder = self.text[start..at]
            .split_whitespace()
            .any(|word| word.contains("={") || word.contains("=<"));
        sets_placeholder
            || [" exist", "that contains", "`ls ", " ls ", "test -", "[ -"]
                .iter()
                .any(|words| line.contains(words))
    }

    fn commands(&mut self) {
        for run in
            self.skill.outline.runs.iter().filter(|run| has_ending(&run.path)).take(MAX_FINDINGS)
        {
            let is_ours = run.is_rooted
                || in_own_folder(&run.path)
                || run.path.starts_with("../") && self.is_in_sibling(&run.path);
            if is_ours
                && !self.flat.resolve(self.skill, "", &run.path).ships()
                && (run.is_rooted || !self.is_made_here(&run.path, run.span.start))
            {
                self.report_if_dead(run.span.clone(), &run.path, ", which a command runs,");
            }
        }
    }

    /// Whether a path that starts with `../` has the shape of one in a skill.
    fn is_in_sibling(&self, path: &str) -> bool {
        path.splitn(3, '/').nth(2).is_some_and(|within| within == ENTRY || in_own_folder(within))
    }

    fn inline_paths(&mut self) {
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
                || self.flat.target(self.skill, &self.skill.files[0], reference).is_none();
            if is_cited
                && self.cited.len() <= MAX_FINDINGS
                && is_unchecked()
                && !self.is_made_here(path, reference.span.start)
            {
                self.report_if_dead(reference.span.clone(), path, "");
            }
        }
    }

    fn imports(&mut self) {
        for (span, path) in self.after("@") {
            let stands_alone = !self.text[..span.start].ends_with(|c: char| c.is_alphanumeric());
            let is_file = in_own_folder(path.trim_start_matches("./"))
                || path.starts_with("./") && path.ends_with(".md");
            if stands_alone && is_file && !self.is_in_block(span.start) {
                self.report_if_dead(span, path.trim_start_matches("./"), "");
            }
        }
    }

    fn uris(&mut self, prefix: &str) {
        for (span, encoded) in self.after(prefix) {
            let path = percent_decode_str(encoded).decode_utf8_lossy();
            if has_ending(&path)
                && path.contains('/')
                && !self.is_in_block(span.start)
                && !self.flat.resolve(self.skill, "", &format!("../{path}")).ships()
            {
                let message = format!("`{prefix}{encoded}` is no file of this catalog");
                self.cited.push((
                    Rule::DeadPath,
                    span,
                    message,
                    "add the file, or correct the URI".into(),
                ));
            }
        }
    }

    fn outside(&mut self) {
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
        for (span, cause) in found {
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
            self.cited.push((Rule::OutsidePath, span, format!("`{written}` {cause}"), help));
        }
    }
}
