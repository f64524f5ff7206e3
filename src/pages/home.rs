//! The page that lists every skill.

use skills_compiler::__private::estimate_tokens;
use skills_core::layout::count;
use skills_runtime::SkillRef;

use super::layout::{escape, number};
use super::{HOME, Pages, links};

fn card(skill: SkillRef) -> String {
    let tokens = number(skill.entry().text().map_or(0, estimate_tokens));
    format!(
        "<li><a href=\"{}\">{}</a><p>{}</p><small>{tokens} tokens · {}</small></li>\n",
        links::href(HOME, skill.entry()),
        escape(skill.name()),
        escape(skill.description()),
        count(skill.files().len(), "file"),
    )
}

fn section(id: &str, title: &str, skills: &[SkillRef]) -> String {
    let cards = String::from_iter(skills.iter().copied().map(card));
    format!(
        "<section class=\"group\" id=\"{id}\"><h2>{title}</h2>\n<ul class=\"cards\">\n{cards}</ul></section>\n"
    )
}

impl Pages<'_> {
    pub(super) fn home(&self) -> String {
        let catalog = self.catalog;
        let mut chips = String::new();
        let mut sections = String::new();
        let mut members = catalog.by_group();
        for group in catalog.groups() {
            let skills = members.remove(&Some(group)).unwrap_or_default();
            let group = escape(group);
            chips +=
                &format!("<a href=\"#group-{group}\">{group} <small>{}</small></a> ", skills.len());
            sections += &section(&format!("group-{group}"), &group, &skills);
        }
        let rest = members.remove(&None).unwrap_or_default();
        if !rest.is_empty() {
            sections +=
                &section("other", if chips.is_empty() { "Skills" } else { "Other skills" }, &rest);
        }
        let version = catalog
            .version()
            .map(|version| format!(" · version {}", escape(version)))
            .unwrap_or_default();
        let main = format!(
            r#"<h1>{}</h1>
<p class="lead">{} for your agent{version}. The token counts estimate what reading a skill's SKILL.md costs.</p>
{}
<div class="filter" hidden><input type="search" aria-label="Filter the skills" placeholder="Filter by name, description or group"><output aria-live="polite"></output></div>
<p class="chips">{chips}</p>
{sections}"#,
            escape(catalog.name()),
            count(catalog.skills().len(), "skill"),
            self.command_list(None),
        );
        self.frame(HOME, catalog.name(), "", &main)
    }
}
