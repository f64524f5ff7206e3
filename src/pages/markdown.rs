//! Renders a skill's Markdown, in which raw HTML and every link that could run stay text.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use skills_core::HeadingSlugs;
use skills_runtime::{CatalogRef, FileRef};

use super::{links, path};

fn link(href: String) -> Event<'static> {
    Event::Start(Tag::Link {
        link_type: LinkType::Inline,
        dest_url: href.into(),
        title: "".into(),
        id: "".into(),
    })
}

pub(super) fn render(catalog: &CatalogRef, file: FileRef, text: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let (mut events, mut slugs) = (Vec::new(), HeadingSlugs::default());
    // What ends each link or picture that is open, and where the open heading starts.
    let (mut endings, mut heading) = (Vec::new(), 0);
    // Each repeat of a picture would hold its bytes again.
    let mut picture_bytes: usize = 8 << 20;
    for event in Parser::new_ext(text.trim_start_matches('\u{feff}'), options) {
        let is_image = matches!(event, Event::Start(Tag::Image { .. }));
        let event = match event {
            Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            Event::Start(
                Tag::Link { link_type, dest_url, title, id }
                | Tag::Image { link_type, dest_url, title, id },
            ) => {
                let destination = if link_type == LinkType::Email {
                    format!("mailto:{dest_url}")
                } else {
                    dest_url.to_string()
                };
                let shown = (is_image && picture_bytes > 0).then(|| {
                    links::image(links::find(catalog, file, &links::decoded_path(&destination))?.0)
                });
                let is_nested = endings.contains(&Event::End(TagEnd::Link));
                let (start, end) =
                    match (shown.flatten(), links::target(catalog, file, &destination)) {
                        (Some(data), _) => {
                            picture_bytes = picture_bytes.saturating_sub(data.len());
                            (
                                Event::Start(Tag::Image {
                                    link_type,
                                    dest_url: data.into(),
                                    title,
                                    id,
                                }),
                                Event::End(TagEnd::Image),
                            )
                        }
                        _ if is_nested => (Event::Text("".into()), Event::Text("".into())),
                        (None, Some(href)) => (link(href), Event::End(TagEnd::Link)),
                        (None, None) => (
                            Event::Text("".into()),
                            Event::Text(format!(" ({destination})").into()),
                        ),
                    };
                endings.push(end);
                start
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                endings.pop().unwrap_or(Event::Text("".into()))
            }
            // Skills often name a file in inline code, and not in a link.
            Event::Code(code) if endings.is_empty() && code.contains('.') => {
                match links::find(catalog, file, &code) {
                    Some((named, false)) if path(named) != path(file) => {
                        events.extend([link(links::href(&path(file), named)), Event::Code(code)]);
                        Event::End(TagEnd::Link)
                    }
                    _ => Event::Code(code),
                }
            }
            Event::Start(Tag::Heading { .. }) => {
                heading = events.len();
                event
            }
            Event::End(TagEnd::Heading(_)) => {
                let words =
                    String::from_iter(events[heading..].iter().filter_map(|event| match event {
                        Event::Text(words) | Event::Code(words) => Some(&**words),
                        _ => None,
                    }));
                if let Some(Event::Start(Tag::Heading { id, .. })) = events.get_mut(heading) {
                    *id = Some(slugs.add(&words).into());
                }
                event
            }
            event => event,
        };
        events.push(event);
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
