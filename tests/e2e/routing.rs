use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};

use crate::client::Client;
use crate::support::{Ran, Scratch, each};

fn catalog() -> Scratch {
    let scratch = Scratch::new();
    scratch.skill("skills/deploy", "Deploys services and rolls them back.", "").skill(
        "skills/weather",
        "查询城市的天气预报。",
        "",
    );
    scratch.skill("skills/csharp", "Reviews C# code.", "").skill(
        "skills/secret",
        "Deploys secretly.",
        "disable-model-invocation: true\n",
    );
    scratch
}

#[test]
fn search_stems_splits_cjk_and_skips_unrouted_skills() {
    let scratch = catalog();
    for (query, names) in [
        ("deploying~a~service", &["deploy"][..]),
        ("明天天气怎么样", &["weather"]),
        ("城", &["weather"]),
        ("c#", &["csharp"]),
        ("the~xyzzy~and", &[]),
    ] {
        assert_eq!(
            each(&scratch.run(&format!("search {query} --dir skills --json")).json(), "name"),
            names,
            "{query}"
        );
    }
}

#[test]
fn search_finds_every_form_of_a_word_and_the_same_stem_first() {
    let scratch = Scratch::new();
    scratch.skill("skills/one", "Containerize apps, retry queries, study dying trees.", "");
    scratch.skill("skills/two", "Containers on Kubernetes that cry, hoping for a café.", "");
    for (query, names) in [
        ("container", &["two", "one"][..]),
        ("containerizing", &["one", "two"]),
        ("query", &["one"]),
        ("retries", &["one"]),
        ("studied", &["one"]),
        ("dying", &["one"]),
        ("cries", &["two"]),
        ("hope", &["two"]),
        ("cafés", &["two"]),
        ("cafe\u{301}", &["two"]),
        ("applications", &["one"]),
        ("k8s", &["two"]),
        ("cont", &[]),
    ] {
        let hits = scratch.run(&format!("search {query} --dir skills --json")).json();
        assert_eq!(each(&hits, "name"), names, "{query}");
    }
}

#[test]
fn a_summary_adds_to_a_score_only_where_it_says_more_than_the_description() {
    let scratch = Scratch::new();
    scratch.skill("skills/one", "Ship it. Then rest.", "").skill(
        "skills/two",
        "Ship it. Then rest.",
        "",
    );
    let scores = |summary: &str| {
        let summaries = format!("[summaries]\none = 'Other.'\ntwo = '{summary}'");
        scratch.write("skills/skills.toml", &summaries);
        let hits = scratch.run("search ship --dir skills --json").json();
        [0, 1].map(|place| hits[place]["score"].as_f64().unwrap())
    };
    assert!(matches!(scores("Ship it."), [first, second] if first == second));
    assert!(matches!(scores("Ship now."), [first, second] if first > second));
}

#[test]
fn a_searched_catalog_has_a_fixed_description_and_pages_through_all() {
    let scratch = catalog();
    scratch.write("skills/skills.toml", "routing = 'search'");
    let tools = || {
        Client::spawn(&mut scratch.command("serve --dir skills")).result("tools/list", json!({}))
    };
    let small = tools();
    assert_eq!(each(&small["tools"], "name"), ["read_skill", "search_skills"]);
    (0..150).for_each(|n| _ = scratch.skill(&format!("skills/x{n:03}"), "Filler.", ""));
    assert_eq!(tools(), small);

    let mut client = Client::spawn(&mut scratch.command("serve --dir skills"));
    let mut search = |arguments| client.call("search_skills", arguments);
    assert_eq!(
        search(json!({"query": "roll back"})).unwrap() + "\n",
        scratch.run("search roll back --dir skills").ok()
    );
    assert!(search(json!({"query": "xyzzy"})).unwrap().starts_with("No skill matches"));
    assert!(
        search(json!({"query": "", "limit": 999}))
            .unwrap()
            .ends_with("- x096: About x096.\nFor more, search again with offset 100.")
    );
    assert!(
        search(json!({"query": "", "offset": 152}))
            .unwrap()
            .ends_with("read_skill:\n- x149: About x149.")
    );
    assert!(
        search(json!({"query": "x", "limit": 0})).is_err() && search(json!({"query": 5})).is_err()
    );
    client.close();
}

