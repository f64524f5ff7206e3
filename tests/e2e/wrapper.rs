//! `with_skills` around a server that has everything of its own.
#![allow(deprecated)]

use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};

use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use skills_core::Budget;
use skills_runtime::mcp::WithSkills;
use skills_runtime::{Catalog, include_skills};

use crate::client::Client;
use crate::support::{ODD, each};

static PUBLIC: Catalog = include_skills!("tests/build/trees/second");
static SEARCHED: Catalog =
    include_skills!("tests/build/trees/second", config = "tests/fixtures/searched.toml");

type Context = RequestContext<RoleServer>;
type Reply<T> = Result<T, ErrorData>;

#[derive(Clone)]
pub struct Host {
    second_tool: &'static str,
    heard: Sender<&'static str>,
}

pub fn host() -> Host {
    Host { second_tool: "second", heard: channel().0 }
}

/// Two pages of one item each.
macro_rules! paged {
    ($page:ident, $request:expr, $item:expr) => {{
        let is_second =
            $request.and_then(|request| request.cursor).is_some_and(|cursor| cursor == "more");
        let mut page =
            $page::with_all_items(vec![$item(if is_second { "second" } else { "first" })]);
        page.next_cursor = (!is_second).then(|| "more".into());
        Ok(page)
    }};
}

macro_rules! answer_with_own_name {
    ($($method:ident($request:ty) -> $output:ty;)*) => {$(
        async fn $method(&self, _: $request, _: Context) -> Reply<$output> {
            Err(ErrorData::new(ErrorCode(1), stringify!($method), None))
        }
    )*};
}

macro_rules! hear {
    ($($method:ident($($notification:ty)?);)*) => {$(
        async fn $method(&self, $(_: $notification,)? _: NotificationContext<RoleServer>) {
            let _ = self.heard.send(stringify!($method));
        }
    )*};
}

