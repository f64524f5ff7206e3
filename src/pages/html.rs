//! Markup in which all text is escaped, unless it is markup already.

use std::borrow::Cow;

#[derive(Clone, Default)]
pub(super) struct Html(String);

impl Html {
    /// For markup of our own, or what the Markdown renderer has escaped.
    pub fn trusted(markup: impl Into<String>) -> Self {
        Self(markup.into())
    }

    pub fn into_string(self) -> String {
        self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, other: Self) {
        self.0 += &other.0;
    }
}

impl FromIterator<Self> for Html {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

/// What can stand in an element, or in an attribute in double quotes.
pub(super) trait Render {
    fn render(&self) -> Cow<'_, str>;
}

impl Render for Html {
    fn render(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.0)
    }
}

impl Render for str {
    fn render(&self) -> Cow<'_, str> {
        let mut escaped = String::new();
        // Writing to a string cannot fail.
        let _ = pulldown_cmark_escape::escape_html(&mut escaped, self);
        escaped.into()
    }
}

/// As `format!`, with positional arguments only. `concat!` keeps a name in the text from being taken unescaped.
macro_rules! html {
    ($markup:literal $(, $argument:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::pages::html::Render as _;
        $crate::pages::html::Html::trusted(format!(concat!($markup) $(, $argument.render())*))
    }};
}
pub(super) use html;

/// A path that may break after each slash.
pub(super) fn breakable(path: &str) -> Html {
    path.split_inclusive('/').map(|part| html!("{}<wbr>", part)).collect()
}

#[test]
fn text_is_escaped_once() {
    assert_eq!(
        html!("<p>{}</p>", html!(r#"<a title="{}">"#, "\"<&")).into_string(),
        r#"<p><a title="&quot;&lt;&amp;"></p>"#
    );
}
