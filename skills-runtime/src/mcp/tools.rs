//! [`Tools`] in rmcp's types.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool};
use skills_core::wording::{self, BREAK};

use super::resources;
use super::trace::trace_read;
use crate::CatalogRef;
use crate::tools::{Definition, Tools};

pub(super) fn convert(definition: &Definition) -> Result<Tool, ErrorData> {
    serde_json::from_str(&definition.to_json())
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

pub(super) fn definition(tools: &Tools, name: &str) -> Option<Tool> {
    convert(&tools.definition(tools.tool(name)?)).ok()
}

pub(super) fn clash(name: &str) -> ErrorData {
    let message = format!(
        "the server already has a tool called `{name}`. If that is from another with_skills, join the \
         catalogs with merge_catalogs! and call it once; if it is your own, rename it or set `tool_prefix`"
    );
    ErrorData::internal_error(message, None)
}

pub(super) fn call(
    visible: &Tools,
    public: &CatalogRef,
    tool: wording::Tool,
    arguments: &JsonObject,
) -> CallToolResult {
    let (reply, read) = visible.dispatch(tool, arguments);
    read.iter().for_each(trace_read);
    match read {
        _ if reply.is_error() => CallToolResult::error(vec![ContentBlock::text(reply.text)]),
        // A guide is no resource, so the usual pointer to a binary file's URI would be dead.
        Some(Ok(answer))
            if !answer.file.is_text() && public.skill(answer.file.skill().name()).is_none() =>
        {
            let header = reply.text.split(BREAK).next().unwrap_or_default();
            let text = format!(
                "{header}{BREAK}This is a binary file ({}). It is attached.",
                answer.file.media_type()
            );
            CallToolResult::success(vec![
                ContentBlock::text(text),
                ContentBlock::resource(resources::contents(answer.file)),
            ])
        }
        _ => CallToolResult::success(vec![ContentBlock::text(reply.text)]),
    }
}
