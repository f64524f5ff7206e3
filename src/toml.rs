//! Writes values of skills.toml.

/// JSON's strings are TOML's too, but for DEL.
pub(crate) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// A glob for exactly this path. What a glob cannot spell becomes `?`.
pub(crate) fn glob(path: &str) -> String {
    let piece = |c: char| match c {
        '*' | '?' | '[' | ']' => format!("[{c}]"),
        '\\' | '{' | '!' | '\u{FFFD}' => "?".into(),
        _ => c.into(),
    };
    string(&path.chars().map(piece).collect::<String>())
}
