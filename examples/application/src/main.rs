//! An rmcp server with a tool of its own, its own skills, a library's skills, and a guide for one
//! kind of client. `cargo run -p acme-server` serves it on stdio.

use rmcp::model::{ServerCapabilities, ServerConfig};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use skills_runtime::mcp::WithSkills;
use skills_runtime::{Catalog, include_skills, merge_catalogs, skill, within_budget};

static OWN: Catalog = include_skills!("skills");
static SKILLS: Catalog = merge_catalogs!(OWN, acme_runbooks::SKILLS);
static GUIDES: Catalog = include_skills!("guides");
// Fails the build if the guides clash with the skills or push them over a budget.
const _: Catalog = merge_catalogs!(SKILLS, GUIDES);

const INSTRUCTIONS: &str =
    within_budget!(SKILLS, instructions = "This server watches Acme's services.");
const STATUS: &str = within_budget!(SKILLS, description = "Report the health of the services.");

struct Acme;

#[tool_router]
impl Acme {
    #[tool(description = STATUS)]
    fn status(&self) -> String {
        format!(
            "The last deploy is unhealthy. Read {}.",
            skill!(SKILLS, "acme-deploy/references/rollback.md")
        )
    }
}

#[tool_handler]
impl ServerHandler for Acme {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_instructions(INSTRUCTIONS)
    }
}

/// A client names itself, so this only tailors. Guard a secret by what your HTTP layer has verified.
fn is_editor(context: &RequestContext<RoleServer>) -> bool {
    context.client_info().is_some_and(|client| client.name == "acme-editor")
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = Acme.with_skills(&SKILLS).with_guides(&GUIDES, is_editor);
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
