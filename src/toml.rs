//! Writes values of skills.toml.

pub(crate) use skills_compiler::__private::toml_string as string;

/// A glob for exactly this path. What a glob cannot spell becomes `?`.
pub(crate) fn glob(path: &str) -> String {
    let piece = |c: char| match c {
        '*' | '?' | '[' | ']' => format!("[{c}]"),
        '\\' | '{' | '!' | '\u{FFFD}' => "?".into(),
        _ => c.into(),
    };
    string(&path.chars().map(piece).collect::<String>())
}
