//! `hiding_for`, and skills beside rmcp's `Router`.

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::http::request::Parts;
use rmcp::handler::server::router::Router;
use rmcp::handler::server::tool::ToolRoute;
use rmcp::model::{CallToolResult, Tool};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Value, json};
use skills_runtime::mcp::{RouterWithSkills, SkillServer, WithSkills};
use skills_runtime::{Catalog, include_skills};

use crate::client::{Client, modern_meta};
use crate::support::each;

static LISTED: Catalog = include_skills!("tests/build/trees/second", prompts = "all");
static SEARCHED: Catalog =
    include_skills!("tests/build/trees/second", prompts = "all", routing = "search");

struct Bare;
impl ServerHandler for Bare {}

/// `audit` is for those whom `is_admin` takes, and `triage` is for nobody.
fn guarded(
    catalog: &Catalog,
    is_admin: fn(&RequestContext<RoleServer>) -> bool,
) -> SkillServer<Bare> {
    Bare.with_skills(catalog)
        .hiding(|skill| skill.name() == "triage")
        .hiding(|_| false)
        .hiding_for(move |request, skill| skill.name() == "audit" && !is_admin(request))
        .hiding_for(|_, _| false)
}

/// Each request whose answer has the summary, the name or the text of `audit`.
fn routes(catalog: &Catalog) -> Vec<(&'static str, Value)> {
    let uri = catalog.file("audit").unwrap().uri();
    let mut routes = vec![
        ("tools/call", json!({"name": "read_skill", "arguments": {"skill_name": "audit"}})),
        ("resources/list", json!({})),
        ("resources/read", json!({"uri": uri})),
        ("resources/directory/read", json!({"uri": uri.trim_end_matches("/SKILL.md")})),
        ("prompts/list", json!({})),
        ("prompts/get", json!({"name": "audit"})),
        ("skills/list", json!({})),
        ("skills/get", json!({"uri": uri})),
        ("server/discover", json!({})),
    ];
    routes.push(match catalog.is_searched() {
        true => ("tools/call", json!({"name": "search_skills", "arguments": {}})),
        false => ("tools/list", json!({})),
    });
    routes
}

#[track_caller]
fn assert_guarded(method: &str, reply: &Value, is_admin: bool) {
    let result = &reply["result"];
    let is_told = result["isError"] != true && result.to_string().contains("audit");
    assert_eq!(is_told, is_admin, "{method}: {reply}");
    assert!(
        !reply.to_string().contains("triage") && !reply.to_string().contains("\"public\""),
        "{method}: {reply}"
    );
    assert!(result["ttlMs"].as_u64().is_none_or(|time| time == 0), "{method}: {reply}");
}

#[test]
fn a_skill_is_hidden_from_some_callers_on_every_route_of_a_stream() {
    for catalog in [&LISTED, &SEARCHED] {
        let checks: [(fn(&_) -> _, _); 2] = [(|_| true, true), (|_| false, false)];
        for (check, is_admin) in checks {
            let server = guarded(catalog, check);
            assert!(!server.get_info().instructions.unwrap().contains("audit"));
            let mut client = Client::in_process(server);
            for (method, params) in routes(catalog) {
                assert_guarded(method, &client.request(method, params), is_admin);
            }
        }
    }
}

#[tokio::test]
async fn one_http_server_gives_each_caller_its_own_skills() {
    let has_token = |request: &RequestContext<RoleServer>| {
        request
            .extensions
            .get::<Parts>()
            .is_some_and(|parts| parts.headers["authorization"] == "true")
    };
    for catalog in [&LISTED, &SEARCHED] {
        let server = std::sync::Arc::new(guarded(catalog, has_token));
        let config = StreamableHttpServerConfig::default().with_json_response(true);
        let service = StreamableHttpService::new(
            move || Ok(server.clone()),
            NeverSessionManager::default().into(),
            config,
        );
        for (method, mut params) in routes(catalog) {
            params["_meta"] = modern_meta();
            for is_admin in [true, false] {
                let mut request = hyper::Request::post("/mcp")
                    .header("host", "localhost")
                    .header("content-type", "application/json")
                    .header("accept", "application/json, text/event-stream")
                    .header("mcp-protocol-version", "2026-07-28")
                    .header("mcp-method", method)
                    .header("authorization", is_admin.to_string());
                if let Some(name) = params["name"].as_str().or(params["uri"].as_str()) {
                    request = request.header("mcp-name", name);
                }
                let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
                    .to_string();
                let response =
                    service.handle(request.body(Full::<Bytes>::from(body)).unwrap()).await;
                let reply = serde_json::from_slice(
                    &response.into_body().collect().await.unwrap().to_bytes(),
                )
                .unwrap();
                assert_guarded(method, &reply, is_admin);
            }
        }
    }
}

#[test]
fn a_router_keeps_its_tools_beside_the_skills() {
    let route = ToolRoute::new_dyn(Tool::new("own", "Ours.", serde_json::Map::new()), |_| {
        Box::pin(async {
            Ok(CallToolResult::success(vec![rmcp::model::ContentBlock::text("done")]).into())
        })
    });
    let mut client = Client::in_process(Router::new(Bare).with_tools([route]).with_skills(&LISTED));
    assert_eq!(
        each(&client.result("tools/list", json!({}))["tools"], "name"),
        ["own", "read_skill"]
    );
    assert_eq!(client.call("own", json!({})).unwrap(), "done");
    assert!(client.read_skill("audit").unwrap().contains("name: audit"));
}
