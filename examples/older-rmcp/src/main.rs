//! Skills in a server on rmcp 0.7, where `with_skills` does not fit. They join the server's own tools as routes.

use rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::{CallToolResult, Content, ServerCapabilities, ServerInfo};
use rmcp::{ErrorData, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use skills_runtime::tools::Tools;

struct Acme {
    skills: Tools,
    tool_router: ToolRouter<Self>,
}

#[tool_router]
impl Acme {
    fn new(skills: Tools) -> serde_json::Result<Self> {
        let mut tool_router = Self::tool_router();
        for tool in skills.definitions() {
            let tool: rmcp::model::Tool = serde_json::from_str(&tool.to_json())?;
            tool_router.add_route(ToolRoute::new_dyn(tool, |call| {
                Box::pin(async { call_skill_tool(call) })
            }));
        }
        Ok(Self { skills, tool_router })
    }

    // This rmcp gives a tool without parameters an empty schema, which strict clients refuse.
    #[tool(
        description = "Says whether Acme's services are up.",
        input_schema = rmcp::object!({ "type": "object" }).into()
    )]
    fn health(&self) -> String {
        "All services are up.".into()
    }
}

fn call_skill_tool(call: ToolCallContext<Acme>) -> Result<CallToolResult, ErrorData> {
    let client = call.request_context.peer.peer_info().map_or("", |info| &info.client_info.name);
    // This rmcp drops the `_meta` that asks Claude Code to take large results, so pages stay under its default.
    let tools = call.service.skills.clone().for_client(client).page_bytes(45_000);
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

#[tool_handler]
impl ServerHandler for Acme {
    fn get_info(&self) -> ServerInfo {
        ServerInfo {
            instructions: Some(self.skills.instructions("This server watches Acme's services.")),
            capabilities: ServerCapabilities::builder().enable_tools().build(),
            ..ServerInfo::default()
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = Acme::new(Tools::new(&acme_runbooks::SKILLS))?;
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
