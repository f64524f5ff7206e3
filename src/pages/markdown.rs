//! Renders a skill's Markdown, in which raw HTML and every link that could run stay text.

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};
use skills_compiler::__private::{Anchor, Anchors};
use skills_runtime::{CatalogRef, FileRef};

use super::html::{Html, html};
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
pub(super) fn render<'c>(catalog: &CatalogRef<'c>, file: FileRef<'c>, body: usize) -> Html {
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
        is_in_heading: false,
        is_in_cell: false,
        is_in_anchor: false,
    };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let events = Parser::new_ext(markdown, options).into_offset_iter();
    let events = events
        .flat_map(|(event, span)| renderer.convert(event, origin + span.start, origin + span.end));
    let mut markup = String::new();
    pulldown_cmark::html::push_html(&mut markup, events);
    Html::trusted(markup)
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
    is_in_heading: bool,
    is_in_cell: bool,
    /// After an `<a id="x">`, whose end is not shown either.
    is_in_anchor: bool,
}

/// Whether `tag` opens an `<a>` that is a place to link to, and no link.
fn is_bare_anchor(tag: &str) -> bool {
    let tag = tag.to_lowercase();
    tag.starts_with("<a ")
        && (tag.contains(" id=") || tag.contains(" name="))
        && !tag.contains("href")
}

impl Renderer<'_, '_> {
    fn convert<'e>(&mut self, mut event: Event<'e>, start: usize, end: usize) -> Vec<Event<'e>> {
        let mut events = Vec::new();
        match &mut event {
            Event::End(TagEnd::Heading(_)) => self.is_in_heading = false,
            Event::Start(Tag::TableCell) => self.is_in_cell = true,
            Event::End(TagEnd::TableCell) => self.is_in_cell = false,
            Event::Start(Tag::Heading { id, .. }) => {
                self.is_in_heading = true;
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
            Event::InlineHtml(tag) if is_bare_anchor(&tag) => {
                self.is_in_anchor = true;
                nothing()
            }
            Event::InlineHtml(tag)
                if tag.eq_ignore_ascii_case("</a>") && std::mem::take(&mut self.is_in_anchor) =>
            {
                nothing()
            }
            Event::InlineHtml(tag)
                if self.is_in_cell
                    && ["<br>", "<br/>"]
                        .contains(&tag.replace(' ', "").to_lowercase().as_str()) =>
            {
                Event::HardBreak
            }
            Event::Text(text) if self.is_in_heading && text.ends_with('}') => {
                match text.rsplit_once("{#").filter(|(_, id)| !id.contains(' ')) {
                    // Links to it lead to the heading's own id.
                    Some((title, _)) => Event::Text(title.trim_end().to_owned().into()),
                    None => Event::Text(text),
                }
            }
            Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
            // Their ids must not be taken for a heading's.
            Event::FootnoteReference(name) => {
                Event::FootnoteReference(format!("note:{name}").into())
            }
            Event::Start(Tag::FootnoteDefinition(name)) => {
                Event::Start(Tag::FootnoteDefinition(format!("note:{name}").into()))
            }
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                self.open_link(&format!("mailto:{dest_url}"))
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.open_link(&dest_url),
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                let (note, start) = self.open_picture(&dest_url, title);
                events.extend(note);
                start
            }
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
            Event::InlineHtml(html!(r#"<span id="{}"></span>"#, anchor.id).into_string().into())
        };
        passed.iter().filter(|anchor| !anchor.id.starts_with("page:")).map(element).collect()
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

    /// It may come with a note on why it is only a link.
    fn open_picture<'e>(
        &mut self,
        destination: &str,
        title: CowStr<'e>,
    ) -> (Option<Event<'e>>, Event<'e>) {
        let found = links::find(self.catalog, self.file, &links::decoded_path(destination));
        let Some(data) =
            found.filter(|_| self.picture_bytes > 0).and_then(|(file, _)| links::image(file))
        else {
            let is_picture =
                found.is_some_and(|(file, _)| file.kind() == skills_core::FileKind::Picture);
            return (
                is_picture
                    .then(|| Event::Text("(A picture that is too large to show here) ".into())),
                self.open_link(destination),
            );
        };
        self.picture_bytes = self.picture_bytes.saturating_sub(data.len());
        self.endings.push(Event::End(TagEnd::Image));
        (
            None,
            Event::Start(Tag::Image {
                link_type: LinkType::Inline,
                dest_url: data.into(),
                title,
                id: "".into(),
            }),
        )
    }
}