#[test]
fn eval_reports_misses_and_contested_phrases() {
    let scratch = catalog();
    scratch.run("eval").noted(1, &["no skill in skills has routing cases"]);
    scratch.write("skills/deploy/evals/cases.yaml", "\u{feff}other: 1\r\ntriggering:\r\n  should_trigger: [roll back, Review code?]\r\n  should_not_trigger: [天气]\r\n");
    scratch
        .write("skills/csharp/evals/cases.yaml", "triggering:\n  should_trigger: [review code]\n");
    scratch.run("eval --min-accuracy 75%").printed(
        0,
        &[
            "deploy  2/3",
            "\"Review code?\": csharp won",
            "\"review code\": csharp, deploy",
            "Without cases:\n  weather",
        ],
    );
    assert_eq!(scratch.run("eval --min-accuracy 0.76 --json").exited(1).json()["accuracy"], 0.75);
    scratch
        .write("skills/csharp/evals/cases.yaml", "triggering:\n  should_triger: [x]\n")
        .run("eval")
        .noted(1, &["csharp/evals/cases.yaml", "line 2"]);
    for key in ["should_trigger", "trigering"] {
        scratch.write("skills/csharp/evals/cases.yaml", format!("{key}: [x]"));
        scratch.run("eval").noted(1, &[key, "misspelt or misplaced"]);
    }
}

/// Answers each request with the next status and content, and returns what it was sent.
fn mock_judge(replies: Vec<(u16, &'static str)>) -> (String, JoinHandle<Vec<(String, Value)>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let answer = move |(status, content)| {
        let (mut stream, mut head) = (BufReader::new(listener.accept().unwrap().0), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(stream.read_line(&mut head).unwrap() > 0);
        }
        let mut body = vec![
            0;
            head.lines()
                .find_map(|line| line.strip_prefix("content-length: "))
                .unwrap()
                .parse()
                .unwrap()
        ];
        stream.read_exact(&mut body).unwrap();
        let reply = json!({"choices": [{"message": {"content": content}}]}).to_string();
        write!(stream.get_mut(), "HTTP/1.1 {status} X\r\nretry-after: 0\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{reply}", reply.len()).unwrap();
        (head, serde_json::from_slice(&body).unwrap())
    };
    (url, thread::spawn(move || replies.into_iter().map(answer).collect()))
}

#[test]
fn the_judge_sees_the_menu_and_an_unusable_reply_fails() {
    let scratch = catalog();
    scratch.write(
        "skills/deploy/evals/cases.yaml",
        "triggering:\n  should_trigger: [a]\n  should_not_trigger: [b, c, d, e]\n",
    );
    let judged = |replies| {
        let (url, mock) = mock_judge(replies);
        let mut command = scratch.command(&format!("eval --judge {url} --model m --json"));
        let ran =
            Ran::of(command.env("SKILLBAKE_JUDGE_KEY", "sk-123").env("NO_PROXY", "127.0.0.1"), "");
        assert!(!ran.stdout.contains("sk-123") && !ran.stderr.contains("sk-123"));
        (ran, mock.join().unwrap())
    };
    let replies = [
        vec![
            (429, ""),
            (503, ""),
            (200, " `Deploy`."),
            (200, "None"),
            (200, "secret"),
            (200, "I think sk-123"),
        ],
        vec![(500, ""); 4],
    ];
    let (ran, requests) = judged(replies.concat());
    assert_eq!(each(&ran.noted(0, &["[5/5] e"]).json()["misses"], "phrase"), ["c", "d", "e"]);
    let (head, body) = &requests[0];
    assert!(
        head.starts_with("POST /v1/chat/completions ")
            && head.contains("authorization: Bearer sk-123")
    );
    let menu = Client::spawn(&mut scratch.command("serve --dir skills"))
        .result("tools/list", json!({}))["tools"][0]["description"]
        .clone();
    assert!(body["messages"][0]["content"].as_str().unwrap().ends_with(menu.as_str().unwrap()));
    judged(vec![(401, "sk-123 is wrong")]).0.noted(1, &["401"]);
    scratch.run("eval --judge http://127.0.0.1:1").noted(2, &["--model"]);
}
#[test]
fn cases_that_nest_or_alias_without_end_are_refused() {
    let scratch = Scratch::new();
    let aliases: String = (1..40).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
    for (cases, cause) in [
        ("[".repeat(300_000), "cases.yaml"),
        (format!("k0: &k0 x\n{aliases}"), "with aliases expanded"),
    ] {
        scratch
            .skill("skills/a", "d", "")
            .write("skills/a/evals/cases.yaml", cases)
            .run("eval")
            .noted(1, &[cause]);
    }
}

