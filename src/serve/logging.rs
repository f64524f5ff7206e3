//! The server's log, on stderr.

use std::env;

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::{Error, ErrorKind, Result};

/// rmcp's own events are off, since they quote what callers sent.
const DEFAULT_LOG: &str = "skillbake=warn,skills_runtime=warn";

pub(crate) fn start() -> Result<()> {
    let filter = env::var("RUST_LOG").ok().filter(|filter| !filter.is_empty());
    let targets = filter.as_deref().unwrap_or(DEFAULT_LOG).parse::<Targets>();
    let targets = targets.map_err(|error| {
        Error::new(
            ErrorKind::InvalidInput,
            format!("RUST_LOG is no filter such as skills_runtime=info: {error}"),
        )
    })?;
    // This fails only where the program that calls `main` has set a subscriber of its own.
    let _ = tracing_subscriber::registry()
        .with(targets)
        .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr))
        .try_init();
    Ok(())
}
