//! Skills as prompts, which hosts show as slash commands.

use std::collections::HashSet;

use rmcp::model::{
    GetPromptResult, JsonObject, PaginatedRequestParams, Prompt, PromptArgument, PromptMessage,
    Role,
};
use rmcp::{ErrorData, ServerHandler};
use skills_core::hosts::{Mcp, Prompts};
use skills_core::tables::SkillCell;
use skills_core::wording::{BREAK, READ_TOOL};

use super::{Context, paging};
use crate::SkillRef;
use crate::tools::Tools;

const ARGUMENT: &str = "arguments";

pub(super) fn offered(tools: &Tools) -> impl Iterator<Item = SkillRef<'_>> {
    tools.skills().filter(|skill| skill.number(SkillCell::Prompted) != 0)
}

fn description<'a>(skill: &SkillRef<'a>) -> &'a str {
    if skill.summary().is_empty() { skill.description() } else { skill.summary() }
}

pub(super) fn kind_for(client: &str) -> Prompts {
    Mcp::of_client(client).map_or(Prompts::AsSent, |host| host.prompts)
}

pub(super) fn prompt(skill: SkillRef, kind: Prompts) -> Prompt {
    let argument = PromptArgument::new(ARGUMENT)
        .with_description("What to use the skill on")
        .with_required(kind == Prompts::NeedsRequiredArgument);
    Prompt::new(skill.name(), Some(description(&skill)), Some(vec![argument]))
}

/// The whole answer for SKILL.md. Arguments come after it, so that its own text stays as it is.
pub(super) fn get(
    tools: &Tools,
    skill: SkillRef,
    arguments: Option<&JsonObject>,
    kind: Prompts,
) -> GetPromptResult {
    let catalog = tools.catalog.get();
    let name = skill.name();
    let mut text = match kind {
        // A name and a tool's prefix hold nothing that a template would act on.
        Prompts::Template => {
            let prefix = catalog.tool_prefix();
            format!(
                "The user asks for a skill: pass \"{name}\" to the {prefix}{READ_TOOL} tool now, and follow what it returns."
            )
        }
        _ => catalog.read(name).map_or_else(|miss| miss.to_string(), |hit| tools.whole(hit)),
    };
    let given = arguments.and_then(|arguments| arguments.get(ARGUMENT)?.as_str());
    if let Some(given) = given.filter(|given| !given.trim().is_empty()) {
        text = format!("{text}{BREAK}ARGUMENTS: {given}");
    }
    GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)])
        .with_description(description(&skill))
}

/// The names of the wrapped server's own prompts, which win a clash.
pub(super) async fn their_names(
    server: &impl ServerHandler,
    context: &Context,
) -> Result<HashSet<String>, ErrorData> {
    let mut names = HashSet::new();
    let mut cursors = HashSet::new();
    let mut request = None;
    loop {
        let page = paging::their_page(
            server.list_prompts(request, context.clone()).await,
            false,
            super::cache::Cache::NONE,
        )?;
        names.extend(page.prompts.into_iter().map(|prompt| prompt.name));
        match page.next_cursor.filter(|cursor| cursors.insert(cursor.clone())) {
            Some(cursor) => {
                request = Some(PaginatedRequestParams::default().with_cursor(Some(cursor)))
            }
            None => return Ok(names),
        }
    }
}
