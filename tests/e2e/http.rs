use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{Ran, Scratch};

const CALL: &str = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_skill","arguments":{"skill_name":"skillbake"}}}"#;
const INDEX: &str = "/.well-known/agent-skills/index.json";

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        // Under --watch, the first compilation is reported before it.
        let line = lines.take(2).find(|line| !line.starts_with("serving ")).unwrap();
        let address = line
            .trim()
            .strip_prefix("listening on http://")
            .and_then(|rest| rest.strip_suffix("/mcp"))
            .expect(&line)
            .to_owned();
        Self { child, address }
    }

    fn open(&self, start: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    }

    /// A POST to /mcp, or else a GET.
    fn send(&self, path: &str, headers: &str, body: &str) -> Response {
        Response::read(self.open(&(head(path, headers, body.len()) + body)))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn head(path: &str, headers: &str, length: usize) -> String {
    let method = if path.starts_with("/mcp") { "POST" } else { "GET" };
    let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
    let fixed = "Connection: close\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
    format!(
        "{method} {path} HTTP/1.1\r\n{host}{headers}{fixed}\r\nContent-Length: {length}\r\n\r\n"
    )
}

struct Response {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Response {
    fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A refusal may reset the connection after its last byte.
        let _ = stream.read_to_end(&mut bytes);
        let end = bytes.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
        Self { status: head[9..12].parse().unwrap(), head, body: bytes[end + 4..].to_vec() }
    }
}

#[test]
fn host_origin_and_token_guard_every_route_but_healthz() {
    let scratch = Scratch::new();
    let line = "serve --http 0 --allow-host skills.test --allow-origin https://app.test:443/";
    let server = Server::start(scratch.command(line).env("SKILLBAKE_TOKEN", "s3cret"));
    assert!(server.address.starts_with("127.0.0.1:"));
    for path in ["/mcp", INDEX] {
        for (headers, status) in [
            ("", 200),
            ("Host: skills.test:8443\r\n", 200),
            ("Host: evil.test\r\n", 403),
            ("Host: localhost.evil.test\r\n", 403),
            ("Origin: https://app.test\r\n", 200),
            ("Origin: http://localhost:5173\r\n", 200),
            ("Origin: https://app.test:8443\r\n", 403),
            ("Origin: null\r\n", 403),
        ] {
            assert_eq!(
                server
                    .send(path, &format!("{headers}Authorization: Bearer s3cret\r\n"), CALL)
                    .status,
                status,
                "{path} {headers}"
            );
        }
        for headers in ["", "Authorization: Bearer s3cre\r\n", "Authorization: Basic s3cret\r\n"] {
            assert_eq!(server.send(path, headers, CALL).status, 401);
        }
    }
    assert_eq!(server.send("/sse", "", "").status, 401);
    let lost = server.send("/sse", "Authorization: Bearer s3cret\r\n", "");
    assert_eq!((lost.status, &lost.body[..]), (404, &b"MCP is served at /mcp.\n"[..]));
    assert_eq!(server.send("/healthz", "Host: balancer.test\r\n", "").status, 200);
    let answer = server.send("/mcp", "Authorization: bearer s3cret\r\n", CALL);
    assert!(
        !answer.head.contains("mcp-session-id")
            && String::from_utf8(answer.body).unwrap().contains("[read_skill: skillbake ")
    );

    scratch.run("serve --http 0.0.0.0:0").noted(2, &["SKILLBAKE_TOKEN", "--allow-unauthenticated"]);
    Ran::of(scratch.command("serve --http 0").env("SKILLBAKE_TOKEN", ""), "")
        .noted(2, &["not empty"]);
    scratch.run(&format!("serve --http {}", server.address)).noted(1, &["cannot listen"]);
}

#[test]
fn bad_slow_and_vanishing_clients_cost_only_themselves() {
    let scratch = Scratch::new();
    let server =
        Server::start(&mut scratch.command("serve --http 0 --timeout 0.5 --max-body 1000"));
    let (slow_body, mut slow_head) =
        (server.open(&head("/mcp", "", 100)), server.open("POST /mcp HT"));
    drop(server.open(&(head("/mcp", "", 100) + "{")));
    assert_eq!(server.send("/mcp", "", &"x".repeat(1001)).status, 413);
    let malformed = server.send("/mcp", "", "{not json");
    assert_eq!(
        (
            malformed.status,
            serde_json::from_slice::<Value>(&malformed.body).unwrap()["error"]["code"].clone()
        ),
        (400, json!(-32700))
    );
    assert_eq!(Response::read(slow_body).status, 408);
    assert_eq!(slow_head.read(&mut [0]).unwrap(), 0);
    assert_eq!(server.send("/mcp", "", CALL).status, 200);
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_request_finish() {
    let scratch = Scratch::new();
    let mut server = Server::start(&mut scratch.command("serve --http 0"));
    let mut stream = server.open(&head("/mcp", "Expect: 100-continue\r\n", CALL.len()));
    stream.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    stream.write_all(CALL.as_bytes()).unwrap();
    assert_eq!(Response::read(stream).status, 200);
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn the_well_known_index_is_the_packs_own_and_has_etags() {
    let scratch = Scratch::odd();
    scratch.run("pack --dir skills --out pack --site").ok();
    let server = Server::start(&mut scratch.command("serve --http 0 --dir skills"));
    let site = scratch.snapshot("pack/.well-known/agent-skills");
    assert_eq!(site.len(), 4);
    for (name, (bytes, _)) in site {
        let path = INDEX.replace("index.json", &name);
        let response = server.send(&path, "", "");
        assert_eq!(response.body, bytes);
        let etag = response.head.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
        assert_eq!(
            server.send(&path, &format!("If-None-Match: \"x\", W/{etag}\r\n"), "").status,
            304
        );
    }
    assert_eq!(server.send(&INDEX.replace("index.json", "..%2Fskills.toml"), "", "").status, 404);
}

#[tokio::test]
async fn anyones_server_keeps_its_tools_over_streamable_http() {
    use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
    use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
    use skills_runtime::mcp::WithSkills;

    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let wrapped = || Ok(crate::wrapper::host().with_skills(&crate::support::ODD));
    let service =
        StreamableHttpService::new(wrapped, NeverSessionManager::default().into(), config);
    let request = axum::http::Request::post("/")
        .header("host", "localhost")
        .header("content-type", "application/json");
    let request = request.header("accept", "application/json, text/event-stream");
    let response = service
        .handle(
            request.body(r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#.to_owned()).unwrap(),
        )
        .await;
    let body = http_body_util::BodyExt::collect(response.into_body()).await.unwrap().to_bytes();
    let reply: Value = serde_json::from_slice(&body).unwrap();
    assert_eq!(crate::support::each(&reply["result"]["tools"], "name"), ["first", "read_skill"]);
}
#[test]
fn any_replica_sizes_pages_for_a_host_that_named_itself_only_once() {
    let scratch = Scratch::new();
    scratch.skill("skills/skillbake", "d", "").write("skills/skillbake/a.md", "x\n".repeat(3000));
    let [first, second] =
        [(); 2].map(|()| Server::start(&mut scratch.command("serve --http 0 --dir skills")));
    let session = |name: &str| {
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}});
        let head = first
            .send(
                "/mcp",
                "",
                &json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
                    .to_string(),
            )
            .head;
        head.lines()
            .find(|line| line.starts_with("mcp-session-id"))
            .map_or(String::new(), |line| format!("{line}\r\n"))
    };
    for (name, is_paged) in [("opencode", true), ("someone", false)] {
        let answer = second.send(
            "/mcp",
            &session(name),
            &CALL.replace(r#""skillbake""#, r#""skillbake/a.md""#),
        );
        assert_eq!(
            (answer.status, String::from_utf8(answer.body).unwrap().contains("#from=")),
            (200, is_paged)
        );
    }
}
#[test]
fn a_token_makes_results_private_and_loopback_browsers_and_batches_are_served() {
    let scratch = Scratch::new();
    let server = Server::start(scratch.command("serve --http 0").env("SKILLBAKE_TOKEN", "t"));
    for method in [
        "tools/list",
        "resources/list",
        "resources/templates/list",
        "skills/list",
        "skills/get",
        "resources/read",
    ] {
        let uri = "skill://skillbake/SKILL.md";
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": {"uri": uri, "_meta": crate::client::modern_meta()}});
        let headers = format!(
            "Authorization: Bearer t\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: {method}\r\nMcp-Name: {uri}\r\n"
        );
        let body =
            String::from_utf8(server.send("/mcp", &headers, &request.to_string()).body).unwrap();
        assert!(
            body.contains(r#""cacheScope":"private""#)
                && !body.contains(r#""cacheScope":"public""#),
            "{body}"
        );
    }
    for (origin, is_allowed) in [("http://localhost:5173", true), ("https://other.test", false)] {
        let preflight = head(
            "/mcp",
            &format!("Origin: {origin}\r\nAccess-Control-Request-Method: POST\r\n"),
            0,
        )
        .replacen("POST", "OPTIONS", 1);
        assert_eq!(
            Response::read(server.open(&preflight))
                .head
                .contains(&format!("allow-origin: {origin}")),
            is_allowed
        );
    }
    let torn = CALL.replace(r#""skillbake""#, r#""\ud83d""#).replace(":1,", ":2,");
    let reply = |body: &str| {
        serde_json::from_slice::<Value>(
            &server.send("/mcp", "Authorization: Bearer t\r\n", body).body,
        )
        .unwrap()
    };
    assert_eq!(reply(&torn)["id"], 2);
    let replies = reply(&format!("[{CALL},{torn}]"));
    assert_eq!((&replies[0]["result"]["isError"], &replies[1]["id"]), (&json!(false), &json!(2)));
}

#[cfg(target_os = "linux")]
#[cfg(unix)]
#[test]
fn large_answers_take_turns_and_small_ones_pass_them() {
    let scratch = Scratch::new();
    scratch.skill("skills/skillbake", "d", "").write("skills/skillbake/big", "x".repeat(12 << 20));
    let server = Server::start(&mut scratch.command("serve --http 0 --dir skills"));
    let call = CALL.replace(r#""skillbake""#, r#""skillbake/big""#);
    let streams: Vec<_> =
        (0..14).map(|_| server.open(&(head("/mcp", "", call.len()) + &call))).collect();
    assert_eq!(server.send("/mcp", "", CALL).status, 200);
    let readers: Vec<_> = streams
        .into_iter()
        .map(|stream| std::thread::spawn(|| Response::read(stream).body.len()))
        .collect();
    assert!(readers.into_iter().all(|reader| reader.join().unwrap() > 12 << 20));
    assert!(crate::support::peak_memory(&server.child) < 160);
}

#[test]
fn each_group_has_a_route_behind_the_same_guards() {
    let scratch = Scratch::with_copy("tests/fixtures/groups", "skills");
    let server =
        Server::start(scratch.command("serve --dir skills --http 0").env("SKILLBAKE_TOKEN", "t"));
    let (call, token) = (CALL.replace("skillbake", "deploy"), "Authorization: Bearer t\r\n");
    for (path, headers, status, text) in [
        ("/mcp/web", token, 200, "Deploys a website"),
        ("/mcp/data", token, 200, "Deploys a warehouse"),
        ("/mcp", token, 200, "Several groups"),
        ("/mcp/wbe", token, 404, "the groups are data, web"),
        ("/mcp/wbe", "", 401, "token"),
    ] {
        let response = server.send(path, headers, &call);
        assert!(
            response.status == status && String::from_utf8_lossy(&response.body).contains(text),
            "{path}"
        );
    }
    let index: Value = serde_json::from_slice(&server.send(INDEX, token, "").body).unwrap();
    assert_eq!(crate::support::each(&index["skills"], "name"), ["login", "loose", "style"]);
}

fn greet(server: &Server, name: &str, token: &str) -> (String, Value) {
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}});
    let response = server.send(
        "/mcp",
        token,
        &json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}).to_string(),
    );
    let session = response
        .head
        .lines()
        .find(|line| line.starts_with("mcp-session-id"))
        .map_or(String::new(), |line| format!("{line}\r\n"));
    (session + token, serde_json::from_slice(&response.body).unwrap())
}

#[cfg(unix)]
#[test]
fn changes_are_promised_only_to_subscribers_and_those_do_not_delay_stopping() {
    let scratch = Scratch::new();
    let mut command = scratch
        .skill("skills/a", "d", "")
        .command("serve --http 0 --watch --dir skills --timeout 600");
    let mut server = Server::start(&mut command);
    assert_eq!(greet(&server, "someone", "").1["result"]["capabilities"]["tools"], json!({}));
    let modern = |method: &str, mut params: Value| {
        params["_meta"] = crate::client::modern_meta();
        let body =
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
        server.open(
            &(head(
                "/mcp",
                &format!("MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: {method}\r\n"),
                body.len(),
            ) + &body),
        )
    };
    assert!(
        String::from_utf8(Response::read(modern("server/discover", json!({}))).body)
            .unwrap()
            .contains(r#""listChanged":true"#)
    );
    let mut stream =
        modern("subscriptions/listen", json!({"notifications": {"toolsListChanged": true}}));
    stream.read_exact(&mut [0; 20]).unwrap();
    kill_process(Pid::from_child(&server.child), Signal::TERM).unwrap();
    crate::support::until(|| server.child.try_wait().unwrap().is_some());
}

#[cfg(unix)]
#[test]
fn an_older_client_cancels_its_own_script_only() {
    let scratch = crate::monorepo::script(
        "",
        "open(json.load(sys.stdin)['file'], 'w').write(str(os.getpid()))\ntime.sleep(60)",
    );
    let mut command = scratch.command("serve --http 0 --dir skills --allow-run s --ledger ledger");
    let server = Server::start(
        command.args(["--python", &crate::monorepo::PYTHON]).env("SKILLBAKE_TOKEN", "t"),
    );
    let [(first, stream), (second, _other)] = ["a", "b"].map(|file| {
        let headers = greet(&server, "someone", "Authorization: Bearer t\r\n").0;
        let params = json!({"name": "run_skill", "arguments": {"skill_name": "s", "arguments": {"file": file}}});
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
        let stream = server.open(&(head("/mcp", &headers, call.len()) + &call));
        crate::support::until(|| scratch.path(file).exists() && !scratch.read(file).is_empty());
        (headers, stream)
    });
    let (cancel, runs) = (
        r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}"#,
        |file| crate::support::is_running(&scratch.read(file)),
    );
    assert_eq!(server.send("/mcp", &first, cancel).status, 202);
    assert!(String::from_utf8(Response::read(stream).body).unwrap().contains("was cancelled"));
    crate::support::until(|| !runs("a"));
    assert!(runs("b"));
    server.send("/mcp", &second, &format!("[{cancel}]"));
    crate::support::until(|| !runs("b"));

    let call = |id: u8, file| {
        let params = json!({"name": "run_skill", "arguments": {"skill_name": "s", "arguments": {"file": file}}});
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
    };
    let batch = json!([call(1, "c"), call(2, "d")]).to_string();
    let stream = server.open(&(head("/mcp", &first, batch.len()) + &batch));
    crate::support::until(|| scratch.path("c").exists());
    server.send("/mcp", &first, &format!("[{},{cancel}]", cancel.replace(":1}", ":2}")));
    assert_eq!(
        String::from_utf8(Response::read(stream).body).unwrap().matches("was cancelled").count(),
        2
    );
    assert!(!scratch.path("d").exists());
}

/// Nobody reads the large answers, so whatever waited for them would never come.
#[test]
fn no_small_answer_waits_and_a_large_batch_is_streamed() {
    let scratch = Scratch::new();
    (0..200).for_each(|n| _ = scratch.skill(&format!("skills/s{n}"), "d", ""));
    scratch.skill("skills/skillbake", "d", "").write("skills/skillbake/big", "x".repeat(15 << 20));
    let server = Server::start(
        &mut scratch
            .write("skills/skills.toml", "routing = 'auto'")
            .command("serve --http 0 --dir skills --timeout 600"),
    );
    let big = CALL.replace(r#""skillbake""#, r#""skillbake/big""#);
    let mut unread =
        Vec::from_iter((0..2).map(|_| server.open(&(head("/mcp", "", big.len()) + &big))));
    unread.iter_mut().for_each(|stream| stream.read_exact(&mut [0]).unwrap());
    unread.push(server.open(&(head("/mcp", "", big.len()) + &big)));
    let (list, paged) =
        (r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#, greet(&server, "opencode", "").0);
    for (headers, body) in [
        ("", list),
        ("", &list.replace("tools", "resources")),
        ("", &format!("[{CALL},{list}]")),
        (&paged, &big),
    ] {
        let stream = server.open(&(head("/mcp", headers, body.len()) + body));
        stream.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
        assert_eq!(Response::read(stream).status, 200, "{body}");
    }
    drop(unread);
    let whole = server.send("/mcp", "", &format!("[{big},{big},{big}]"));
    assert!(whole.body.len() > 45 << 20 && whole.body.ends_with(b"]\r\n0\r\n\r\n"));
}

#[test]
fn the_pages_are_behind_the_same_guards_and_no_shipped_file_is_served_raw() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "").write("skills/a/x.html", "<script>run()</script>");
    let server = Server::start(
        scratch.command("serve --http 0 --dir skills").env("SKILLBAKE_TOKEN", "t0ken"),
    );
    let token = "Authorization: Bearer t0ken\r\n";
    for path in ["/", "/pages/a/", "/pages/a/files/x.html.html"] {
        assert_eq!(server.send(path, "", "").status, 401);
        assert_eq!(server.send(path, &format!("Host: other.example\r\n{token}"), "").status, 403);
        let Response { status, head, body } = server.send(path, token, "");
        let body = String::from_utf8(body).unwrap();
        assert!(status == 200 && head.contains("default-src 'none'"));
        assert!(!body.contains("<script>run") && !body.contains("t0ken"));
    }
    for path in ["/pages/a/files/x.html", "/skills/a/x.html", "/pages/%ff/"] {
        assert_eq!(server.send(path, token, "").status, 404);
    }
}
