//! `serve --unpack` and `serve --allow-run`.

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::client::Client;
use crate::monorepo::{PYTHON, last_entry, script};
use crate::support::{Ran, Scratch, is_running, until};

fn serve(scratch: &Scratch, flags: &str) -> Client {
    let mut command = scratch.command(&format!("serve --dir skills {flags}"));
    if flags.contains("--allow-run") {
        command.args(["--ledger", "ledger", "--python", &PYTHON]);
    }
    Client::spawn(command.env("SKILLBAKE_TOKEN", "t").env("SKILLBAKE_JUDGE_KEY", "k"))
}

fn with_script() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .skill("skills/plain", "d", "")
        .skill("skills/other", "d", "")
        .write("skills/other/notes.md", "sibling");
    let entry = scratch.skill("skills/s", "d", "").read("skills/s/SKILL.md");
    scratch.write("skills/s/SKILL.md", entry + "See [notes](../other/notes.md).\n");
    scratch
        .write("skills/s/scripts/go.sh", "#!/bin/sh\ncat ../other/notes.md\n")
        .chmod("skills/s/scripts/go.sh", 0o755);
    scratch
}

fn folder(client: &mut Client) -> PathBuf {
    let text = client.read_skill("s").unwrap();
    assert!(
        text.contains("{baseDir} and ${CLAUDE_SKILL_DIR}") && !text.contains("not on your disk"),
        "{text}"
    );
    text.split_once("on disk in ").unwrap().1.split_once(" - ").unwrap().0.into()
}

fn copies(scratch: &Scratch) -> usize {
    let entries = scratch.path("home/.cache/skillbake/unpacked").read_dir().unwrap();
    entries
        .filter(|entry| !entry.as_ref().unwrap().file_name().to_str().unwrap().starts_with('.'))
        .count()
}

#[test]
fn an_unpacked_script_runs_and_a_changed_copy_is_never_named() {
    let scratch = with_script();
    let mut client = serve(&scratch, "--unpack");
    assert!(
        !client.read_skill("plain").unwrap().contains("disk")
            && !scratch.path("home/.cache").exists()
    );
    let mut named = folder(&mut client);
    assert_eq!(
        Command::new(named.join("scripts/go.sh")).current_dir(&named).output().unwrap().stdout,
        b"sibling"
    );
    let cache = scratch.path("home/.cache/skillbake/unpacked");
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&cache.metadata().unwrap()) & 0o777, 0o700);
    scratch.write(named.join("scripts/__pycache__/x.pyc").to_str().unwrap(), "");
    assert_eq!(folder(&mut client), named);

    let damage: [&dyn Fn(&str); 5] = [
        &|copy| {
            _ = scratch
                .write(&format!("{copy}/scripts/go.sh"), "#!/bin/sh\ncat ../other/notes.MD\n")
        },
        &|copy| _ = scratch.write(&format!("{copy}/scripts/json.py"), ""),
        &|copy| scratch.chmod(&format!("{copy}/scripts/go.sh"), 0o644),
        &|copy| std::fs::remove_file(format!("{copy}/../other/notes.md")).unwrap(),
        &|copy| {
            _ = scratch
                .write(&format!("{copy}/SKILL.md"), "")
                .write("home/.cache/skillbake/unpacked/.draft/s/SKILL.md", "half")
        },
    ];
    for damage in damage {
        damage(named.to_str().unwrap());
        let fresh = folder(&mut client);
        assert!(fresh != named && crate::support::snapshot(&fresh) == scratch.snapshot("skills/s"));
        named = fresh;
    }
    assert_eq!(copies(&scratch), 2);
}

#[test]
fn servers_share_a_copy_and_only_unheld_ones_are_removed() {
    let scratch = with_script();
    let mut clients: Vec<_> = (0..4).map(|_| serve(&scratch, "--unpack")).collect();
    let named: Vec<_> = std::thread::scope(|scope| {
        let reads: Vec<_> =
            clients.iter_mut().map(|client| scope.spawn(|| folder(client))).collect();
        reads.into_iter().map(|read| read.join().unwrap()).collect()
    });
    assert!(named.iter().all(|folder| *folder == named[0]) && copies(&scratch) == 1);
    for version in 0..4 {
        let mut client =
            serve(scratch.write("skills/s/version.txt", version.to_string()), "--unpack");
        folder(&mut client);
        client.close();
    }
    assert!(named[0].exists() && copies(&scratch) == 3);
}

