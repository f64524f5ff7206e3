//! `hidden-text`

use std::ops::Range;

use skills_core::ENTRY;

use crate::finding::{Document, Finding, Place};
use crate::parse::File;
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;
use crate::settings::Settings;

const MAX_PER_FILE: usize = 20;
const FLAG: char = '\u{1F3F4}';

pub(super) fn check(skill: &Skill, file: &File, findings: &mut Vec<Finding>) {
    let path = || paths::join(&skill.folder.path, &file.path);
    // A SKILL.md that could not be parsed has its finding already.
    let found = file
        .text()
        .filter(|_| file.has_odd_bytes && (file.path != ENTRY || skill.body > 0))
        .map_or(Vec::new(), |text| hidden(text, file.is_markdown()));
    if !found.is_empty() {
        let path = path();
        let document = Document::new(&path, file.text().unwrap_or_default());
        let shown = found.iter().take(MAX_PER_FILE).enumerate();
        findings.extend(shown.map(|(index, (span, hidden))| {
            match finding(document.at(span), hidden) {
                // The last one shown stands for the rest.
                last if index + 1 == MAX_PER_FILE => last.sized(found.len() - index),
                other => other,
            }
        }));
    } else if file.path == ENTRY {
        // YAML can spell them as escapes.
        let summary = Some((&skill.summary.text, &skill.summary.span))
            .filter(|(_, span)| !skill.summary.is_in_settings && **span != skill.description.span);
        for (text, span) in
            [(&skill.description.text, &skill.description.span)].into_iter().chain(summary)
        {
            findings.extend(first(text).map(|message| finding(skill.entry().at(span), &message)));
        }
    }
}

pub(super) fn check_settings(settings: &Settings, findings: &mut Vec<Finding>) {
    for located in
        [&settings.intro, &settings.instructions].into_iter().chain(settings.summaries.values())
    {
        findings.extend(
            first(&located.text)
                .map(|message| finding(settings.document().at(&located.span), &message)),
        );
    }
}

/// A message, and its subjects.
type Hidden = (String, Vec<String>);

fn first(text: &str) -> Option<Hidden> {
    crate::text::has_odd_bytes(text)
        .then(|| hidden(text, true).into_iter().next().map(|(_, message)| message))?
}

fn finding(place: Place, (message, subjects): &Hidden) -> Finding {
    Finding::new(
        Rule::HiddenText,
        place,
        message,
        "delete those characters; to teach them, write them as escapes such as U+202E",
    )
    .about(subjects)
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{E0000}'..='\u{E007F}')
}

/// Each run of hidden characters, at most one a line, and what it says.
fn hidden(text: &str, is_prose: bool) -> Vec<(Range<usize>, Hidden)> {
    let mut at = 0;
    let of_line = |line: &str| {
        let start = at;
        at += line.len();
        let (span, message) = in_line(line, is_prose)?;
        Some((start + span.start..start + span.end, message))
    };
    text.split_inclusive('\n').filter_map(of_line).collect()
}

fn in_line(line: &str, is_prose: bool) -> Option<(Range<usize>, Hidden)> {
    // Writing from right to left has honest uses for embeddings and isolates.
    let mut is_bidirectional = None;
    let has_rtl =
        || line.contains(|c| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FEFC}'));
    let mut flag_end = 0;
    for (at, c) in line.char_indices() {
        let one = at..at + c.len_utf8();
        let code = u32::from(c);
        match c {
            _ if is_tag(c) && at >= flag_end => {
                let run = &line
                    [at..line[at..].find(|c| !is_tag(c)).map_or(line.len(), |length| at + length)];
                let decode = |run: &str| {
                    run.chars()
                        .filter(|c| is_tag(*c))
                        .filter_map(|c| char::from_u32(u32::from(c) - 0xE0000))
                        .collect::<String>()
                };
                // A region's flag is spelled in tags.
                if line[..at].ends_with(FLAG)
                    && run.chars().count() <= 7
                    && run.ends_with('\u{E007F}')
                {
                    flag_end = at + run.len();
                    continue;
                }
                let said: String = decode(&line[at..]).chars().take(200).collect();
                return Some((
                    at..at + run.len(),
                    (format!("invisible tag characters say `{said}`"), vec![said]),
                ));
            }
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
                if matches!(c, '\u{202D}' | '\u{202E}')
                    || !*is_bidirectional.get_or_insert_with(has_rtl) =>
            {
                let stored: String = line[one.end..]
                    .chars()
                    .take_while(|c| !matches!(c, '\u{202C}' | '\u{2069}' | '\r' | '\n'))
                    .take(80)
                    .collect();
                return Some((
                    one,
                    (
                        format!(
                            "the bidirectional control `U+{code:04X}` reorders what a reviewer sees; the agent reads `{stored}`"
                        ),
                        vec![format!("U+{code:04X}"), stored],
                    ),
                ));
            }
            '\t' | '\n' | '\r' | '\u{C}' => {}
            _ if c.is_control() && is_prose => {
                return Some((
                    one,
                    (
                        format!(
                            "the control character `U+{code:04X}` stands here, and no editor shows it as text"
                        ),
                        vec![format!("U+{code:04X}")],
                    ),
                ));
            }
            _ => {}
        }
    }
    None
}
