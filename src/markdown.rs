//! Writes users' text into Markdown.

/// One line, in which nothing is Markdown or HTML.
pub(crate) fn as_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        match c {
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '~' | '$' => {
                escaped.extend(['\\', c])
            }
            c if c.is_control() => escaped.extend(c.escape_default()),
            c => escaped.push(c),
        }
    }
    escaped
}

/// One line as inline code, between more backticks than it has in a row.
pub(crate) fn as_code(text: &str) -> String {
    let line =
        skills_core::Printable(&Vec::from_iter(text.split_whitespace()).join(" ")).to_string();
    let marks = "`".repeat(1 + line.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    format!("{marks} {line} {marks}")
}
