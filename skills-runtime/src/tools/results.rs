//! What `search_skills` says.

use skills_core::wording::READ_TOOL;

use super::{Event, Tools, pages};

const MAX_UNMATCHED: usize = 8;
const LONGEST_UNMATCHED: usize = 40;

/// A poor first result looks like a good one, unless the model hears what it does not cover.
fn caution(unmatched: &[String]) -> String {
    let short = unmatched.iter().map(String::as_str).filter(|word| word.len() <= LONGEST_UNMATCHED);
    match Vec::from_iter(short.take(MAX_UNMATCHED)).join(", ") {
        words if words.is_empty() => words,
        words => format!(
            "\nNo skill mentions: {words}. If your task depends on that, these may not fit."
        ),
    }
}

impl Tools {
    /// The text of `search_skills`: up to `limit` results after `offset`, and no more than fit a page.
    pub fn search(&self, query: &str, offset: usize, limit: usize) -> String {
        let catalog = self.catalog.get();
        let mut hits = catalog.search(query);
        hits.retain(|hit| self.shows(hit.skill()));
        let unmatched = if offset == 0 {
            catalog.unmatched(query, &|skill| self.shows(skill))
        } else {
            Vec::new()
        };
        if offset == 0 {
            self.observe(Event::Search { query, unmatched: &unmatched });
        }
        let total = hits.len();
        let rest = hits.get(offset..).unwrap_or_default();
        if total == 0 {
            return "No skill matches. Try other words, or an empty query to list every skill."
                .into();
        }
        if rest.is_empty() {
            return format!("There are only {total} results. Use a smaller offset.");
        }
        let prefix = catalog.wording().tool_prefix;
        let frame = |shown: usize| {
            let end = offset + shown;
            let more = format!("\nFor more, search again with offset {end}.");
            let opening = format!(
                "Skills {} to {end} of {total}. Pass a name to {prefix}{READ_TOOL}:",
                offset + 1
            );
            (opening, if end < total { more } else { String::new() })
        };
        let (longest_opening, _) = frame(rest.len());
        let (_, longest_more) = frame(rest.len() - 1);
        let mut left =
            self.limits.after(&longest_opening).and_then(|left| left.after(&longest_more));
        // The results matter more, so on a very small page it is left out.
        let mut caution = caution(&unmatched);
        match left.and_then(|left| left.after(&caution.repeat(2))) {
            Some(_) => left = left.and_then(|left| left.after(&caution)),
            None => caution.clear(),
        }
        let mut lines = Vec::new();
        for hit in rest.iter().take(limit.max(1)) {
            let line = format!("\n- {}: {}", hit.skill().name(), hit.skill().summary());
            match left.and_then(|left| left.after(&line)) {
                None if lines.is_empty() => {
                    lines.push(pages::shorten(line, left.take().unwrap_or(self.limits)))
                }
                None => break,
                after => {
                    left = after;
                    lines.push(line);
                }
            }
        }
        let (opening, more) = frame(lines.len());
        opening + &lines.concat() + &more + &caution
    }
}
