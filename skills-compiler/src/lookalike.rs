//! Characters that look like syntax, as pasted text and CJK keyboards give them.

/// How to fix `line`, if such a character stands in or right after its key.
pub(crate) fn help(line: &str) -> Option<&'static str> {
    let (key, rest) = line.split_at(line.find(|c: char| !c.is_ascii())?);
    if key.split_once([':', '=']).is_some_and(|(_, value)| !value.trim().is_empty()) {
        return None;
    }
    match rest.chars().next()? {
        '：' | '＝' => Some("a full-width `：` or `＝` follows a key here: type the ASCII one"),
        c if c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}') => {
            Some("a no-break or other unusual space stands by a key here: type a plain space")
        }
        _ => None,
    }
}

/// The same for the line at `at` or the one above, since a parser may notice a line late.
pub(crate) fn help_near(text: &str, at: usize) -> Option<&'static str> {
    let end = text.get(at..)?.find('\n').map_or(text.len(), |length| at + length);
    text[..end].trim_start_matches('\u{feff}').rsplit('\n').take(2).find_map(help)
}
