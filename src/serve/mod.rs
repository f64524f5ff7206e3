//! The MCP server: an empty rmcp handler, with skills added as anyone would add them.

mod exchange;
mod guard;
pub(crate) mod http;
mod lines;
mod message;
mod pressure;
mod session;
pub(crate) mod stdio;
mod well_known;

use rmcp::model::{
    CacheScope, Implementation, ListPromptsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use skills_runtime::mcp::SkillServer;

pub(crate) type Server = SkillServer<Named>;

#[derive(Clone)]
pub(crate) struct Named {
    pub name: String,
    pub version: &'static str,
}

impl Named {
    fn takes_long(&self, _tool: &str) -> bool {
        false
    }
}

impl ServerHandler for Named {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::default())
            .with_server_info(Implementation::new(&self.name, self.version))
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
