//! Skills in a server on rmcp 0.7, where `with_skills` does not fit. The same few lines serve any MCP SDK.

use rmcp::model::{
    CallToolRequestParam, CallToolResult, Content, ListToolsResult, PaginatedRequestParam,
    ServerCapabilities, ServerInfo,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use skills_runtime::tools::Tools;

struct Acme(Tools);

impl ServerHandler for Acme {
    fn get_info(&self) -> ServerInfo {
        let instructions = Some(self.0.instructions("This server watches Acme's services."));
        ServerInfo {
            instructions,
            capabilities: ServerCapabilities::builder().enable_tools().build(),
            ..ServerInfo::default()
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParam>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools: Result<_, _> =
            self.0.definitions().iter().map(|tool| serde_json::from_str(&tool.to_json())).collect();
        tools
            .map(ListToolsResult::with_all_items)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParam,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let client = context.peer.peer_info().map_or("", |info| &info.client_info.name);
        // This rmcp drops the `_meta` that asks Claude Code to take large results, so pages stay under its default.
        let tools = self.0.clone().for_client(client).page_bytes(45_000);
        let arguments = serde_json::Value::from(call.arguments.unwrap_or_default()).to_string();
        let reply = tools
            .call(&call.name, &arguments)
            .ok_or(ErrorData::invalid_params("No tool has this name.", None))?;
        let content = vec![Content::text(reply.text())];
        Ok(if reply.is_error() {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        })
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Acme(Tools::new(&acme_runbooks::SKILLS))
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(())
}
