//! Serves the catalog for people.

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use skills_runtime::CatalogRef;

use super::Server;
use super::backpressure::{Backpressure, SMALL};
use crate::pages::{self, ADDRESS, Command, HOME, Pages, Scope, installer_flags, shell_word};
use crate::secrets::TOKEN;

#[derive(Clone)]
struct Site {
    server: Server,
    has_token: bool,
    backpressure: Backpressure,
}

pub(super) fn router(server: Server, has_token: bool, backpressure: Backpressure) -> Router {
    let routes = ["/", "/index.html", "/pages/{*path}"].into_iter();
    routes
        .fold(Router::new(), |router, path| router.route(path, get(respond)))
        .fallback(elsewhere)
        .with_state(Site { server, has_token, backpressure })
}

async fn elsewhere(site: State<Site>, method: Method, uri: Uri, headers: HeaderMap) -> Response {
    let wants_page = headers
        .get(header::ACCEPT)
        .and_then(|types| types.to_str().ok())
        .is_some_and(|types| types.contains("text/html"));
    if method == Method::GET && wants_page {
        return respond(site, uri, headers).await;
    }
    (StatusCode::NOT_FOUND, "MCP is served at /mcp.\n").into_response()
}

fn commands<'a>(catalog: &CatalogRef<'a>, has_token: bool, scope: Scope<'a>) -> Vec<Command> {
    if let Scope::Group(_) = scope {
        return Vec::new();
    }
    let name = Some(skills_core::slug(catalog.name()))
        .filter(|name| !name.is_empty())
        .unwrap_or("skills".into());
    let [claude, codex] = match has_token {
        true => [
            format!(r#" --header "Authorization: Bearer ${TOKEN}""#),
            format!(" --bearer-token-env-var {TOKEN}"),
        ],
        false => Default::default(),
    };
    let mut commands = vec![
        Command {
            purpose: "Connect Claude Code",
            text: format!("claude mcp add --transport http {name} {ADDRESS}/mcp{claude}"),
        },
        Command {
            purpose: "Connect Codex",
            text: format!("codex mcp add {name} --url {ADDRESS}/mcp{codex}"),
        },
    ];
    // The installer sends no token, and the well-known index has no namesakes.
    let (flags, is_listed) = installer_flags(catalog, scope);
    if is_listed && !has_token {
        commands.push(Command {
            purpose: "Or install",
            text: format!("npx skills add {ADDRESS}{flags}"),
        });
    } else if let Scope::Skill(skill) = scope
        && !is_listed
    {
        let text = format!("skillbake install --dir . --global {}", shell_word(skill.name()));
        commands.push(Command { purpose: "Or install, in a clone of these skills", text });
    }
    commands
}

async fn respond(State(site): State<Site>, uri: Uri, headers: HeaderMap) -> Response {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let scheme = if text("x-forwarded-proto") == "https" { "https" } else { "http" };
    let address = shell_word(&format!("{scheme}://{}", text("host")));
    let path = percent_encoding::percent_decode_str(uri.path()).decode_utf8_lossy();
    let path = path.strip_prefix('/').unwrap_or(&path).to_owned()
        + if path.ends_with('/') { HOME } else { "" };
    let catalog = site.server.catalog();
    let has_token = site.has_token;
    if Pages::new(catalog.get(), &|_| Vec::new()).is_folder(&path) {
        return Redirect::temporary(&format!(
            "./{}/",
            uri.path().rsplit('/').next().unwrap_or_default()
        ))
        .into_response();
    }
    let is_stale = site.server.inner().is_stale.load(std::sync::atomic::Ordering::Relaxed);
    let make = move || {
        let catalog = catalog.get();
        let commands = |scope: Scope| commands(&catalog, has_token, scope);
        let mut pages = Pages::new(catalog, &commands);
        pages.address = Some(&address);
        pages.is_stale = is_stale;
        pages.find(&path).map_or_else(
            || (StatusCode::NOT_FOUND, pages.missing(&path)),
            |page| (StatusCode::OK, page),
        )
    };
    // As with any answer of unknown size, a large page that must wait is dropped and made again.
    let mut permit = None;
    let (status, page, permit) = loop {
        let making = site.backpressure.making().await;
        let make = make.clone();
        // The render goes on if the client hangs up, so it holds the permit itself.
        let Ok(((status, page), making)) =
            tokio::task::spawn_blocking(move || (make(), making)).await
        else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let size = page.len();
        match permit.or_else(|| site.backpressure.without_waiting(size)) {
            None if size >= SMALL => drop((page, making)),
            permit => break (status, page, permit),
        }
        permit = site.backpressure.wait(size).await;
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, pages::policy()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "private, no-cache"),
    ];
    let body = if let Some(permit) = permit { permit.hold(page.into()) } else { page.into() };
    (status, headers, Html(body)).into_response()
}