#[test]
fn without_a_copy_the_footer_says_how_to_get_a_script() {
    let scratch = with_script();
    assert!(
        serve(&scratch, "--watch")
            .read_skill("s")
            .unwrap()
            .ends_with("save them first.)\n- s/scripts/go.sh")
    );
    let text = serve(scratch.write("home/.cache", ""), "--unpack").read_skill("s").unwrap();
    assert!(
        text.contains("could not be put on disk") && text.contains("save them first"),
        "{text}"
    );
    scratch.run("serve --unpack --http 0").noted(2, &["cannot be used with"]);
}

#[test]
fn run_skill_checks_runs_and_records() {
    let schema = "parameters: {type: object, properties: {n: {type: integer}}, required: [n]}\n";
    let python = "n = json.load(sys.stdin)['n']\nprint(json.dumps({'status': 'ok' if n else 'error', 'x': 'x' * n, 'ours': [k for k in os.environ if k in ('SKILLBAKE_TOKEN', 'SKILLBAKE_JUDGE_KEY')], '_usage': {'total_tokens': 7}}))";
    let scratch = script(schema, python);
    scratch
        .skill("skills/other", "d", "")
        .write("skills/skills.toml", "tool_prefix = 'a_'\npage_bytes = 2000");
    assert!(
        !serve(&scratch, "--watch")
            .result("tools/list", json!({}))
            .to_string()
            .contains("run_skill")
    );
    let mut client = serve(&scratch, "--allow-run s");
    let tool = &client.result("tools/list", json!({}))["tools"][0];
    assert!(tool["name"] == "a_run_skill" && tool["annotations"]["readOnlyHint"] == false);
    let mut call = |name: &str, arguments| {
        client.call("a_run_skill", json!({"skill_name": name, "arguments": arguments}))
    };

    assert!(call("other", json!({})).unwrap_err().contains("one of: s."));
    assert!(call("s", json!({})).unwrap_err().contains("missing properties 'n'"));
    assert!(call("s", json!({"n": "1"})).unwrap_err().contains("'/n': want integer"));
    assert!(
        call("s", json!([])).unwrap_err().contains("one JSON object")
            && !scratch.path("ledger").exists()
    );
    assert!(call("s", json!(r#"{"n": 1}"#)).unwrap().contains(r#""ours": []"#));
    assert!(call("s", json!({"n": 0})).unwrap_err().contains(r#""status": "error""#));
    let long = call("s", json!({"n": 5000})).unwrap();
    assert!(long.len() <= 2000 && long.contains("only the start follows"));
    let total = &scratch.run("usage --ledger ledger --json").json()["total"];
    assert_eq!([&total["tokens"], &total["runs"], &total["failed"]], [21, 3, 1]);
}

#[test]
fn allow_run_refuses_what_cannot_work() {
    let scratch = script("parameters: {type: object, $ref: 'file:///schema.json'}\n", "");
    scratch
        .skill("skills/other", "d", "")
        .skill("skills/fine", "d", "")
        .write("skills/fine/scripts/main.py", "print({})");
    for (flags, status, said) in [
        ("--allow-run s", 2, "no usable JSON Schema"),
        ("--allow-run other", 2, "no scripts/main.py"),
        ("--allow-run othr", 1, "`other`"),
        ("--allow-run fine --http 0 --allow-unauthenticated", 2, "set SKILLBAKE_TOKEN"),
        ("--ledger x", 2, "--allow-run"),
    ] {
        scratch.run(&format!("serve --dir skills {flags}")).noted(status, &[said]);
    }
}

const SLEEPER: &str = "child = subprocess.Popen(['sleep', '60'])\nopen('pids', 'a').write(f'{os.getpid()} {child.pid} ')\ntime.sleep(60)";

fn sleepers(scratch: &Scratch, count: usize) -> Vec<String> {
    let pids = || Vec::from_iter(scratch.read("pids").split_whitespace().map(str::to_owned));
    until(|| scratch.path("pids").exists() && pids().len() >= count * 2);
    pids()
}

#[test]
fn four_run_at_once_and_a_cancelled_request_ends_its_run() {
    let scratch = script("", SLEEPER);
    let mut client = serve(&scratch, "--allow-run s");
    client.initialize("2025-11-25");
    for id in 10..15 {
        let params = json!({"name": "run_skill", "arguments": {"skill_name": "s"}});
        client.send(
            json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
                .to_string()
                .as_bytes(),
        );
    }
    sleepers(&scratch, 4);
    assert!(client.read_skill("s").is_ok() && sleepers(&scratch, 4).len() == 8);
    client.notify("notifications/cancelled", json!({"requestId": 10}));
    let pids = sleepers(&scratch, 5);
    assert_eq!(last_entry(&scratch)["status"], "failed");
    (11..15).for_each(|id| client.notify("notifications/cancelled", json!({"requestId": id})));
    until(|| !pids.iter().any(|pid| is_running(pid)));
}

#[test]
fn a_script_does_not_outlive_a_killed_run() {
    let scratch = script("", SLEEPER);
    let mut command = crate::monorepo::command(&scratch, "s");
    let mut run =
        command.env("TMPDIR", scratch.path("")).stdin(std::process::Stdio::null()).spawn().unwrap();
    let pids = sleepers(&scratch, 1);
    run.kill().unwrap();
    run.wait().unwrap();
    until(|| !pids.iter().any(|pid| is_running(pid)));
}

#[test]
fn spent_tokens_never_vanish() {
    let scratch = script(
        "",
        "sys.stdout.write(json.load(sys.stdin)['print'])\nsys.exit(int(os.environ['SKILL_PARAM_EXIT']))",
    );
    let run = |print: &str, exit: u8| {
        let print = print.replace("USAGE", r#""_usage": {"total_tokens": 5000}"#);
        Ran::of(
            &mut crate::monorepo::command(&scratch, "s"),
            &json!({"print": print, "exit": exit}).to_string(),
        )
    };
    let long = "y".repeat(900);
    for (print, exit, said, status) in [
        ("loading\n{USAGE}\n", 0, "loading", "ok"),
        ("{\"log\": 1}\r\n{\n  \"a\": {},\n  USAGE\n}\ndone {'a': 1}\n{'b': 2}", 0, "done", "ok"),
        (
            r#"{"a": [NaN, -Infinity], "b": "\\\"NaN}", USAGE}"#,
            0,
            r#"[null, null], "b": "\\\"NaN}""#,
            "ok",
        ),
        (r#"{"status": "error", USAGE}"#, 0, "error", "failed"),
        (&format!(r#"{{USAGE, "error": "{long}."}}"#), 1, &format!(": {long}."), "failed"),
    ] {
        // What is no part of the answer goes to stderr.
        if exit == 1 || ["loading", "done"].contains(&said) {
            run(print, exit).noted(exit.into(), &[said]);
        } else {
            run(print, exit).printed(0, &[said]);
        }
        assert!(
            last_entry(&scratch)["tokens"] == 5000 && last_entry(&scratch)["status"] == status,
            "{print}"
        );
    }
    assert_eq!(run("loading\n{\"a\": 1}\n, done", 0).json(), json!({"a": 1}));
    run("{\"x\": ?, \"k\":\n{\"id\": 1}\n}", 0).noted(1, &["not one JSON object"]);
    run("{\"log\": 1}\n{\"cut\": {\"a\": 1}", 0).noted(1, &["not one JSON object"]);
    run(r#"{"status": "error"}"#, 0).exited(0);
    assert_eq!(scratch.run("usage --ledger ledger --json").json()["total"]["unreported"], 4);
}

#[test]
fn a_script_has_a_place_for_its_data() {
    let scratch = script(
        "",
        "for folder in os.environ['SKILL_DATA_DIR'], os.path.dirname(__file__):\n  open(folder + '/notes', 'w').write('kept')\nprint({})",
    );
    crate::monorepo::run(&scratch, "s", "")
        .noted(0, &["wrote skills/s/scripts/notes", "SKILL_DATA_DIR"]);
    assert_eq!(scratch.read("home/.local/share/skillbake/data/s/notes"), "kept");
    scratch
        .write("templates/main.py.template", "print('{\"name\": \"{{name}}\"}')\n")
        .run("new made --dir skills --template templates")
        .ok();
    assert_eq!(crate::monorepo::run(&scratch, "made", "").json(), json!({"name": "made"}));
}

#[test]
fn arguments_are_judged_exactly_and_reach_the_script_as_sent() {
    let schema = "parameters: {type: object, properties: {price: {multipleOf: 0.01}, word: {pattern: '^(?!no).+'}}}\n";
    let scratch = script(schema, "print(json.dumps({'raw': sys.stdin.read()}))");
    let mut client = serve(&scratch, "--allow-run s");
    client.initialize("2025-11-25");
    let sent = r#"{"z": 123456789012345678901234567890, "x": 91.94779274985413, "price": 19.99, "v": 1.10, "word": "yes"}"#;
    let params = format!(
        r#"{{"name": "run_skill", "arguments": {{"skill_name": "s", "arguments": {sent}}}}}"#
    );
    client.send(
        format!(r#"{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {params}}}"#)
            .as_bytes(),
    );
    let answer = client.reply()["result"]["content"][0]["text"].as_str().unwrap().to_owned();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&answer).expect(&answer)["raw"], sent);
    let faults = client
        .call("run_skill", json!({"skill_name": "s", "arguments": {"price": 19.991, "word": "no"}}))
        .unwrap_err();
    assert!(faults.contains("'/price'") && faults.contains("'/word'"), "{faults}");
}

#[test]
fn unpacking_holds_no_file_for_each_skill() {
    let scratch = Scratch::new();
    for n in 0..60 {
        scratch
            .skill(&format!("skills/s{n}"), "d", "")
            .write(&format!("skills/s{n}/scripts/a.py"), "");
    }
    scratch.write("skills/skills.toml", "routing = 'auto'");
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -n 40; exec \"$0\" serve --unpack --dir skills",
        env!("CARGO_BIN_EXE_skillbake"),
    ]);
    let pipe = std::process::Stdio::piped;
    command
        .current_dir(scratch.path(""))
        .env_clear()
        .env("HOME", scratch.path("home"))
        .stdin(pipe())
        .stdout(pipe());
    let mut client = Client::spawn(&mut command);
    assert!(
        (0..60)
            .all(|n| client.read_skill(&format!("s{n}")).unwrap().contains("files are on disk in"))
    );
}

#[test]
fn a_prompt_suits_what_its_host_does_with_it() {
    let scratch = Scratch::new();
    let entry = scratch
        .skill("skills/s", "d", "disable-model-invocation: true\n")
        .read("skills/s/SKILL.md");
    scratch.write("skills/s/SKILL.md", entry + "Use `println!` and `x`, for $2.");
    for (host, is_required, has_text) in
        [("test", false, true), ("gemini-cli-mcp-client", true, true), ("opencode", false, false)]
    {
        let mut client = Client::spawn(&mut scratch.command("serve --dir skills"));
        client.meta["io.modelcontextprotocol/clientInfo"]["name"] = host.into();
        assert_eq!(
            client.result("prompts/list", json!({}))["prompts"][0]["arguments"][0]["required"],
            is_required
        );
        let text = client.result("prompts/get", json!({"name": "s", "arguments": {"arguments": "a b"}}))["messages"][0]["content"]["text"].to_string();
        assert!(
            text.contains(['`', '$']) == has_text
                && text.contains("read_skill")
                && text.contains("a b"),
            "{text}"
        );
    }
}

#[test]
fn a_script_keeps_the_callers_python_path() {
    let scratch = script("", "import theirs\nprint(json.dumps({'found': theirs.VALUE}))");
    scratch.write("elsewhere/theirs.py", "VALUE = 7\n");
    let mut command = scratch.command("run s --dir skills --ledger ledger");
    command.args(["--python", &PYTHON]).env("PYTHONPATH", scratch.path("elsewhere"));
    assert_eq!(Ran::of(&mut command, "").json(), json!({"found": 7}));
}
