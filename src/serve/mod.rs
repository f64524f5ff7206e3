//! The MCP server: an rmcp handler with at most `run_skill`, and skills added as anyone would add them.

mod backpressure;
mod endpoint;
mod exchange;
mod guard;
pub(crate) mod http;
mod lines;
pub(crate) mod logging;
mod message;
mod pages;
mod rpc;
mod run_tool;
mod schema;
mod session;
pub(crate) mod stdio;
mod well_known;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rmcp::model::{
    CacheScope, CallToolRequestMethod, CallToolRequestParams, CallToolResponse, Implementation,
    ListPromptsResult, ListToolsRequestMethod, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use skills_runtime::mcp::SkillServer;

pub(crate) use self::guard::Guard;
pub(crate) use self::run_tool::RunTool;

pub(crate) type Server = SkillServer<Named>;

#[derive(Clone)]
pub(crate) struct Named {
    pub name: String,
    pub version: &'static str,
    pub runs: Option<Arc<RunTool>>,
    /// The watched tree has errors, so its last valid skills are served.
    pub is_stale: Arc<AtomicBool>,
}

impl Named {
    fn run_tool(&self, name: &str) -> Option<&RunTool> {
        self.runs.as_deref().filter(|tool| tool.name() == name)
    }
}

impl ServerHandler for Named {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::default())
            .with_server_info(Implementation::new(&self.name, self.version))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.runs.iter().map(|tool| tool.definition());
        let tools = tools.collect::<Result<Vec<_>, _>>()?;
        // An empty page would make the list of the skills' own tools uncacheable.
        if tools.is_empty() {
            return Err(ErrorData::method_not_found::<ListToolsRequestMethod>());
        }
        Ok(ListToolsResult::with_all_items(tools)
            .with_ttl_ms(0)
            .with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self
            .run_tool(&request.name)
            .ok_or_else(ErrorData::method_not_found::<CallToolRequestMethod>)?;
        Ok(tool.call(request.arguments.unwrap_or_default(), context).await.into())
    }

    /// Some clients ask without looking at the capabilities, and take an error for a fault.
    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::default().with_ttl_ms(0).with_cache_scope(CacheScope::Private))
    }
}
