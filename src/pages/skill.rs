//! The page of a skill, and that of each of its other files.

use serde_json::Value;
use skills_compiler::__private::{estimate_tokens, is_too_dense, split_at_fences};
use skills_core::FileKind;
use skills_core::layout::count;
use skills_runtime::{CatalogRef, FileRef, SkillRef};

use super::html::{Html, breakable, html};
use super::layout::{number, up};
use super::{Pages, Scope, links, markdown, path};
use crate::powers;

fn size(file: FileRef) -> String {
    match file.text() {
        Some(text) => format!("{} tokens", number(estimate_tokens(text))),
        None => format!("{} bytes", number(file.bytes().len() as u64)),
    }
}

fn source(text: &str) -> Html {
    html!("<pre><code>{}</code></pre>", text)
}

/// What the skill may do, for its page at `here`.
fn powers(here: &str, skill: SkillRef, catalog: &CatalogRef) -> Html {
    const MAX_SCRIPTS: usize = 3;
    let fields: Value = serde_json::from_str(skill.frontmatter_json()).unwrap_or_default();
    let mut rows = Html::default();
    for key in powers::FIELDS.into_iter().filter(|key| !fields[key].is_null()) {
        rows.push(html!(
            "<dt>{}</dt><dd><code>{}</code></dd>\n",
            key,
            fields[key].as_str().map_or(fields[key].to_string(), str::to_owned)
        ));
    }
    for command in powers::commands(skill) {
        rows.push(html!("<dt>Runs on loading</dt><dd><code>{}</code></dd>\n", command));
    }
    let scripts = Vec::from_iter(
        skill.files().filter(|file| file.kind() == FileKind::Script || file.is_executable()),
    );
    let mut named = Html::default();
    for (number, file) in scripts.iter().take(MAX_SCRIPTS).enumerate() {
        named.push(html!(
            r#"{}<a href="{}">{}</a>"#,
            if number > 0 { ", " } else { "" },
            links::href(here, *file),
            breakable(file.path())
        ));
    }
    if scripts.len() > MAX_SCRIPTS {
        named.push(html!(
            r##" and <a href="#page:files">{} more</a>"##,
            (scripts.len() - MAX_SCRIPTS).to_string()
        ));
    }
    if !named.is_empty() {
        rows.push(html!("<dt>Scripts</dt><dd>{}</dd>\n", named));
    }
    let linked = Vec::from_iter(skill.siblings().filter_map(|name| catalog.skill(name)));
    let names = linked.iter().map(|other| {
        html!(r#"<a href="{}">{}</a> "#, links::href(here, other.entry()), other.name())
    });
    if !linked.is_empty() {
        rows.push(html!("<dt>Brings along</dt><dd>{}</dd>\n", Html::from_iter(names)));
    }
    if rows.is_empty() {
        rows
    } else {
        html!(r#"<dl class="commands powers" aria-label="What this skill may do">{}</dl>"#, rows)
    }
}

impl Pages<'_> {
    fn content(&self, file: FileRef) -> Html {
        match (file.text(), links::image(file)) {
            (Some(text), _) if file.kind() == FileKind::Markdown && !is_too_dense(text) => {
                let body = split_at_fences(text).map_or(0, |parts| parts.body);
                html!(
                    "<details><summary>Source, as the agent reads it</summary>{}</details>{}",
                    source(text),
                    markdown::render(&self.catalog, file, body)
                )
            }
            (Some(text), _) => source(text),
            (None, Some(image)) => html!(r#"<img src="{}" alt="{}">"#, image, file.path()),
            (None, None) if file.kind() == FileKind::Picture => {
                html!("<p>This picture is too large to show here. It comes with the skill.</p>")
            }
            (None, None) => html!(
                "<p>This is a binary file ({}). It comes with the skill.</p>",
                file.media_type()
            ),
        }
    }

    pub(super) fn of_file(&self, file: FileRef) -> String {
        let skill = file.skill();
        let here = path(file);
        let content = self.content(file);
        if file.path() != skills_core::ENTRY {
            let title = breakable(file.path());
            let trail = html!(
                r#" / <a href="{}">{}</a> / {}"#,
                links::href(&here, skill.entry()),
                skill.name(),
                title
            );
            let main = html!(
                "<h1 class=\"file\">{}</h1>\n<p class=\"lead\">{}</p>\n<article>{}</article>",
                title,
                size(file),
                content
            );
            return self.frame(&here, &file.to_string(), &trail, &main);
        }
        let row = |file: FileRef| {
            html!(
                "<li><a href=\"{}\">{}</a> <small>{}</small></li>\n",
                links::href(&here, file),
                breakable(file.path()),
                size(file)
            )
        };
        let groups = skill.groups().filter(|own| self.groups.contains(own));
        let chips = Html::from_iter(groups.map(|group| {
            html!("<a href=\"{}index.html#group-{}\">{}</a> ", up(&here), group, group)
        }));
        let main = html!(
            "<h1>{}</h1>\n<p class=\"chips\"><a class=\"to-files\" href=\"#page:files\">{}</a> {}</p>\n{}\n<p class=\"lead\">{}</p>\n{}\n\
<div class=\"columns\">\n<article>{}</article>\n<aside id=\"page:files\"><h2>Files</h2><ul>{}</ul></aside>\n</div>",
            skill.name(),
            count(skill.files().len(), "file"),
            chips,
            powers(&here, skill, &self.catalog),
            skill.description(),
            self.command_list(Scope::Skill(skill)),
            content,
            Html::from_iter(skill.files().map(row)),
        );
        self.frame(
            &here,
            &format!("{} · {}", skill.name(), self.catalog.name()),
            &html!(" / {}", skill.name()),
            &main,
        )
    }
}
