//! `serve`

use std::env;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::uri::Authority;
use skills_runtime::mcp::WithSkills;
use skills_runtime::{OwnedCatalog, Watched};

use super::flags;
use super::load;
use super::program::{Passed, Program};
use super::setup::Setup;
use super::tree::Tree;
use crate::run::Runner;
use crate::secrets::TOKEN;
use crate::serve::{Guard, Named, RunTool, Server, http, logging, stdio};
use crate::{Doing, Error, ErrorKind, Result, terminal};

#[derive(clap::Args)]
#[command(
    mut_group("Setup", |flags| flags.requires("allow_run")),
    after_help = "With SKILLBAKE_TOKEN set, HTTP requests must send it as a bearer token.\nRUST_LOG=skills_runtime=info logs each read on stderr."
)]
pub(super) struct Arguments {
    #[command(flatten)]
    tree: Tree,
    /// Serve each edit of the tree at once, and keep the last good skills while it is broken
    #[arg(long)]
    watch: bool,
    /// Put a skill's files in a private cache folder when it is read, so the agent can run its scripts
    #[arg(long, conflicts_with = "http")]
    unpack: bool,
    /// Offer run_skill for this skill's scripts/main.py. This is not a sandbox
    #[arg(long, value_name = "NAME")]
    allow_run: Vec<String>,
    #[command(flatten)]
    setup: Setup,
    /// Serve Streamable HTTP at /mcp, on IP:PORT or on a bare port of loopback
    #[arg(long, value_name = "ADDR", value_parser = flags::address)]
    http: Option<SocketAddr>,
    /// Also accept this Host, as NAME or NAME:PORT
    #[arg(long, value_name = "HOST", requires = "http", value_parser = flags::host)]
    allow_host: Vec<Authority>,
    /// Also accept browsers from this origin, such as `https://app.example.com`
    #[arg(long, value_name = "ORIGIN", requires = "http", value_parser = flags::origin)]
    allow_origin: Vec<String>,
    /// Serve beyond loopback without a token
    #[arg(long, requires = "http")]
    allow_unauthenticated: bool,
    /// The largest request body
    #[arg(long, value_name = "BYTES", requires = "http", default_value_t = 1 << 20)]
    max_body: usize,
    /// How long a client may take over its headers, its body, or reading on
    #[arg(long, value_name = "SECONDS", requires = "http", default_value = "30", value_parser = flags::seconds)]
    timeout: Duration,
}

fn token() -> Result<Option<String>> {
    let Some(token) = env::var_os(TOKEN) else { return Ok(None) };
    let usable = token
        .to_str()
        .map(str::trim)
        .filter(|token| !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()));
    // An empty one is most likely a secret that failed to arrive.
    let unusable = || {
        Error::new(
            ErrorKind::InvalidInput,
            format!("{TOKEN} must be ASCII without spaces, and not empty: correct it or unset it"),
        )
    };
    usable.map(|token| Some(token.to_owned())).ok_or_else(unusable)
}

fn named(
    arguments: &Arguments,
    program: &Program,
    catalog: impl Fn() -> OwnedCatalog + Send + Sync + 'static,
) -> Result<Named> {
    let name = catalog().get().name().into();
    let runs = (!arguments.allow_run.is_empty()).then(|| {
        let runner = arguments.setup.apply(Runner::of(catalog()))?;
        RunTool::new(runner, &arguments.allow_run, catalog).map(Arc::new)
    });
    Ok(Named { name, version: program.version(), runs: runs.transpose()? })
}

fn server(arguments: &Arguments, program: &Program) -> Result<Server> {
    if !arguments.watch {
        let catalog = arguments.tree.catalog(program)?;
        return Ok(named(arguments, program, move || (&catalog).into())?.with_skills(&catalog));
    }
    let no_tree = || {
        Error::new(
            ErrorKind::InvalidInput,
            "the embedded skills never change: give --watch a tree with --dir",
        )
    };
    let source = arguments.tree.source(program).ok_or_else(no_tree)?;
    let skills = Watched::start(source.clone(), move |outcome| {
        load::report(&source, outcome);
        match outcome.has_errors() {
            true => terminal::note(
                "error: the tree does not compile; any skills from before are served until it does",
            ),
            false => terminal::note(format_args!(
                "serving {}",
                terminal::count(outcome.skill_folders().len(), "skill")
            )),
        }
    });
    let skills = skills.doing("watch the tree")?;
    let watched = skills.clone();
    Ok(named(arguments, program, move || watched.current())?.with_watched_skills(&skills))
}

pub(super) fn run(arguments: Arguments, program: &Program) -> Passed {
    logging::start()?;
    let server = server(&arguments, program)?;
    let server = if arguments.unpack { server.with_unpack() } else { server };
    let Some(address) = arguments.http else { return stdio::serve(server).map(|()| true) };
    let token = token()?;
    if token.is_none() && !arguments.allow_run.is_empty() {
        let why = format!("anyone who reaches {address} could run scripts as you: set {TOKEN}");
        return Err(Error::new(ErrorKind::InvalidInput, why));
    }
    if token.is_none() && !address.ip().is_loopback() && !arguments.allow_unauthenticated {
        let help = format!("set {TOKEN}, or pass --allow-unauthenticated");
        return Err(Error::new(
            ErrorKind::InvalidInput,
            format!("anyone who reaches {address} could read the skills: {help}"),
        ));
    }
    let Arguments { allow_host: hosts, allow_origin: origins, max_body, timeout, .. } = arguments;
    http::serve(server, address, Guard { hosts, origins, token, max_body, timeout }).map(|()| true)
}
