//! Lets an LLM pick from the menu that an agent sees.

use serde_json::json;
use skills_core::wording::DEFAULT_SEARCH_LIMIT;
use skills_runtime::tools::Tools;
use skills_runtime::{Catalog, Skill};

use super::chat::{Chat, Reply};
use super::pick::{Pick, RouteBy};
use crate::Result;

const TASK: &str = "You route a user's request to a skill. Below is what an agent is shown. \
    Reply with the name of the one skill to read for the request, or with none. Reply with nothing else.";

const QUESTION: &str = "Which skill is for this request? Give only its name, or none.";

pub(crate) struct Judge(Chat);

impl Judge {
    /// `progress` hears of each request and each retry, since a run can take minutes.
    pub fn new(url: &str, model: &str, progress: fn(&str)) -> Result<Self> {
        Chat::new(url, model, progress).map(Self)
    }

    pub(super) fn tell(&self, progress: &str) {
        (self.0.progress)(progress);
    }

    pub(super) fn pick(&self, catalog: &Catalog, menu: RouteBy, phrase: &str) -> Result<Pick> {
        let mut shown = catalog.tool_description().to_owned();
        let mut offered: Vec<Skill> = catalog.skills().filter(Skill::is_routed).collect();
        if menu == RouteBy::Descriptions {
            let line = |skill: &Skill| {
                format!("- {}: {}\n", skill.name(), skill.description().replace('\n', " "))
            };
            shown = offered.iter().map(line).collect();
        } else if catalog.is_searched() {
            let hits = catalog.search(phrase);
            shown = format!(
                "{shown}\n\n{}",
                Tools::new(catalog).search(phrase, 0, DEFAULT_SEARCH_LIMIT)
            );
            offered = hits.iter().take(DEFAULT_SEARCH_LIMIT).map(|hit| hit.skill()).collect();
        }
        // Given the bare phrase, a small model carries the request out instead of routing it.
        let question = format!("Request: {phrase:?}\n\n{QUESTION}");
        let messages = json!([{"role": "system", "content": format!("{TASK}\n\n{shown}")}, {"role": "user", "content": question}]);
        let content = match self.0.ask(&messages)? {
            Reply::Said(content) => content,
            Reply::Unusable(why) => return Ok(Pick::Unusable(why)),
        };
        let answer = content
            .rsplit("</think>")
            .next()
            .unwrap_or(&content)
            .trim_matches(|c: char| !c.is_alphanumeric());
        Ok(match offered.iter().find(|skill| skill.name().eq_ignore_ascii_case(answer)) {
            Some(skill) => Pick::Skill(skill.name()),
            None if answer.eq_ignore_ascii_case("none") => Pick::Nothing,
            None => Pick::Unusable(format!("not on the menu: {}", self.0.quote(&content))),
        })
    }
}
