use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch, each, is_running, until};

/// The interpreter itself, since a version manager's shim may need the real HOME.
pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let output =
        Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output();
    String::from_utf8(output.expect("these tests need python3").stdout).unwrap()
});

pub fn command(scratch: &Scratch, line: &str) -> Command {
    let mut command = scratch.command(&format!("run {line} --dir skills --ledger ledger"));
    command
        .args(["--python", &PYTHON])
        .env("PIP_NO_INDEX", "1")
        .env("PIP_USER", "1")
        .env("PIP_FIND_LINKS", scratch.path("wheels"));
    command
}

pub fn run(scratch: &Scratch, line: &str, stdin: &str) -> Ran {
    Ran::of(&mut command(scratch, line), stdin)
}

pub fn script(fields: &str, python: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.skill("skills/s", "d", fields).write(
        "skills/s/scripts/main.py",
        format!("import json, os, subprocess, sys, time\n{python}"),
    );
    scratch
}

pub fn last_entry(scratch: &Scratch) -> Value {
    serde_json::from_str(scratch.read("ledger").lines().last().unwrap()).unwrap()
}

fn write_wheel(scratch: &Scratch) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, text) in [
        ("humanize.py", "def intcomma(n): return f'{n:,} from the wheel'"),
        (
            "humanize-4.0.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: humanize\nVersion: 4.0\n",
        ),
        (
            "humanize-4.0.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
        ("humanize-4.0.dist-info/RECORD", ""),
    ] {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    scratch.write("wheels/humanize-4.0-py3-none-any.whl", zip.finish().unwrap().into_inner());
}

#[test]
fn the_example_goes_through_new_check_manifest_run_and_usage() {
    let scratch = Scratch::with_copy("examples/monorepo", ".");
    scratch.run("new text/translate --script").printed(0, &[".env.template"]);
    scratch.run("check --deny-warnings").ok();
    assert!(!scratch.run("list --dir skills --json").ok().contains("protocol.py"));

    scratch.run("manifest --dir skills --out skills_manifest.json").ok();
    scratch
        .write("skills_manifest.json", scratch.read("skills_manifest.json").replace('\n', "\r\n"))
        .run("manifest --dir skills --check")
        .ok();
    let skills = scratch.run("manifest --dir skills").json()["skills"].clone();
    assert_eq!(each(&skills, "id"), ["mcp-group-digits", "mcp-translate", "mcp-word-count"]);
    assert_eq!(
        skills[0]["tags"],
        json!(["mcp", "group", "digits", "groups", "large", "number", "figure", "hard", "read"])
    );
    assert_eq!(
        json!([skills[0]["parameters"], skills[0]["requires_venv"], skills[2]["version"]]),
        json!([{}, true, "1.10"])
    );
    let tags = skills[2]["tags"].to_string();
    assert!(tags.contains("\"字数\"") && !tags.contains('的') && !tags.contains("用于"), "{tags}");

    assert_eq!(
        run(&scratch, "mcp-word-count", r#"{"text": "你好\n世界"}"#).json()["characters"],
        4
    );
    assert_eq!(run(&scratch, "mcp-translate", "").json()["_usage"]["skill_total_tokens"], 0);
    let main = "skills/text/mcp-translate/scripts/main.py";
    scratch.write(
        main,
        scratch.read(main).replace(
            "    return {\"arguments\"",
            "    usage.record('m', 10, 5); usage.record('m', 1, 1)\n    return {\"arguments\"",
        ),
    );
    run(&scratch, "mcp-translate", "{}").ok();

    write_wheel(&scratch);
    let in_venv = || {
        assert_eq!(
            run(&scratch, "mcp-group-digits", r#"{"number": 1234}"#).json()["grouped"],
            "1,234 from the wheel"
        )
    };
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(in_venv)));
    std::fs::remove_dir_all(scratch.path("wheels")).unwrap();
    in_venv();

    let usage = scratch.run("usage --ledger ledger --json").json();
    assert_eq!(
        json!([usage["total"]["runs"], usage["by_model"]["m"]["tokens"], usage["not_reporting"]]),
        json!([7, 17, ["mcp-group-digits"]])
    );
    scratch.run("usage --ledger ledger").printed(
        0,
        &["mcp-translate        2      17  ████", "Not reporting their usage: mcp-group-digits"],
    );
    for job in ["pack --out pack", "install --to agent"] {
        scratch
            .run(&format!("{job} --dir skills"))
            .noted(0, &["mcp-word-count/scripts/main.py imports `shared`"]);
    }
    run(&scratch, "translate", "").noted(1, &["did you mean `mcp-translate`?"]);
    scratch.run("new more").ok();
    scratch.run("manifest --dir skills --check").noted(1, &["stale"]);
    scratch.run("manifest --dir skills --out ledger").noted(1, &["is no manifest"]);
}

#[test]
fn arguments_and_variables_reach_the_script_but_not_the_ledger() {
    let python = "from shared import x\nenv = {k: v for k, v in os.environ.items() if k.startswith(('SKILL_PARAM', 'KEY'))}\n\
        print(json.dumps({'env': env, 'big': len(json.load(sys.stdin)['big']), 'mode': os.stat(os.environ['SKILL_DIR'] + '/../..').st_mode & 0o777}))";
    let scratch = script("runtime_requirements: [os.path, shared.x]\n", python);
    scratch
        .write("skills/skills.toml", "shared = 'shared'")
        .write("skills/shared/x.py", "")
        .write(".env", "\u{feff}# Keys\r\nexport KEY='a b'\r\n");
    let arguments =
        json!({"city": "奥斯陆", "n": [1, null], "big": "x".repeat(200_000)}).to_string();
    let ran =
        Ran::of(command(&scratch, "s --env-file .env").env("SKILL_PARAM_OUTER", "1"), &arguments)
            .noted(0, &["`big` is too large"]);
    assert_eq!(
        ran.json(),
        json!({"env": {"KEY": "a b", "SKILL_PARAM_CITY": "奥斯陆", "SKILL_PARAM_N": "[1,null]"}, "big": 200_000, "mode": 0o700})
    );
    assert!(!scratch.read("ledger").contains("奥斯陆"));
    run(&scratch, "s", "[1]").noted(2, &["one JSON object"]);
    scratch.write(".env", "A=1\nKEY secret\n");
    assert!(
        !run(&scratch, "s --env-file .env", "").noted(1, &[".env:2"]).stderr.contains("secret")
    );
}

#[test]
fn an_env_file_expands_braced_names_and_keeps_every_other_dollar() {
    let scratch = script("", "print(json.dumps({'v': os.environ['V']}))");
    let with = |value: &str| {
        scratch.write("first", "API_HOST=file").write("second", format!("V={value}"));
        let mut command = command(&scratch, "s --env-file first --env-file second");
        Ran::of(command.env("API_HOST", "shell").env("OWN", "shell"), "")
    };
    for (value, expected) in [
        ("${API_HOST}/${OWN}", "file/shell"),
        ("pa$$word$API_HOST$", "pa$$word$API_HOST$"),
        ("'a $b'", "a $b"),
        (r#"{"a":"b"}"#, r#"{"a":"b"}"#),
        (r"C:\new", r"C:\new"),
        (" hello world # note\r", "hello world"),
        ("a#b", "a#b"),
        ("${NOWHERE:-x y}", "x y"),
        ("old\rexport V = \"a\\n\\\"b\n\" # note", "a\n\"b\n"),
        (r#""\${OWN}""#, "${OWN}"),
    ] {
        assert_eq!(with(value).json()["v"], expected);
    }
    assert_eq!(with("${NOWHERE}").noted(0, &["second: V uses `NOWHERE`"]).json()["v"], "");
}

/// Starts a script that sleeps with a child of its own, and gives both their ids.
fn sleeping_run() -> (Scratch, std::process::Child, Vec<String>) {
    let python = "child = subprocess.Popen(['sleep', '60'])\nopen('draft', 'w').write(f'{os.getpid()} {child.pid}')\nos.rename('draft', 'pids')\ntime.sleep(60)";
    let scratch = script("", python);
    let mut child = command(&scratch, "s").spawn().unwrap();
    drop(child.stdin.take());
    until(|| scratch.path("pids").exists());
    let pids = scratch.read("pids").split(' ').map(str::to_owned).collect();
    (scratch, child, pids)
}

#[test]
fn an_interrupted_run_ends_its_script_and_is_recorded() {
    let (scratch, child, pids) = sleeping_run();
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("was interrupted")
    );
    assert_eq!(last_entry(&scratch)["status"], "failed");
    until(|| !pids.iter().any(|pid| is_running(pid)));
}

#[test]
fn each_failure_is_named_and_recorded() {
    for (fields, python, texts) in [
        ("", "raise ValueError('boom')", &["failed (exit status: 1)", "ValueError: boom"][..]),
        (
            "",
            "print('hello'); print('log', file=sys.stderr)",
            &["not one JSON object", "hello", "log"],
        ),
        ("", "while True: print('x' * 99999)", &["over 16 MiB"]),
        (
            "runtime_requirements: [json, absent.sub, Absent-Too>=2]\n",
            "print('{}')",
            &["lacks absent.sub, Absent-Too>=2"],
        ),
    ] {
        let scratch = script(fields, python);
        assert_eq!(run(&scratch, "s", "").noted(1, texts).stdout, "");
        assert_eq!(last_entry(&scratch)["status"], "failed");
    }
    script("", "").run("run s --dir skills --python ./absent").noted(1, &["install Python 3"]);
}

#[test]
fn a_timeout_ends_the_script_and_its_children() {
    let python = "import fcntl\nlock = open('lock', 'w'); fcntl.flock(lock, fcntl.LOCK_EX)\n\
        subprocess.Popen(['sleep', '600'], pass_fds=[lock.fileno()]); print('started', file=sys.stderr, flush=True); time.sleep(600)";
    let scratch = script("execution_timeout: 3\n", python);
    run(&scratch, "s", "").noted(1, &["timed out after 3 s", "started"]);
    assert_eq!(last_entry(&scratch)["status"], "timeout");
    std::fs::File::open(scratch.path("lock"))
        .unwrap()
        .try_lock()
        .expect("the child has ended, and with it its lock");
}

#[test]
fn usage_is_charged_as_reported() {
    let scratch = script("", "print(sys.stdin.read())");
    for (usage, tokens, mark) in [
        (json!({"total_tokens": 5, "skill_total_tokens": 9}), 9, "reported"),
        (json!({"total_tokens": 5}), 5, "reported"),
        (json!({"total_tokens": 0}), 0, "reported"),
        (json!(null), 0, "unreported"),
        (json!({"total_tokens": "5"}), 0, "malformed"),
        (json!({"total_tokens": -1}), 0, "malformed"),
        (json!([5]), 0, "malformed"),
    ] {
        let ran = run(&scratch, "s", &json!({"ok": 1, "_usage": usage}).to_string())
            .printed(0, &["\"ok\":1"]);
        assert_eq!(ran.stderr.contains("malformed"), mark == "malformed");
        assert_eq!(
            json!([last_entry(&scratch)["tokens"], last_entry(&scratch)["usage"]]),
            json!([tokens, mark])
        );
    }
    scratch.write("ledger", scratch.read("ledger") + r#"{"version":1,"ti"#);
    std::thread::scope(|scope| {
        (0..8).for_each(|_| {
            _ = scope.spawn(|| run(&scratch, "s", r#"{"_usage": {"total_tokens": 1}}"#).ok())
        })
    });
    let usage = scratch.run("usage --ledger ledger --json").noted(0, &["ledger:8"]).json();
    assert_eq!(
        json!([usage["total"]["runs"], usage["total"]["tokens"], usage["skipped_lines"]]),
        json!([15, 22, 1])
    );
}

#[test]
fn an_indented_answer_is_never_taken_in_part() {
    let rows = "{'rows': [{'id': 1}, {'id': 2}], 'x': float('nan')}";
    let scratch = script(
        "",
        &format!("print('NaN is coming')\nprint(json.dumps({rows}, indent=0))\nprint('done')"),
    );
    let ran = run(&scratch, "s", "{}");
    assert_eq!(
        (ran.json(), &*ran.stderr),
        (json!({"rows": [{"id": 1}, {"id": 2}], "x": null}), "NaN is coming\ndone\n")
    );
    for broken in ["[:-3]", ".replace('1', '?')", ".split(',')[0]"] {
        let scratch = script("", &format!("print(json.dumps({rows}, indent=0){broken})"));
        run(&scratch, "s", "{}").noted(1, &["not one JSON object"]);
    }
}

/// Each has a package that builds itself, so that pip needs no index.
#[test]
fn two_skills_with_one_local_requirement_each_get_their_own() {
    let scratch = Scratch::new();
    let backend = "import zipfile\ndef build_wheel(folder, *_, **__):\n    with zipfile.ZipFile(folder + '/own-1-py3-none-any.whl', 'w') as wheel:\n        \
        wheel.write('own.py')\n        wheel.writestr('own-1.dist-info/RECORD', '')\n        \
        wheel.writestr('own-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: own\\nVersion: 1')\n        \
        wheel.writestr('own-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true')\n    return 'own-1-py3-none-any.whl'\n";
    for name in ["a", "b"] {
        let file = |path: &str, text: &str| scratch.write(&format!("skills/{name}/{path}"), text);
        scratch.skill(
            &format!("skills/{name}"),
            "d",
            "requires_venv: true\nruntime_requirements: [./pkg]\n",
        );
        file(
            "pkg/pyproject.toml",
            "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']",
        );
        file("pkg/backend.py", backend);
        file("pkg/own.py", &format!("ANSWER = '{{\"from\": \"{name}\"}}'"));
        file("scripts/main.py", "import own\nprint(own.ANSWER)");
    }
    assert_eq!(["a", "b"].map(|name| run(&scratch, name, "{}").json()["from"].clone()), ["a", "b"]);
}
