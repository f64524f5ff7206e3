//! `read_skill` and `search_skills`.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool};
use serde_json::Value;
use skills_core::render;
use skills_core::tables::FileCell;
use skills_core::wording::{
    BREAK, DEFAULT_SEARCH_LIMIT, MAX_SEARCH_LIMIT, READ_ARGUMENT, READ_TOOL, SEARCH_TOOL,
    SEARCH_TOOL_JSON,
};

use super::{resources, trace_read};
use crate::Catalog;
use crate::budget::menu;
use crate::search::results_text;

pub(super) fn is_ours(catalog: &Catalog, name: &str) -> bool {
    name == READ_TOOL || (name == SEARCH_TOOL && menu(catalog).searched)
}

/// Parsed from the very JSON that the surface budget measures.
pub(super) fn definitions(catalog: &Catalog) -> Result<Vec<Tool>, ErrorData> {
    let parse = |json: &str| {
        serde_json::from_str::<Tool>(json)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    };
    let menu = menu(catalog);
    let mut tools = vec![parse(&render(|text| menu.read_tool_json(text)))?];
    tools[0].description = Some(catalog.tool_description().into());
    if menu.searched {
        tools.push(parse(SEARCH_TOOL_JSON)?);
    }
    Ok(tools)
}

pub(super) fn definition(catalog: &Catalog, name: &str) -> Option<Tool> {
    is_ours(catalog, name)
        .then(|| definitions(catalog).ok()?.into_iter().find(|tool| tool.name == name))?
}

pub(super) fn clash(name: &str) -> ErrorData {
    let message = format!(
        "the server already has a tool called `{name}`, which with_skills would hide: rename it, \
         or if it serves another catalog, join the two with merge_catalogs!"
    );
    ErrorData::internal_error(message, None)
}

/// Wrong arguments are a tool result, not a protocol error, so that the model sees them and retries.
pub(super) fn call(
    visible: &Catalog,
    public: &Catalog,
    name: &str,
    arguments: &JsonObject,
) -> CallToolResult {
    let content = if name == READ_TOOL {
        read(visible, public, arguments)
    } else {
        search(visible, arguments)
    };
    content.map_or_else(
        |message| CallToolResult::error(vec![ContentBlock::text(message)]),
        CallToolResult::success,
    )
}

fn read(
    visible: &Catalog,
    public: &Catalog,
    arguments: &JsonObject,
) -> Result<Vec<ContentBlock>, String> {
    let request = arguments.get(READ_ARGUMENT).and_then(Value::as_str);
    let result = visible.read(
        request.ok_or("Pass skill_name as a string: a skill's name, <name>/<path>, or a URI.")?,
    );
    trace_read(&result);
    let answer = result.map_err(|miss| miss.to_string())?;
    let file = answer.file();
    // A guide is no resource, so the usual pointer to a binary file's URI would be dead.
    if public.skill(file.skill().name()).is_none() && file.text().is_none() {
        let text = format!(
            "{}{BREAK}This is a binary file ({}). It is attached.",
            file.cell(FileCell::Header),
            file.media_type()
        );
        return Ok(vec![
            ContentBlock::text(text),
            ContentBlock::resource(resources::contents(file)),
        ]);
    }
    Ok(vec![ContentBlock::text(answer.to_string())])
}

fn search(catalog: &Catalog, arguments: &JsonObject) -> Result<Vec<ContentBlock>, String> {
    let given = |key| arguments.get(key).filter(|value| !value.is_null());
    let number = |key, least: u64, default: usize| match given(key).map(Value::as_u64) {
        None => Ok(default),
        Some(Some(number)) if number >= least => Ok(usize::try_from(number).unwrap_or(usize::MAX)),
        Some(_) => {
            Err(format!("Pass {key} as a whole number of at least {least}, or leave it out."))
        }
    };
    let query = given("query")
        .map_or(Some(""), Value::as_str)
        .ok_or("Pass query as a string of a few words.")?;
    let (offset, limit) = (number("offset", 0, 0)?, number("limit", 1, DEFAULT_SEARCH_LIMIT)?);
    Ok(vec![ContentBlock::text(results_text(
        &catalog.search(query),
        offset,
        limit.min(MAX_SEARCH_LIMIT),
    ))])
}
