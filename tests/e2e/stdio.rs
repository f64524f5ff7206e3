use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::client::Client;
use crate::support::{Ran, Scratch, each};

#[test]
fn the_bundled_tree_comes_back_byte_for_byte_through_the_tool_and_the_resources() {
    let scratch = Scratch::with_copy("skills", "source");
    let mut on_disk = scratch.snapshot("source");
    assert!(on_disk.keys().any(|path| path.contains("/evals/")));
    on_disk.retain(|path, _| !path.contains("/evals/") && path != "skills.toml");
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"] {
        let mut client = Client::spawn(&mut scratch.command("serve"));
        if version != "2026-07-28" {
            assert_eq!(client.initialize(version)["protocolVersion"], version);
        }
        assert_eq!(
            each(&client.result("resources/list", json!({}))["resources"], "uri").len(),
            on_disk.len()
        );
        for (path, (bytes, _)) in &on_disk {
            let read = client.result("resources/read", json!({"uri": format!("skill://{path}")}));
            assert_eq!(read["contents"][0]["text"].as_str().unwrap().as_bytes(), bytes);
            assert_eq!(
                read["contents"][0]["_meta"],
                json!({"ttlMs": 86_400_000, "cacheScope": "public"})
            );
            assert_eq!(read["cacheScope"] == "public", version == "2026-07-28");
            assert!(
                client
                    .read_skill(path)
                    .unwrap()
                    .split_once("]\n\n")
                    .unwrap()
                    .1
                    .as_bytes()
                    .starts_with(bytes)
            );
        }
        let code = if version == "2026-07-28" { -32602 } else { -32002 };
        client.refused(
            "resources/read",
            json!({"uri": "skill://skillbake/evals/cases.yaml"}),
            code,
            "- skill://skillbake/SKILL.md",
        );
        assert!(client.close().starts_with("note: using the built-in skills"));
    }
}

#[test]
fn blobs_templates_hints_and_the_extension() {
    let scratch = Scratch::odd();
    let mut client = Client::spawn(&mut scratch.command("serve --dir skills"));
    let read = |client: &mut Client, path: &str| {
        client.result("resources/read", json!({"uri": format!("odd://skills/alpha/{path}")}))["contents"][0].clone()
    };
    let png = read(&mut client, "assets/dot.png");
    assert_eq!(
        BASE64_STANDARD.decode(png["blob"].as_str().unwrap()).unwrap(),
        b"\x89PNG\r\n\x1a\n\x00\xff"
    );
    for (path, text) in [
        ("references/deep/指南 一.md", "你好\n"),
        ("a%20b.md", "Space.\n"),
        ("a%2520b.md", "Percent.\n"),
        ("references/empty.md", ""),
    ] {
        assert_eq!(read(&mut client, path)["text"], text);
    }
    let templates = client.result("resources/templates/list", json!({}));
    assert_eq!(
        each(&templates["resourceTemplates"], "uriTemplate"),
        ["odd://skills/{skill}/{+path}"]
    );
    assert_eq!(each(&client.result("prompts/list", json!({}))["prompts"], "name"), ["manual"]);
    let tool = client.result("tools/list", json!({}))["tools"][0].clone();
    assert_eq!(
        tool["annotations"],
        json!({"readOnlyHint": true, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false})
    );

    let skill =
        client.result("skills/get", json!({"uri": "odd://skills/alpha/SKILL.md"}))["skill"].clone();
    assert_eq!(skill["frontmatter"]["metadata"]["nested"], json!({"list": [1, true, null, 1.5]}));
    assert_eq!(client.result("skills/list", json!({}))["skills"][0], skill);
    let folder =
        client.result("resources/directory/read", json!({"uri": "odd://skills/alpha/references"}));
    assert_eq!(
        each(&folder["resources"], "uri"),
        ["deep", "empty.md", "guide.md"]
            .map(|name| format!("odd://skills/alpha/references/{name}"))
    );
    client.refused(
        "resources/directory/read",
        json!({"uri": "odd://skills/alpha/SKILL.md"}),
        -32602,
        "No folder",
    );
    client.refused("skills/get", json!({"uri": "odd://skills/gone/SKILL.md"}), -32602, "No skill");
    client.close();
}

#[test]
fn pages_hold_a_thousand_and_the_last_has_no_cursor() {
    let scratch = Scratch::new();
    for skill in ["a", "b", "c", "d"] {
        (0..499).fold(scratch.skill(&format!("skills/{skill}"), "d", ""), |scratch, n| {
            scratch.write(&format!("skills/{skill}/{n}"), "")
        });
    }
    let mut client = Client::spawn(&mut scratch.command("serve --dir skills"));
    let pages = client.pages("resources/list", "resources");
    assert_eq!(pages.iter().map(|page| each(page, "uri").len()).collect::<Vec<_>>(), [1000, 1000]);
    assert_eq!(pages[1][0]["uri"], "skill://c/SKILL.md");
    client.close();
}

