//! Renders a skill's Markdown, in which raw HTML and every link that could run stay text.

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};
use skills_compiler::__private::{Anchor, Anchors};
use skills_runtime::{CatalogRef, FileRef};

use super::layout::escape;
use super::links::{self, Fragments};
use super::path;

/// Each repeat of a picture holds its bytes again, so a page has only so many.
const PICTURE_BYTES: usize = 8 << 20;

fn link(href: String) -> Event<'static> {
    Event::Start(Tag::Link {
        link_type: LinkType::Inline,
        dest_url: href.into(),
        title: "".into(),
        id: "".into(),
    })
}

fn nothing() -> Event<'static> {
    Event::Text("".into())
}

/// The Markdown of `file`, which starts at `body`.
pub(super) fn render<'c>(catalog: &CatalogRef<'c>, file: FileRef<'c>, body: usize) -> String {
    let text = file.text().unwrap_or_default();
    let markdown = text[body..].trim_start_matches('\u{feff}');
    let origin = text.len() - markdown.len();
    let anchors = Anchors::of(text);
    let mut renderer = Renderer {
        catalog,
        file,
        anchors: anchors.all(),
        fragments: Fragments::default(),
        endings: Vec::new(),
        picture_bytes: PICTURE_BYTES,
    };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let events = Parser::new_ext(markdown, options).into_offset_iter();
    let events = events
        .flat_map(|(event, span)| renderer.convert(event, origin + span.start, origin + span.end));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

struct Renderer<'a, 'c> {
    catalog: &'a CatalogRef<'c>,
    file: FileRef<'c>,
    /// Those that are still to come.
    anchors: &'a [Anchor],
    fragments: Fragments,
    /// What ends each link or picture that is open.
    endings: Vec<Event<'static>>,
    picture_bytes: usize,
}

impl Renderer<'_, '_> {
    fn convert<'e>(&mut self, mut event: Event<'e>, start: usize, end: usize) -> Vec<Event<'e>> {
        let mut events = Vec::new();
        match &mut event {
            Event::Start(Tag::Heading { id, .. }) => {
                events = self.anchors_before(start);
                if let [anchor, rest @ ..] = self.anchors
                    && anchor.offset == start
                {
                    *id = Some(anchor.id.clone().into());
                    self.anchors = rest;
                }
            }
            Event::Text(_) | Event::Code(_) | Event::Html(_) | Event::InlineHtml(_)
                if !self.endings.contains(&Event::End(TagEnd::Image)) =>
            {
                events = self.anchors_before(end)
            }
            _ => {}
        }
        let converted = match event {
            Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                self.open_link(&format!("mailto:{dest_url}"))
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.open_link(&dest_url),
            Event::Start(Tag::Image { dest_url, title, .. }) => self.open_picture(&dest_url, title),
            Event::End(TagEnd::Link | TagEnd::Image) => self.endings.pop().unwrap_or(nothing()),
            // Skills often name a file in inline code, and not in a link.
            Event::Code(code) if self.endings.is_empty() && code.contains('.') => {
                match links::find(self.catalog, self.file, &code) {
                    Some((named, false)) if path(named) != path(self.file) => {
                        events.extend([
                            link(links::href(&path(self.file), named)),
                            Event::Code(code),
                        ]);
                        Event::End(TagEnd::Link)
                    }
                    _ => Event::Code(code),
                }
            }
            event => event,
        };
        events.push(converted);
        events
    }

    /// An empty element for each anchor before `offset` that no heading has taken.
    fn anchors_before(&mut self, offset: usize) -> Vec<Event<'static>> {
        let (passed, rest) =
            self.anchors.split_at(self.anchors.partition_point(|anchor| anchor.offset < offset));
        self.anchors = rest;
        let element = |anchor: &Anchor| {
            Event::InlineHtml(format!(r#"<span id="{}"></span>"#, escape(&anchor.id)).into())
        };
        passed.iter().map(element).collect()
    }

    fn open_link(&mut self, destination: &str) -> Event<'static> {
        let is_nested = self.endings.contains(&Event::End(TagEnd::Link));
        let (start, end) =
            match links::target(self.catalog, self.file, destination, &mut self.fragments) {
                _ if is_nested => (nothing(), nothing()),
                Some(href) => (link(href), Event::End(TagEnd::Link)),
                None => (nothing(), Event::Text(format!(" ({destination})").into())),
            };
        self.endings.push(end);
        start
    }

    fn open_picture<'e>(&mut self, destination: &str, title: CowStr<'e>) -> Event<'e> {
        let found = links::find(self.catalog, self.file, &links::decoded_path(destination));
        let Some(data) =
            found.filter(|_| self.picture_bytes > 0).and_then(|(file, _)| links::image(file))
        else {
            return self.open_link(destination);
        };
        self.picture_bytes = self.picture_bytes.saturating_sub(data.len());
        self.endings.push(Event::End(TagEnd::Image));
        Event::Start(Tag::Image {
            link_type: LinkType::Inline,
            dest_url: data.into(),
            title,
            id: "".into(),
        })
    }
}
