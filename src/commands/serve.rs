//! `serve`

use std::env;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::http::uri::Authority;
use skills_runtime::mcp::WithSkills;
use skills_runtime::{Catalog, OwnedCatalog, Watched};

use crate::activity::Recorder;
use crate::flags;
use crate::flags::Script;
use crate::flags::values;
use crate::program::{Passed, Program};
use crate::project::{self, Need, Request, Tree};
use crate::run::Runner;
use crate::secrets::TOKEN;
use crate::serve::{Guard, Named, RunTool, Server, http, logging, stdio};
use crate::{Context, Error, ErrorKind, Result, findings, terminal};

#[derive(clap::Args)]
#[command(
    mut_group("Script", |flags| flags.requires("allow_run")),
    after_help = "With SKILLBAKE_TOKEN set, HTTP requests must send it as a bearer token.\nRUST_LOG=skills_runtime=info logs each read on stderr."
)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    pub groups: flags::Groups,
    /// Serve each edit of the tree at once, and keep the last good skills while it is broken
    #[arg(long)]
    pub watch: bool,
    /// Put a skill's files in a private cache folder when it is read, so the agent can run its scripts
    #[arg(long, conflicts_with = "http")]
    unpack: bool,
    /// Append what agents read, miss and search for in vain to this file, for `activity`
    #[arg(long, value_name = "FILE")]
    activity: Option<PathBuf>,
    /// Offer run_skill for this skill's scripts/main.py. This is not a sandbox
    #[arg(long, value_name = "NAME")]
    allow_run: Vec<String>,
    #[command(flatten)]
    script: Script,
    /// Serve Streamable HTTP at /mcp and a catalog for people at /, on IP:PORT or on a bare port of loopback
    #[arg(long, value_name = "ADDR", value_parser = values::address)]
    http: Option<SocketAddr>,
    /// Also accept this Host, as NAME or NAME:PORT
    #[arg(long, value_name = "HOST", requires = "http", value_parser = values::host)]
    allow_host: Vec<Authority>,
    /// Also accept browsers from this origin, such as `https://app.example.com`
    #[arg(long, value_name = "ORIGIN", requires = "http", value_parser = values::origin)]
    allow_origin: Vec<String>,
    /// Serve beyond loopback without a token
    #[arg(long, requires = "http")]
    allow_unauthenticated: bool,
    /// The largest request body
    #[arg(long, value_name = "BYTES", requires = "http", default_value_t = 1 << 20)]
    max_body: usize,
    /// How long a client may take to send its headers or its body, or to read more of an answer
    #[arg(long, value_name = "SECONDS", requires = "http", default_value = "30", value_parser = values::seconds)]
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
        let (runner, warnings) = arguments.script.apply(Runner::of(catalog()))?;
        terminal::warn(warnings);
        RunTool::new(runner, &arguments.allow_run, catalog).map(Arc::new)
    });
    Ok(Named {
        name,
        version: program.version(),
        runs: runs.transpose()?,
        is_stale: Arc::default(),
    })
}

pub(super) fn run(
    arguments: &Arguments,
    program: &Program,
    catalog: &Catalog,
    note: Option<String>,
) -> Passed {
    let catalog = &arguments.groups.narrow(catalog)?;
    let fixed = OwnedCatalog::from(catalog);
    listen(arguments, named(arguments, program, move || fixed.clone())?.with_skills(catalog), note)
}

/// `request` gave `tree`, and may give another once settings arrive or go.
pub(super) fn watch(
    arguments: &Arguments,
    program: &Program,
    request: Request,
    tree: Option<Tree>,
) -> Passed {
    let Some(Tree { source, .. }) = tree else {
        let message = "the embedded skills never change: give --watch a tree with --dir";
        return Err(Error::new(ErrorKind::InvalidInput, message));
    };
    let resolve = move || Some(project::resolve(&request).ok()?.tree?.source);
    let has_groups = arguments.groups.are_given();
    let starts_valid = Arc::new(OnceLock::new());
    let first = starts_valid.clone();
    let is_stale = Arc::new(AtomicBool::new(false));
    let has_errors = is_stale.clone();
    let skills = Watched::start_resolving(source, resolve, move |source, outcome| {
        terminal::note_colored(&findings::brief(source, outcome));
        // At the start there is no better catalog to keep than one without the marketplace's groups.
        let need = Need { ignored_files: true, groups: has_groups || first.get().is_some() };
        let is_sure = project::refuse_doubts(outcome.doubts(), need).is_ok();
        first.get_or_init(|| is_sure && !outcome.has_errors());
        has_errors.store(!is_sure || outcome.has_errors(), Ordering::Relaxed);
        if outcome.has_errors() {
            terminal::note(
                "error: the tree does not compile; any skills from before are served until it does",
            );
        } else if !is_sure {
            terminal::note(
                "error: the tree's contents are in doubt; any skills from before are served until that is fixed",
            );
        } else {
            terminal::note(format_args!(
                "serving {}",
                terminal::count(outcome.skill_folders().len(), "skill")
            ));
        }
    });
    let skills = skills.context("watch the tree")?;
    // A broken tree's groups are unknown, so it is waited for.
    let groups = match starts_valid.get() {
        Some(true) => arguments.groups.names(&skills.current().get())?,
        _ => arguments.groups.unchecked(),
    };
    let watched = skills.clone();
    let only = groups.clone();
    let current = move || {
        if only.is_empty() { watched.current() } else { watched.current().only_groups(&only) }
    };
    let server =
        Named { is_stale, ..named(arguments, program, current)? }.with_watched_skills(&skills);
    listen(arguments, if groups.is_empty() { server } else { server.only_groups(&groups) }, None)
}

fn listen(arguments: &Arguments, server: Server, note: Option<String>) -> Passed {
    logging::start()?;
    let server = if arguments.unpack { server.with_unpack() } else { server };
    let recorder = arguments.activity.clone().map(Recorder::start).transpose()?;
    let server =
        recorder.iter().fold(server, |server, recorder| server.observed_by(recorder.observer()));
    let Some(address) = arguments.http else {
        note.iter().for_each(terminal::note);
        return stdio::serve(server).map(|()| true);
    };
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
    let hosts = arguments.allow_host.clone();
    let origins = arguments.allow_origin.clone();
    let guard =
        Guard { hosts, origins, token, max_body: arguments.max_body, timeout: arguments.timeout };
    let left_out = crate::pack::site::left_out(&server.catalog().get());
    let announce = |address| {
        terminal::note(format_args!("listening on http://{address}/mcp"));
        // Second, since scripts take the address from the first line.
        note.iter().for_each(terminal::note);
        terminal::warn(left_out);
    };
    http::serve(server, address, guard, announce).map(|()| true)
}
