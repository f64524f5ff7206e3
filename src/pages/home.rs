//! The page that lists every skill, and the one for an address that has no page.

use std::collections::HashMap;

use skills_compiler::__private::estimate_tokens;
use skills_core::SkillId;
use skills_core::layout::count;
use skills_core::near::nearest;
use skills_runtime::SkillRef;

use super::html::{Html, html};
use super::layout::{number, up};
use super::{HOME, Pages, Scope, filter, links};

/// On the page at `here`. The skill has this `place` in the catalog.
fn card(here: &str, skill: SkillRef, place: usize) -> Html {
    html!(
        "<li data-place=\"{}\"><a href=\"{}\">{}</a><p>{}</p><small>{} tokens · {}</small></li>\n",
        place.to_string(),
        links::href(here, skill.entry()),
        skill.name(),
        skill.description(),
        number(skill.entry().text().map_or(0, estimate_tokens)),
        count(skill.files().len(), "file"),
    )
}

impl Pages<'_> {
    pub(super) fn home(&self) -> String {
        let catalog = self.catalog;
        let places: HashMap<_, _> = catalog.skills().map(|skill| skill.name()).zip(0..).collect();
        let section = |id: &str, title: &str, group, skills: &[SkillRef]| {
            let cards = Html::from_iter(
                skills.iter().map(|skill| card(HOME, *skill, places[skill.name()])),
            );
            html!(
                "<section class=\"group\" id=\"{}\"><h2>{}</h2>\n{}<ul class=\"cards\">\n{}</ul></section>\n",
                id,
                title,
                self.command_list(Scope::Group(group)),
                cards
            )
        };
        let mut chips = Html::default();
        let mut sections = Html::default();
        let mut members = catalog.by_group();
        for group in catalog.groups() {
            let skills = members.remove(&Some(group)).unwrap_or_default();
            chips.push(html!(
                "<a href=\"#group-{}\">{} <small>{}</small></a> ",
                group,
                group,
                skills.len().to_string()
            ));
            sections.push(section(&format!("group-{group}"), group, Some(group), &skills));
        }
        let rest = members.remove(&None).unwrap_or_default();
        if !rest.is_empty() {
            sections.push(section(
                "other",
                if chips.is_empty() { "Skills" } else { "Other skills" },
                None,
                &rest,
            ));
        }
        let version =
            catalog.version().map(|version| format!(" · version {version}")).unwrap_or_default();
        let main = html!(
            "<h1>{}</h1>\n<p class=\"lead\">{} for your agent{}. The token counts estimate what reading a skill's SKILL.md costs.</p>\n{}\n\
<div class=\"filter\" hidden><input type=\"search\" aria-label=\"Find a skill\" placeholder=\"Describe a task, or name a skill\"><output aria-live=\"polite\"></output></div>\n\
<div class=\"results\" hidden><ul class=\"cards\"></ul><p>No skill has any of these words. Try others, or clear the box to see every skill.</p></div>\n\
<div class=\"all\"><p class=\"chips\">{}</p>\n{}</div>\n{}",
            catalog.name(),
            count(catalog.skills().len(), "skill"),
            version,
            self.command_list(Scope::All),
            chips,
            sections,
            filter::index(&catalog),
        );
        self.frame(HOME, catalog.name(), &Html::default(), &main)
    }

    /// For the path `wanted`, which has no page.
    pub fn missing(&self, wanted: &str) -> String {
        const MAX_OFFERED: usize = 6;
        let written = wanted.trim_start_matches("pages/").split('/').next().unwrap_or_default();
        let name = SkillId::from_file_name(written)
            .name
            .rsplit(':')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let near = nearest(&name, self.catalog.skills().map(|skill| skill.bare_name()));
        let mut offered = Vec::from_iter(
            self.catalog
                .skills()
                .filter(|skill| skill.bare_name() == name || Some(skill.bare_name()) == near),
        );
        if offered.is_empty() && !name.is_empty() {
            offered
                .extend(self.catalog.search(&name).iter().take(MAX_OFFERED).map(|hit| hit.skill()));
        }
        let cards = Html::from_iter(offered.iter().map(|skill| card(wanted, *skill, 0)));
        let choice = if cards.is_empty() {
            cards
        } else {
            html!("<h2>Did you mean</h2>\n<ul class=\"cards\">\n{}</ul>", cards)
        };
        let main = html!(
            "<h1>No such page</h1>\n<p class=\"lead\">Nothing is at /{}. <a href=\"{}index.html\">See all skills</a>.</p>\n{}",
            wanted,
            up(wanted),
            choice
        );
        self.frame(wanted, "No such page", &Html::default(), &main)
    }
}
