//! rmcp's own directory loader, on rmcp's usual stdio transport or, with `pipes`, on the one we use.

use rmcp::handler::server::skill_catalog::SkillCatalog;
use rmcp::model::{
    ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::runtime::Builder;

struct Loader(SkillCatalog);

impl ServerHandler for Loader {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_resources().build())
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        self.0
            .read_resource(&request.uri)
            .map(Into::into)
            .ok_or_else(|| ErrorData::resource_not_found("unknown", None))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let loader = Loader(SkillCatalog::from_dir(arguments.next().ok_or("name a tree")?)?);
    let on_pipes = arguments.next().is_some();
    let mut runtime =
        if on_pipes { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    runtime.enable_all().build()?.block_on(async {
        let running = if on_pipes {
            loader.serve(rmcp::transport::io::stdio_pipes()).await
        } else {
            loader.serve(rmcp::transport::stdio()).await
        };
        running?.waiting().await?;
        Ok(())
    })
}