#[test]
fn search_reads_the_body_and_when_to_use() {
    let scratch = Scratch::new();
    scratch
        .skill("skills/a", "Paints.", "when_to_use: For walruses.\n")
        .skill("skills/b", "Sings.", "");
    scratch.write(
        "skills/b/SKILL.md",
        scratch.read("skills/b/SKILL.md") + "Mind the otters and walruses.\n",
    );
    let found = |query| {
        Vec::from_iter(scratch.catalog().search(query).iter().map(|hit| hit.skill().name()))
    };
    assert_eq!((found("walrus"), found("otter")), (vec!["a", "b"], vec!["b"]));

    scratch.write("skills/b/evals/evals.json", r#"{"evals": [{"prompt": "otter"}]}"#);
    let passed = |menu| scratch.run(&format!("eval --json --menu {menu}")).json()["passed"].clone();
    assert_eq!([passed("served"), passed("descriptions")], [1, 0]);
}

#[test]
fn eval_reads_the_files_that_people_have_and_names_the_rest() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "Paints.", "").skill("skills/b", "Sings.", "");
    let list = json!([
        {"question": "paint it", "expected_skill": "a"},
        {"question": "sing it", "expected_skill": "b"},
        {"question": "sing on", "expected_skill": null},
        {"question": "paint on", "expected_skill": "elsewhere"},
    ]);
    scratch
        .write("skills/a/evals/evals.json", format!("\u{feff}{list}"))
        .write("skills/b/evals/triggers.json", r#"[{"query": "sing", "should_trigger": true}, {"query": "paint", "should_trigger": false}]"#)
        .write("skills/b/evals/other.json", r#"{"evals": [{"input": 1}]}"#)
        .write("evals/skills/b/cases.yaml", "triggering:\n  should_trigger: [sings]\n");
    let report = scratch.run("eval --json").noted(0, &["other.json: case 1 has no text"]).json();
    assert_eq!(
        [&report["skills"]["a"]["cases"], &report["skills"]["b"]["cases"], &report["passed"]],
        [3, 4, 6]
    );
    assert_eq!(
        (each(&report["misses"], "phrase"), each(&report["skipped_files"], "file").len()),
        (vec!["paint on"], 1)
    );
}

#[test]
fn a_loopback_judge_needs_no_proxy_and_may_refuse_a_temperature() {
    let scratch = Scratch::new();
    scratch
        .skill("skills/a", "Paints walls.", "")
        .write("skills/a/evals/cases.yaml", "triggering:\n  should_trigger: [x, y]\n");
    let (url, mock) = mock_judge(vec![(400, "temperature"), (200, "a"), (200, "a")]);
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = scratch
        .command(&format!("eval --judge {url} --model m --menu descriptions --min-accuracy 1"));
    command.env("HTTPS_PROXY", format!("http://{}", proxy.local_addr().unwrap()));
    drop(proxy);
    Ran::of(command.env_remove("NO_PROXY").env_remove("no_proxy"), "").ok();
    let asked = mock.join().unwrap();
    assert_eq!(
        Vec::from_iter(asked.iter().map(|(_, body)| body["temperature"] == 0)),
        [true, false, false]
    );
    assert!(
        asked[2].1.to_string().contains("- a: Paints walls.")
            && !asked[2].1.to_string().contains("About a")
    );
}
