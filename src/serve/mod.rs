//! The MCP server: an empty rmcp handler, with skills added as anyone would add them.

mod guard;
pub(crate) mod http;
pub(crate) mod stdio;
mod well_known;

use rmcp::ServerHandler;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};
use skills_runtime::Catalog;
use skills_runtime::mcp::{SkillServer, WithSkills};

struct Named(&'static str);

impl ServerHandler for Named {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::default())
            .with_server_info(Implementation::new(self.0, env!("CARGO_PKG_VERSION")))
    }
}

fn server(catalog: &Catalog) -> SkillServer<Named> {
    Named(catalog.name()).with_skills(catalog)
}
