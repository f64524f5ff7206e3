//! What a link's `#fragment` can point at in a Markdown file, for `check` and for the pages.

use std::collections::HashMap;

use skills_core::sort;

use super::markdown;

/// A place that a link can lead to.
#[derive(Debug)]
pub struct Anchor {
    /// Where it stands in the file.
    pub offset: usize,
    /// For a heading, as GitHub makes it.
    pub id: String,
    /// Otherwise it is in HTML.
    pub is_heading: bool,
}

/// The anchors of one file.
#[derive(Debug, Default)]
pub struct Anchors {
    all: Vec<Anchor>,
    /// The id that each spelling means. An agent that looks for a heading ignores punctuation, so these do too.
    by_letters: HashMap<String, String>,
    by_id: HashMap<String, String>,
}

pub(crate) fn letters(text: &str) -> String {
    let mut letters = String::new();
    for c in text.chars() {
        if c.is_alphanumeric() {
            letters.extend(c.to_lowercase());
        }
    }
    letters
}

impl Anchors {
    /// Those of the whole `text` of a file.
    pub fn of(text: &str) -> Self {
        let mut anchors = Self::of_headings(&markdown::headings(text));
        anchors.add_html(text);
        sort::by_key(&mut anchors.all, |anchor| anchor.offset);
        anchors
    }

    pub(crate) fn of_headings(headings: &[markdown::Heading]) -> Self {
        let mut anchors = Self::default();
        let mut slugs = HeadingSlugs::default();
        for heading in headings {
            let unnumbered = heading.text.trim_start_matches(|c: char| !c.is_alphabetic());
            // Other renderers take `{#id}` after a heading for its anchor.
            let (title, custom) = heading.text.split_once("{#").unwrap_or_default();
            let anchor =
                Anchor { offset: heading.offset, id: slugs.add(&heading.text), is_heading: true };
            anchors.add(anchor, &[unnumbered, title, custom]);
        }
        anchors
    }

    fn add_html(&mut self, text: &str) {
        let lower = text.to_ascii_lowercase();
        for key in ["id=", "name="] {
            for (offset, _) in lower.match_indices(key) {
                if !lower[..offset].ends_with(char::is_whitespace) {
                    continue;
                }
                let rest = &text[offset + key.len()..];
                let value = match rest.strip_prefix(['"', '\'']) {
                    Some(quoted) => quoted.split(['"', '\'', '\n']).next(),
                    None => rest.split([' ', '>', '\n']).next(),
                };
                self.add(
                    Anchor { offset, id: value.unwrap_or_default().into(), is_heading: false },
                    &[],
                );
            }
        }
        for (offset, mark) in lower.match_indices("<h") {
            let element = lower[offset + mark.len()..].split("<h").next().unwrap_or_default();
            if element.starts_with(|c: char| c.is_ascii_digit()) {
                let inside = element.split("</h").next().unwrap_or_default();
                let words = inside.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
                let id = HeadingSlugs::default().add(&String::from_iter(words));
                self.add(Anchor { offset, id, is_heading: false }, &[]);
            }
        }
    }

    fn add(&mut self, anchor: Anchor, other_spellings: &[&str]) {
        if self.by_id.insert(anchor.id.clone(), anchor.id.clone()).is_some() && !anchor.is_heading {
            return;
        }
        for spelling in other_spellings.iter().chain([&anchor.id.as_str()]) {
            self.by_letters.entry(letters(spelling)).or_insert_with(|| anchor.id.clone());
        }
        self.all.push(anchor);
    }

    /// Each anchor, in the order of the file.
    pub fn all(&self) -> &[Anchor] {
        &self.all
    }

    /// The id of the anchor that `fragment` means.
    pub fn find(&self, fragment: &str) -> Option<&str> {
        let fragment = fragment.trim_start_matches("user-content-");
        self.by_id
            .get(fragment)
            .or_else(|| self.by_letters.get(&letters(fragment)))
            .map(String::as_str)
    }
}

/// Gives the headings of one document their anchors, as GitHub does.
#[derive(Default)]
struct HeadingSlugs {
    repeats: HashMap<String, usize>,
}

impl HeadingSlugs {
    /// The anchor of the next heading.
    fn add(&mut self, heading: &str) -> String {
        let mut slug = heading.trim().to_owned();
        slug.retain(|c| c.is_alphanumeric() || "-_ ".contains(c));
        let slug = slug.to_lowercase().replace(' ', "-");
        // A numbered anchor can be another heading's own, so it counts as taken too.
        let mut free = slug.clone();
        while self.repeats.contains_key(&free) {
            let repeats = self.repeats.entry(slug.clone()).or_default();
            *repeats += 1;
            free = format!("{slug}-{repeats}");
        }
        self.repeats.insert(free.clone(), 0);
        free
    }
}
