//! The values that a template is filled with.

pub(super) struct Placeholders {
    pub name: String,
    pub summary: Option<String>,
    pub description: Option<String>,
    pub date: String,
    pub commit: String,
}

impl Placeholders {
    pub const KEYS: [&str; 5] = ["name", "summary", "description", "date", "commit"];

    pub fn value(&self, key: &str) -> String {
        let about = || format!("Use when a task calls for {}.", self.name.replace('-', " "));
        match key {
            "name" => self.name.clone(),
            "summary" => self.summary.clone().unwrap_or_else(about),
            "description" => {
                self.description.clone().or_else(|| self.summary.clone()).unwrap_or_else(about)
            }
            "date" => self.date.clone(),
            _ => self.commit.clone(),
        }
    }

    /// Replaces each key between `open` and `close`, in one pass so that a value stays as it is.
    pub fn fill(&self, text: &str, open: &str, close: &str) -> String {
        replace(text, open, close, |key| self.value(key))
    }
}

pub(super) fn replace(
    text: &str,
    open: &str,
    close: &str,
    value: impl Fn(&str) -> String,
) -> String {
    let mut pieces = text.split(open);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |filled, piece| match piece.split_once(close) {
        Some((key, rest)) if Placeholders::KEYS.contains(&key.trim()) => {
            filled + &value(key.trim()) + rest
        }
        _ => filled + open + piece,
    })
}
