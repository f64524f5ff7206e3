//! The texts that an agent gets for a tree, which the checks measure and the tables hold.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use skills_core::description::Description;
use skills_core::routing::Step;
use skills_core::wording::{BREAK, Header, LEAST_PAGE_TEXT};
use skills_core::{Budget, ENTRY, Size, SkillId, render, sort};

use super::skill::Skill;
use crate::settings::Settings;

const URI_ESCAPES: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
/// More than the first line of the instructions can hold.
const MAX_TOPICS: usize = 40;

/// Calls `read` with what the tool's description is made from.
pub(crate) fn with_description<T>(
    skills: &[Skill],
    settings: &Settings,
    read: impl FnOnce(&Description) -> T,
) -> T {
    let entries: Vec<_> = skills.iter().filter(|skill| skill.routed).map(Skill::routing).collect();
    let limits = Size {
        bytes: settings.limit(Budget::DescriptionBytes),
        units: settings.limit(Budget::Description),
        json_bytes: settings.limit(Budget::Surface),
    };
    read(&Description {
        wording: settings.wording(),
        routing: settings.routing,
        limits,
        entries: &entries,
    })
}

pub(crate) fn description(skills: &[Skill], settings: &Settings) -> (Step, String) {
    with_description(skills, settings, |description| description.render())
}

/// What comes before the user's own instructions.
pub(crate) fn opening(settings: &Settings) -> String {
    render(|text| settings.wording().open_instructions(text))
}

pub(crate) fn instructions(settings: &Settings) -> String {
    match settings.instructions.text.as_str() {
        "" => opening(settings),
        own => opening(settings) + BREAK + own,
    }
}

/// The words that the most names share, which say what a searched catalog is about.
pub(crate) fn topics(skills: &[Skill]) -> Vec<String> {
    let mut counts = HashMap::<&str, usize>::new();
    for skill in skills.iter().filter(|skill| skill.routed) {
        for word in skill.bare_name().split('-') {
            let is_filler =
                matches!(word, "and" | "for" | "from" | "the" | "with" | "skill" | "skills");
            if word.len() > 2 && !is_filler && !word.bytes().all(|byte| byte.is_ascii_digit()) {
                *counts.entry(word).or_default() += 1;
            }
        }
    }
    let mut words = Vec::from_iter(counts);
    sort::by_key(&mut words, |&(word, count)| (std::cmp::Reverse(count), word));
    words.into_iter().take(MAX_TOPICS).map(|(word, _)| word.to_owned()).collect()
}

pub(crate) fn uri(skill: SkillId, path: &str, settings: &Settings) -> String {
    format!("{}{}/{}", settings.uri_prefix, skill.path(), utf8_percent_encode(path, URI_ESCAPES))
}

// Writing to a string cannot fail, so the results below are dropped.

fn header(skill: SkillId, path: &str, bytes: usize, settings: &Settings) -> String {
    let mut text = String::new();
    let _ = settings.wording().header(
        &mut text,
        Header { skill: &skill.to_string(), path, bytes, uri: &uri(skill, path, settings) },
    );
    text
}

/// All of the answer for a SKILL.md of so many `bytes` but the file itself, if it is served as `id`.
pub(crate) fn answer_frame(
    skill: &Skill,
    id: SkillId,
    bytes: usize,
    settings: &Settings,
) -> String {
    let name = id.to_string();
    let mut text = header(id, ENTRY, bytes, settings) + BREAK;
    for (index, path) in skill.listed().into_iter().enumerate() {
        if index == 0 {
            let _ = settings.wording().open_footer(&mut text);
        }
        text.extend(["\n- ", &name, "/", path]);
    }
    text
}

/// The smallest page on which every file of `skill`, and every line of its footer, gets on.
pub(crate) fn least_page(skill: &Skill, settings: &Settings) -> usize {
    let wording = settings.wording();
    let files = &skill.folder.files;
    let line = |path: &str| Some("\n- /".len() + skill.name.len() + path.len());
    let mut longest_line = None;
    for file in files.iter().skip(1) {
        longest_line = longest_line.max(line(&file.path));
    }
    for path in skill.listed() {
        longest_line = longest_line.max(line(path));
    }
    let page = |path: &str, bytes: usize| {
        let mut frame = header(skill.served_id(), path, bytes, settings) + BREAK;
        let _ =
            wording.more(&mut frame, format_args!("{}/{path}", skill.name), bytes + files.len());
        let mut first = String::new();
        let mut listing = String::new();
        let _ = wording.page_notice(&mut first, 0, bytes);
        let _ =
            wording.page_notice(&mut listing, bytes, bytes).and(wording.open_footer(&mut listing));
        if skill.has_scripts() {
            listing += skills_core::wording::SCRIPT_HINT;
        }
        let listing = longest_line.filter(|_| path == ENTRY).map_or(0, |line| listing.len() + line);
        frame.len() + listing.max(first.len() + LEAST_PAGE_TEXT)
    };
    let mut least = skill.stamped.as_ref().map_or(0, |text| page(ENTRY, text.len()));
    for file in files {
        least = least.max(page(&file.path, file.metadata.size as usize));
    }
    least
}
