//! Serves the catalog for people.

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use skills_runtime::SkillRef;

use super::Server;
use super::backpressure::{Backpressure, SMALL};
use crate::pages::{self, ADDRESS, HOME, Pages, shell_word};
use crate::secrets::TOKEN;

#[derive(Clone)]
struct Site {
    server: Server,
    has_token: bool,
    backpressure: Backpressure,
}

pub(super) fn router(server: Server, has_token: bool, backpressure: Backpressure) -> Router {
    let routes = ["/", "/index.html", "/pages/{*path}"].into_iter();
    routes.fold(Router::new(), |router, path| router.route(path, get(respond))).with_state(Site {
        server,
        has_token,
        backpressure,
    })
}

fn commands(name: &str, has_token: bool, skill: Option<SkillRef>) -> Vec<pages::Command> {
    let name =
        Some(skills_core::slug(name)).filter(|name| !name.is_empty()).unwrap_or("skills".into());
    let [claude, codex] = match has_token {
        true => [
            format!(r#" --header "Authorization: Bearer ${TOKEN}""#),
            format!(" --bearer-token-env-var {TOKEN}"),
        ],
        false => Default::default(),
    };
    let mut commands = vec![
        (
            "Connect Claude Code",
            format!("claude mcp add --transport http {name} {ADDRESS}/mcp{claude}"),
        ),
        ("Connect Codex", format!("codex mcp add {name} --url {ADDRESS}/mcp{codex}")),
    ];
    // The installer sends no token, and the well-known index has no namesakes.
    if !has_token && skill.is_none_or(|skill| skill.name() == skill.bare_name()) {
        let only = skill.map(|skill| format!(" --skill {}", shell_word(skill.name())));
        commands
            .push(("Or install", format!("npx skills add {ADDRESS}{}", only.unwrap_or_default())));
    }
    commands
}

async fn respond(State(site): State<Site>, uri: Uri, headers: HeaderMap) -> Response {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let scheme = if text("x-forwarded-proto") == "https" { "https" } else { "http" };
    let address = shell_word(&format!("{scheme}://{}", text("host")));
    let path = percent_encoding::percent_decode_str(uri.path()).decode_utf8_lossy();
    let path = path[1..].to_owned() + if path.ends_with('/') { HOME } else { "" };
    let catalog = site.server.catalog();
    let has_token = site.has_token;
    let make = move || {
        let catalog = catalog.get();
        let commands = &|skill: Option<SkillRef>| commands(catalog.name(), has_token, skill);
        Pages::new(catalog, &address, commands).find(&path)
    };
    // As with any answer of unknown size, a large page that must wait is dropped and made again.
    let mut permit = None;
    let (page, permit) = loop {
        let making = site.backpressure.making().await;
        let make = make.clone();
        // The render goes on if the client hangs up, so it holds the permit itself.
        let Ok((Some(page), making)) = tokio::task::spawn_blocking(move || (make(), making)).await
        else {
            return (StatusCode::NOT_FOUND, "No skill has this page. The list is at /.\n")
                .into_response();
        };
        let size = page.len();
        match permit.or_else(|| site.backpressure.without_waiting(size)) {
            None if size >= SMALL => drop((page, making)),
            permit => break (page, permit),
        }
        permit = site.backpressure.wait(size).await;
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, pages::policy()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "private, no-cache"),
    ];
    let body = if let Some(permit) = permit { permit.hold(page.into()) } else { page.into() };
    (headers, Html(body)).into_response()
}
