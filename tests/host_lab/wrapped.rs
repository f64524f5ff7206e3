//! For the host lab: a server with instructions of its own, under `with_skills`.
//! It takes a tree and those instructions.

use rmcp::model::{ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt};
use skills_runtime::mcp::WithSkills;

struct Own(String);

impl ServerHandler for Own {
    fn get_info(&self) -> ServerConfig {
        let wordy = " It has much more to say than the first line of any host holds.".repeat(6);
        ServerConfig::new(ServerCapabilities::default()).with_instructions(self.0.clone() + &wordy)
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let (tree, own) = words.next().zip(words.next()).ok_or("give a tree and instructions")?;
    let server = Own(own).with_skills(&skills_runtime::OwnedCatalog::load(tree)?.leak());
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
