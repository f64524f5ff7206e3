//! What `search_skills` says.

use skills_core::wording::READ_TOOL;

use super::{Tools, pages};

impl Tools {
    /// The text of `search_skills`: up to `limit` results after `offset`, and no more than fit a page.
    pub fn search(&self, query: &str, offset: usize, limit: usize) -> String {
        let catalog = self.catalog.get();
        let mut hits = catalog.search(query);
        hits.retain(|hit| self.shows(hit.skill()));
        let (total, rest) = (hits.len(), hits.get(offset..).unwrap_or_default());
        if total == 0 {
            return "No skill matches. Try other words, or an empty query to list every skill."
                .into();
        }
        if rest.is_empty() {
            return format!("There are only {total} results. Use a smaller offset.");
        }
        let prefix = catalog.menu().tool_prefix;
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
        let mut left = self.room.after(&longest_opening).and_then(|left| left.after(&longest_more));
        let mut lines = Vec::new();
        for hit in rest.iter().take(limit.max(1)) {
            let line = format!("\n- {}: {}", hit.skill().name(), hit.skill().summary());
            match left.and_then(|left| left.after(&line)) {
                None if lines.is_empty() => {
                    lines.push(pages::shorten(line, left.take().unwrap_or(self.room)))
                }
                None => break,
                after => {
                    left = after;
                    lines.push(line);
                }
            }
        }
        let (opening, more) = frame(lines.len());
        opening + &lines.concat() + &more
    }
}
