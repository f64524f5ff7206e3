//! What every page has: the frame, the style, the script and the policy that allows nothing else.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Pages;
use super::html::{Html, html};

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
    pub(super) fn frame(&self, path: &str, title: &str, trail: &Html, main: &Html) -> String {
        let stale = html!(
            r#"<p class="notice" role="status">The skills have errors, so this is their last valid version. <code>skillbake check</code> shows the errors.</p>"#
        );
        let page = html!(
            r##"<!doctype html>
<html lang="en" data-root="./{0}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{1}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{2}</title>
<link rel="icon" href="data:,">
<style>{3}</style>
</head>
<body>
<a class="skip" href="#page:main">Skip to the content</a>
<nav aria-label="Breadcrumb"><div><a href="{0}index.html">{4}</a>{5}</div></nav>
<main id="page:main">
{6}{7}
</main>
<script>{8}</script>
</body>
</html>
"##,
            up(path),
            Html::trusted(policy()),
            title,
            Html::trusted(&*STYLE),
            self.catalog.name(),
            trail,
            if self.is_stale { stale } else { Html::default() },
            main,
            Html::trusted(&*SCRIPT),
        );
        page.into_string()
    }
}
