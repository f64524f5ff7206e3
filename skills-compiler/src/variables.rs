//! `$VAR` in the paths that macros are given.

/// Replaces each `$VAR` and `${VAR}` in `path`, and `$$` with `$`. Also returns the names used.
pub fn expand_variables(
    path: &str,
    value_of: impl Fn(&str) -> Option<String>,
) -> Result<(String, Vec<String>), String> {
    let mut expanded = String::new();
    let mut names = Vec::new();
    let mut rest = path;
    while let Some((before, after)) = rest.split_once('$') {
        expanded.push_str(before);
        if let Some(after) = after.strip_prefix('$') {
            expanded.push('$');
            rest = after;
            continue;
        }
        let end =
            after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len());
        let name;
        (name, rest) = after
            .strip_prefix('{')
            .and_then(|inner| inner.split_once('}'))
            .unwrap_or(after.split_at(end));
        if name.is_empty() {
            return Err(
                "`$` must be followed by a variable's name; write `$$` for the sign itself".into(),
            );
        }
        let unset = || {
            format!(
                "`{name}` is not set: set it in the environment, or with `cargo::rustc-env` in build.rs"
            )
        };
        expanded.push_str(&value_of(name).ok_or_else(unset)?);
        names.push(name.to_owned());
    }
    Ok((expanded + rest, names))
}