#[test]
fn bad_messages_get_the_right_error_and_the_next_request_works() {
    let scratch = Scratch::new();
    let mut client = Client::spawn(&mut scratch.command("serve"));
    for (line, code) in [
        (&b"{not json"[..], -32700),
        (b"\xff\xfe", -32700),
        (b"{\"jsonrpc\": \"2.0\", \"id\":", -32700),
        (b"[1]", -32600),
    ] {
        client.send(line);
        assert_eq!(client.reply()["error"]["code"], code);
        assert!(client.read_skill("skillbake").is_ok());
    }
    for arguments in [json!({}), json!({"skill_name": 5}), json!({"name": "skillbake"})] {
        assert!(client.call("read_skill", arguments).unwrap_err().contains("skill_name"));
    }
    for method in ["tools/list", "resources/list", "resources/templates/list", "skills/list"] {
        for cursor in [json!("junk"), json!("skills-runtime:999999"), json!("skills-runtime:-1")] {
            client.refused(method, json!({"cursor": cursor}), -32602, "");
        }
    }
    client.refused("resources/read", json!({"uri": 5}), -32602, "");
    client.refused("tools/call", json!({"name": "run"}), -32602, "No tool");
    client.send(
        format!(
            r#"{{"jsonrpc":"2.0","id":7,"method":"ping","params":{{"x":"{}"}}}}"#,
            "x".repeat(2 << 20)
        )
        .as_bytes(),
    );
    let oversized = client.reply();
    assert_eq!((&oversized["id"], &oversized["error"]["code"]), (&json!(7), &json!(-32600)));
    assert!(client.read_skill("skillbake").is_ok());
    client.close();

    assert_eq!(scratch.run("serve").ok(), "");
    Ran::of(&mut scratch.command("serve"), r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#)
        .printed(0, &[r#""result":{}"#]);
}

#[test]
fn each_read_is_traced_without_the_callers_text() {
    let scratch = Scratch::odd();
    let mut client = Client::spawn(
        scratch.command("serve --dir skills").env("RUST_LOG", "skills_runtime=trace"),
    );
    for request in ["beta", "alpha/guide", "alpha/SECRET", "SECRET"] {
        assert_eq!(client.read_skill(request).is_err(), request.contains("SECRET"));
    }
    client.refused("resources/read", json!({"uri": "odd://skills/SECRET"}), -32602, "");
    let log = client.close();
    let events: Vec<_> =
        log.lines().map(|line| line.split_once(": read ").unwrap().1.replace('"', "")).collect();
    assert_eq!(
        events,
        [
            "skill=beta path=SKILL.md form=name outcome=hit",
            "skill=alpha path=references/guide.md form=path outcome=hit",
            "skill=alpha path= form=path outcome=miss",
            "skill= path= form=name outcome=miss",
            "skill= path= form=uri outcome=miss",
        ]
    );
}
#[test]
fn every_request_gets_one_reply_and_a_batch_one_line() {
    let call = |id: u32, name: &str| {
        format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"read_skill","arguments":{{"skill_name":{name}}}}}}}"#
        )
    };
    let scratch = Scratch::new();
    let mut client = Client::spawn(&mut scratch.command("serve"));
    client.send(call(9, r#""too early""#).as_bytes());
    assert_eq!(client.reply()["id"], 9);
    client.initialize("2025-03-26");
    let odd = [
        call(1, r#""\ud83d""#),
        call(2, &("[".repeat(200) + &"]".repeat(200))),
        call(3, "1e999"),
        call(4, r#""skillbake""#),
        call(4, "0"),
    ];
    client.send(odd.join("\n").as_bytes());
    assert_eq!([(); 5].map(|()| client.reply()["id"].as_u64().unwrap()), [1, 2, 3, 4, 4]);
    let notification = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
    client.send(format!("[{notification}]\n[{},{notification},7]", odd.join(",")).as_bytes());
    let replies = client.reply();
    assert_eq!(
        replies
            .as_array()
            .unwrap()
            .iter()
            .map(|reply| reply["id"].clone())
            .collect::<serde_json::Value>(),
        json!([1, 2, 3, 4, 4, null])
    );
    assert_eq!(replies[3]["result"]["isError"], false);
    client.close();
}

#[cfg(target_os = "linux")]
#[test]
fn answers_wait_for_a_slow_reader_and_outlast_stdin() {
    use std::io::{BufRead, BufReader, Write};
    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "").write("skills/a/big", "x".repeat(1 << 20));
    let mut server = scratch.command("serve --dir skills").spawn().unwrap();
    let params = json!({"uri": "skill://a/big", "_meta": crate::client::modern_meta(), "padding": " ".repeat(9000)});
    let request = |id| {
        format!(
            "{}\n",
            json!({"jsonrpc": "2.0", "id": id, "method": "resources/read", "params": params})
        )
    };
    server
        .stdin
        .take()
        .unwrap()
        .write_all((0..60).map(request).collect::<String>().as_bytes())
        .unwrap();
    let mut lines =
        BufReader::new(server.stdout.take().unwrap()).lines().map(|line| line.unwrap().len());
    assert!(
        lines.by_ref().take(59).all(|length| length > 1 << 20)
            && crate::support::peak_memory(&server) < 50
    );
    assert!(lines.count() == 1 && server.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_script_in_a_batch_holds_up_nothing_and_can_be_cancelled() {
    let scratch =
        crate::monorepo::script("", "time.sleep(json.load(sys.stdin)['seconds'])\nprint('{}')");
    let mut command = scratch.command("serve --dir skills --allow-run s --ledger ledger");
    let mut client = Client::spawn(command.args(["--python", &crate::monorepo::PYTHON]));
    client.initialize("2025-03-26");
    let run = |id: &str, seconds: u16| {
        let params = json!({"name": "run_skill", "arguments": {"skill_name": "s", "arguments": {"seconds": seconds}}});
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
    };
    let ping = json!({"jsonrpc": "2.0", "id": "ping", "method": "ping"});
    client.send(json!([ping, run("long", 100)]).to_string().as_bytes());
    client.send(json!([run("short", 0), ping]).to_string().as_bytes());
    assert_eq!(crate::support::each(&client.reply(), "id"), ["short", "ping"]);
    client.notify("notifications/cancelled", json!({"requestId": "long"}));
    assert_eq!(crate::support::each(&client.reply(), "id"), ["ping"]);
}
