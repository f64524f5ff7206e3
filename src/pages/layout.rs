//! What every page has: the frame, the style, the script and the policy that allows nothing else.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use skills_runtime::SkillRef;

use super::Pages;

/// Stands for the pages' own address in a command.
pub(crate) const ADDRESS: &str = "\0";

/// A checkout on Windows may have changed their line ends, and a pack's bytes must not depend on that.
static STYLE: LazyLock<String> = LazyLock::new(|| include_str!("style.css").replace('\r', ""));
static SCRIPT: LazyLock<String> = LazyLock::new(|| include_str!("script.js").replace('\r', ""));

/// The Content-Security-Policy: our one script runs, and nothing is fetched.
pub(crate) fn policy() -> &'static str {
    static POLICY: LazyLock<String> = LazyLock::new(|| {
        let hex = skills_core::sha256_hex(SCRIPT.as_bytes());
        let bytes = (0..hex.len())
            .step_by(2)
            .filter_map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok());
        let digest = BASE64_STANDARD.encode(Vec::from_iter(bytes));
        format!(
            "default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
        )
    });
    &POLICY
}

/// For an element's text, or an attribute in double quotes.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut escaped, text);
    escaped
}

/// With a comma between the thousands.
pub(super) fn number(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", self::number(number / 1000), number % 1000)
    }
}

/// The way from the page at `path` up to the home page's folder.
pub(super) fn up(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

impl Pages<'_> {
    /// `title` is text. `trail` and `main` are HTML.
    pub(super) fn frame(&self, path: &str, title: &str, trail: &str, main: &str) -> String {
        let up = up(path);
        let title = escape(title);
        let name = escape(self.catalog.name());
        let policy = policy();
        let style = &*STYLE;
        let script = &*SCRIPT;
        format!(
            r##"<!doctype html>
<html lang="en" data-root="./{up}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<a class="skip" href="#page:main">Skip to the content</a>
<nav aria-label="Breadcrumb"><div><a href="{up}index.html">{name}</a>{trail}</div></nav>
<main id="page:main">
{main}
</main>
<script>{script}</script>
</body>
</html>
"##
        )
    }

    pub(super) fn command_list(&self, skill: Option<SkillRef>) -> String {
        let address = format!(r#"<span class="address">{}</span>"#, escape(self.address));
        let item = |(purpose, command): super::Command| {
            format!(
                "<dt>{purpose}</dt><dd><code>{}</code></dd>\n",
                escape(&command).replace(ADDRESS, &address)
            )
        };
        format!(
            r#"<dl class="commands">{}</dl>"#,
            String::from_iter((self.commands)(skill).into_iter().map(item))
        )
    }
}
