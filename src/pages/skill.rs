//! The page of a skill, and that of each of its other files.

use skills_compiler::__private::{estimate_tokens, is_too_dense, split_at_fences};
use skills_core::FileKind;
use skills_runtime::FileRef;

use super::layout::{escape, number, up};
use super::{Pages, links, markdown, path};

fn size(file: FileRef) -> String {
    match file.text() {
        Some(text) => format!("{} tokens", number(estimate_tokens(text))),
        None => format!("{} bytes", number(file.bytes().len() as u64)),
    }
}

fn source(text: &str) -> String {
    format!("<pre><code>{}</code></pre>", escape(text))
}

impl Pages<'_> {
    fn content(&self, file: FileRef) -> String {
        match (file.text(), links::image(file)) {
            (Some(text), _) if file.kind() == FileKind::Markdown && !is_too_dense(text) => {
                let (front, body) = split_at_fences(text)
                    .map_or((None, 0), |parts| (Some(&text[parts.yaml]), parts.body));
                let front = front.map(|yaml| {
                    format!("<details><summary>Frontmatter</summary>{}</details>", source(yaml))
                });
                front.unwrap_or_default() + &markdown::render(&self.catalog, file, body)
            }
            (Some(text), _) => source(text),
            (None, Some(image)) => format!(r#"<img src="{image}" alt="{}">"#, escape(file.path())),
            (None, None) => format!(
                "<p>This is a binary file ({}). It comes with the skill.</p>",
                escape(file.media_type())
            ),
        }
    }

    pub(super) fn of_file(&self, file: FileRef) -> String {
        let skill = file.skill();
        let here = path(file);
        let content = self.content(file);
        let name = escape(skill.name());
        let title = escape(file.path());
        if file.path() != skills_core::ENTRY {
            let trail = format!(
                r#" / <a href="{}">{name}</a> / {title}"#,
                links::href(&here, skill.entry())
            );
            let main = format!(
                "<h1 class=\"file\">{title}</h1>\n<p class=\"lead\">{}</p>\n<article>{content}</article>",
                size(file)
            );
            return self.frame(&here, &file.to_string(), &trail, &main);
        }
        let row = |file: FileRef| {
            format!(
                "<li><a href=\"{}\">{}</a> <small>{}</small></li>\n",
                links::href(&here, file),
                escape(file.path()),
                size(file)
            )
        };
        let groups = skill.groups().filter(|own| self.groups.contains(own)).map(escape);
        let chips = String::from_iter(groups.map(|group| {
            format!("<a href=\"{}index.html#group-{group}\">{group}</a> ", up(&here))
        }));
        let main = format!(
            r#"<h1>{name}</h1>
<p class="lead">{}</p>
<p class="chips">{chips}</p>
{}
<div class="columns">
<article>{content}</article>
<aside id="page:files"><h2>Files</h2><ul>{}</ul></aside>
</div>"#,
            escape(skill.description()),
            self.command_list(Some(skill)),
            String::from_iter(skill.files().map(row)),
        );
        self.frame(
            &here,
            &format!("{} · {}", skill.name(), self.catalog.name()),
            &format!(" / {name}"),
            &main,
        )
    }
}