impl ServerHandler for Host {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed()
            .enable_prompts()
            .enable_tasks();
        ServerConfig::new(capabilities.build()).with_instructions("The host's own.")
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Reply<ListToolsResult> {
        paged!(ListToolsResult, request, |name| Tool::new(
            if name == "first" { name } else { self.second_tool },
            "Own.",
            JsonObject::new()
        ))
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Reply<ListResourcesResult> {
        paged!(ListResourcesResult, request, |name| Resource::new(format!("host://{name}"), name))
    }

    async fn list_resource_templates(
        &self,
        request: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Reply<ListResourceTemplatesResult> {
        paged!(ListResourceTemplatesResult, request, |name| ResourceTemplate::new(
            "host://{x}",
            name
        ))
    }

    async fn list_prompts(
        &self,
        request: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Reply<ListPromptsResult> {
        paged!(ListPromptsResult, request, |name| Prompt::new(name, None::<String>, None))
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        context: Context,
    ) -> Reply<CallToolResponse> {
        context.peer.notify_tool_list_changed().await.unwrap();
        Ok(CallToolResult::success(vec![ContentBlock::text("called")]).into())
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        (name == self.second_tool).then(|| Tool::new(self.second_tool, "Own.", JsonObject::new()))
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, _: SubscriptionContext) -> Reply<()> {
        Err(ErrorData::new(ErrorCode(1), "listen", None))
    }

    async fn ping(&self, _: Context) -> Reply<()> {
        Err(ErrorData::new(ErrorCode(1), "ping", None))
    }

    answer_with_own_name! {
        complete(CompleteRequestParams) -> CompleteResult;
        set_level(SetLevelRequestParams) -> ();
        get_prompt(GetPromptRequestParams) -> GetPromptResponse;
        read_resource(ReadResourceRequestParams) -> ReadResourceResponse;
        subscribe(SubscribeRequestParams) -> ();
        unsubscribe(UnsubscribeRequestParams) -> ();
        get_task(GetTaskParams) -> GetTaskResult;
        update_task(UpdateTaskParams) -> ();
        cancel_task(CancelTaskParams) -> ();
        get_skill(GetSkillRequestParams) -> GetSkillResult;
        read_resource_directory(ReadResourceDirectoryRequestParams) -> ReadResourceDirectoryResult;
        on_custom_request(CustomRequest) -> CustomResult;
    }

    hear! {
        on_initialized();
        on_roots_list_changed();
        on_cancelled(CancelledNotificationParam);
        on_progress(ProgressNotificationParam);
        on_custom_notification(CustomNotification);
    }
}

fn names(client: &mut Client, method: &str, key: &str) -> Vec<String> {
    client.pages(method, key).iter().map(|page| each(page, "name").join(" ")).collect()
}

#[test]
fn every_request_and_notification_reaches_the_wrapped_server() {
    let (heard, hearing) = channel();
    let server = Host { heard, ..host() }.with_skills(&PUBLIC);
    let (mut modern, mut legacy) = (Client::in_process(server.clone()), Client::in_process(server));
    legacy.initialize("2025-11-25");
    let params = json!({
        "uri": "host://a/SKILL.md", "name": "a", "level": "info", "taskId": "a", "inputResponses": {}, "notifications": {},
        "ref": {"type": "ref/prompt", "name": "a"}, "argument": {"name": "a", "value": ""},
    });
    for (method, handler) in [
        ("ping", "ping"),
        ("logging/setLevel", "set_level"),
        ("resources/subscribe", "subscribe"),
        ("resources/unsubscribe", "unsubscribe"),
    ] {
        legacy.refused(method, params.clone(), 1, handler);
    }
    for (method, handler) in [
        ("completion/complete", "complete"),
        ("prompts/get", "get_prompt"),
        ("resources/read", "read_resource"),
        ("tasks/get", "get_task"),
        ("tasks/update", "update_task"),
        ("tasks/cancel", "cancel_task"),
        ("skills/get", "get_skill"),
        ("subscriptions/listen", "listen"),
        ("resources/directory/read", "read_resource_directory"),
        ("acme/own", "on_custom_request"),
    ] {
        modern.refused(method, params.clone(), 1, handler);
    }
    assert_eq!(hearing.recv().unwrap(), "on_initialized");
    for (method, handler) in [
        ("roots/list_changed", "on_roots_list_changed"),
        ("cancelled", "on_cancelled"),
        ("progress", "on_progress"),
        ("acme", "on_custom_notification"),
    ] {
        legacy.notify(
            &format!("notifications/{method}"),
            json!({"requestId": 99, "progressToken": 1, "progress": 1}),
        );
        assert_eq!(hearing.recv().unwrap(), handler);
    }
    assert_eq!(legacy.call("first", json!({})).unwrap(), "called");
    assert_eq!(legacy.notifications[0]["method"], "notifications/tools/list_changed");
}

#[test]
fn lists_join_once_however_often_one_catalog_is_added() {
    for mut client in [
        Client::in_process(host().with_skills(&PUBLIC)),
        Client::in_process(Arc::new(host().with_skills(&PUBLIC)).with_skills(&PUBLIC)),
    ] {
        let info = client.result("server/discover", json!({}));
        assert_eq!(
            info["instructions"],
            format!(
                "The host's own. Skills to read with read_skill before a task: audit, triage.\n\n{}",
                PUBLIC.instructions()
            )
        );
        let extensions = json!({"io.modelcontextprotocol/skills": {"directoryRead": true}, "io.modelcontextprotocol/tasks": {}});
        assert_eq!(
            info["capabilities"],
            json!({"extensions": extensions, "prompts": {}, "resources": {}, "tools": {"listChanged": true}})
        );
        assert_eq!(names(&mut client, "tools/list", "tools"), ["first read_skill", "second"]);
        assert_eq!(
            names(&mut client, "resources/list", "resources"),
            ["first", "second audit triage"]
        );
        assert_eq!(
            names(&mut client, "resources/templates/list", "resourceTemplates"),
            ["first", "second second"]
        );
        assert_eq!(names(&mut client, "prompts/list", "prompts"), ["first", "second"]);
        assert_eq!(each(&client.pages("skills/list", "skills")[0], "uri").len(), 2);
        assert_eq!(client.result("tools/list", json!({}))["cacheScope"], "private");
        assert!(client.read_skill("audit").is_ok());
    }
}

#[test]
fn a_clash_is_an_error_and_never_a_shadow() {
    let mut own =
        Client::in_process(Host { second_tool: "read_skill", ..host() }.with_skills(&PUBLIC));
    own.refused("tools/list", json!({"cursor": "more"}), -32603, "merge_catalogs!");
    own.refused("tools/call", json!({"name": "read_skill"}), -32603, "already has a tool");
    Client::in_process(host().with_skills(&PUBLIC).with_skills(&ODD)).refused(
        "tools/list",
        json!({}),
        -32603,
        "merge_catalogs!",
    );
    let clashing = host().with_skills(&PUBLIC).with_guides(&SEARCHED, |_| true);
    Client::in_process(clashing).refused(
        "tools/list",
        json!({}),
        -32603,
        "both have a skill `audit`",
    );
}

struct Bare;
impl ServerHandler for Bare {}

#[test]
fn guides_reach_only_their_callers() {
    for catalog in [&PUBLIC, &SEARCHED] {
        let server = Bare
            .with_skills(catalog)
            .with_guides(&ODD, |context| context.meta.contains_key("insider"));
        let mut client = Client::in_process(server);
        let mentions = |client: &mut Client, method: &str, params: Value| {
            client.request(method, params).to_string().contains("beta")
        };
        for is_insider in [false, true] {
            if is_insider {
                client.meta["insider"] = true.into();
            }
            assert_eq!(
                mentions(&mut client, "tools/list", json!({})),
                is_insider && catalog == &PUBLIC
            );
            assert_eq!(client.result("tools/list", json!({}))["cacheScope"], "private");
            assert_eq!(client.read_skill("beta").is_ok(), is_insider);
            assert_eq!(client.read_skill("bet").unwrap_err().contains("beta"), is_insider);
            let search = json!({"name": "search_skills", "arguments": {"query": "category"}});
            assert_eq!(
                mentions(&mut client, "tools/call", search),
                is_insider && catalog == &SEARCHED
            );
            for method in
                ["server/discover", "resources/list", "resources/templates/list", "skills/list"]
            {
                assert!(!client.result(method, json!({})).to_string().contains("odd"), "{method}");
            }
            for method in ["resources/read", "skills/get"] {
                client.refused(method, json!({"uri": "odd://skills/beta/SKILL.md"}), -32602, "No ");
            }
        }
        let binary = client.result(
            "tools/call",
            json!({"name": "read_skill", "arguments": {"skill_name": "alpha/assets/dot.png"}}),
        );
        assert_eq!(binary["content"][1]["resource"]["blob"], "iVBORw0KGgoA/w==");
    }
}

#[test]
fn the_measured_surface_is_what_goes_on_the_wire() {
    let wire = |mut client: Client| {
        client.initialize("2025-11-25");
        let tools = client.result("tools/list", json!({}))["tools"].clone();
        let metas = tools.as_array().unwrap().iter().filter_map(|tool| tool.get("_meta"));
        client.last_line.len()
            - metas.map(|meta| format!(r#","_meta":{meta}"#).len()).sum::<usize>()
    };
    for catalog in [&ODD, &SEARCHED] {
        let added = wire(Client::in_process(host().with_skills(catalog)))
            - wire(Client::in_process(host()));
        assert_eq!(skills_runtime::__private::used(catalog, Budget::Surface), Some(added));
    }
}
#[test]
fn skills_are_prompts_and_the_servers_own_win() {
    let scratch = crate::support::Scratch::new();
    scratch.skill("skills/second", "d", "").skill("skills/deploy", "d", "").skill(
        "skills/quiet",
        "d",
        "user-invocable: false\n",
    );
    Client::in_process(Bare.with_skills(&scratch.catalog())).refused(
        "prompts/list",
        json!({}),
        -32601,
        "",
    );

    let catalog = scratch.write("skills/skills.toml", "prompts = 'all'").catalog();
    let mut client = Client::in_process(host().with_skills(&catalog));
    assert_eq!(names(&mut client, "prompts/list", "prompts"), ["first", "second deploy"]);
    client.refused("prompts/get", json!({"name": "second"}), 1, "get_prompt");
    let prompt =
        client.result("prompts/get", json!({"name": "deploy", "arguments": {"arguments": "v2"}}));
    assert_eq!(
        prompt["messages"][0]["content"]["text"],
        format!("{}\n\nARGUMENTS: v2", catalog.read("deploy").unwrap())
    );

    let mut bare = Client::in_process(Bare.with_skills(&catalog));
    assert_eq!(bare.result("server/discover", json!({}))["capabilities"]["prompts"], json!({}));
    bare.refused("prompts/get", json!({"name": "quiet"}), -32602, "No prompt");
}
#[test]
fn a_list_keeps_one_scope_on_all_its_pages() {
    let scratch = crate::support::Scratch::new();
    (0..1002).for_each(|n| _ = scratch.write(&format!("skills/s{}/{n}", n % 2), "x"));
    let mut client =
        Client::in_process(host().with_skills(
            &scratch.skill("skills/s0", "d", "").skill("skills/s1", "d", "").catalog(),
        ));
    let theirs = client.result("resources/list", json!({"cursor": "more"}));
    let ours = client.result("resources/list", json!({"cursor": theirs["nextCursor"]}));
    assert_eq!([&theirs["cacheScope"], &ours["cacheScope"]], ["private"; 2]);
}
#[test]
fn a_hidden_skill_is_nowhere_until_it_is_shown_again() {
    use std::sync::atomic::{AtomicBool, Ordering};
    for catalog in [&PUBLIC, &SEARCHED] {
        let is_off = Arc::new(AtomicBool::new(true));
        let switch = is_off.clone();
        let mut client = Client::in_process(
            Bare.with_skills(catalog)
                .hiding(move |skill| skill.name() == "audit" && is_off.load(Ordering::SeqCst)),
        );
        for is_shown in [false, true] {
            switch.store(!is_shown, Ordering::SeqCst);
            let uri = catalog.file("audit").unwrap().uri();
            assert_eq!(client.read_skill("audit").is_ok(), is_shown);
            assert_eq!(client.read_skill("none").unwrap_err().contains("audit"), is_shown);
            for method in ["server/discover", "resources/list", "skills/list"] {
                assert_eq!(
                    client.result(method, json!({})).to_string().contains("audit"),
                    is_shown,
                    "{method}"
                );
            }
            for method in ["resources/read", "skills/get"] {
                assert_eq!(
                    client.request(method, json!({"uri": uri}))["error"].is_null(),
                    is_shown,
                    "{method}"
                );
            }
            let menu = if catalog.is_searched() {
                client.call("search_skills", json!({})).unwrap()
            } else {
                client.result("tools/list", json!({})).to_string()
            };
            assert_eq!((menu.contains("audit"), menu.contains("triage")), (is_shown, true));
        }
    }
}

#[test]
fn a_library_that_two_catalogs_have_merged_is_kept_once() {
    use skills_runtime::merge_catalogs;
    static AGAIN: Catalog = include_skills!("tests/build/trees/second");
    static FIRST: Catalog = include_skills!("tests/build/trees/first");
    static BOTH: Catalog =
        merge_catalogs!(merge_catalogs!(ODD, PUBLIC), merge_catalogs!(FIRST, AGAIN));
    assert_eq!(BOTH, merge_catalogs!(ODD, PUBLIC, FIRST));
}
