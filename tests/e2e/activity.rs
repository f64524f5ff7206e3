use serde_json::json;

use crate::client::Client;
use crate::support::Scratch;

fn tree() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .skill("skills/deploy", "Ships a release.", "")
        .skill("skills/idle", "Feeds zebras.", "")
        .write("skills/deploy/long.md", "a line\n".repeat(130))
        .write("skills/skills.toml", "routing = 'search'\npage_bytes = 800");
    scratch
}

#[test]
fn several_servers_record_reads_misses_and_plain_words_only() {
    let scratch = tree();
    let serve = || Client::spawn(&mut scratch.command("serve --dir skills --activity log/a.jsonl"));
    let [mut first, mut second] = [serve(), serve()];
    for client in [&mut first, &mut second] {
        let query = format!(
            "release with Terraform, for ann@corp.example key=hunter2 wJalrXUtnFEMIK {}",
            "q".repeat(30)
        );
        client.call("search_skills", json!({"query": query})).unwrap();
        client.read_skill("private-name").unwrap_err();
        client.read_skill("deploy/long.md").unwrap();
    }
    assert!(!first.read_skill("deploy/long.md#from=700").unwrap().contains("[more:"));
    second.result("resources/read", json!({"uri": "skill://deploy/SKILL.md"}));
    [first, second].into_iter().for_each(|client| _ = client.close());

    let log = scratch.read("log/a.jsonl");
    assert!(
        !["corp", "hunter", "qqq", "private", "release"].iter().any(|word| log.contains(word)),
        "{log}"
    );
    scratch.write("log/a.jsonl", log + "{\"version\":1,\"ti");
    let report = scratch
        .run("activity log/a.jsonl --dir skills --json")
        .noted(0, &["skipped 1 line"])
        .json();
    for (key, wanted) in [
        ("reads", json!({"deploy": 3})),
        ("unread", json!(["idle"])),
        ("abandoned", json!({"deploy/long.md": 1})),
        ("misses", json!({"(no such skill)": 2})),
        ("unmatched_words", json!({"terraform": 2})),
    ] {
        assert_eq!(report[key], wanted, "{key}");
    }
    scratch.run("activity log/a.jsonl --dir skills").printed(0, &["Never read:\n  idle"]);
}

#[test]
fn a_log_that_is_locked_or_cannot_be_written_holds_up_no_answer() {
    let scratch = tree();
    let held = std::fs::File::create(scratch.path("locked")).unwrap();
    held.lock().unwrap();
    let [locked, unwritable] = ["locked", "skills"].map(|log| {
        let mut client =
            Client::spawn(&mut scratch.command(&format!("serve --dir skills --activity {log}")));
        assert!(client.read_skill("deploy").is_ok());
        client
    });
    drop(held);
    locked.close();
    assert_eq!(scratch.read("locked").lines().count(), 1);
    assert_eq!(unwritable.close().matches("activity is not recorded").count(), 1);
}

#[test]
fn a_search_names_the_words_that_no_visible_skill_has() {
    let tools = skills_runtime::tools::Tools::new(&tree().catalog());
    assert!(!tools.search("shipping the releases", 0, 9).contains("mentions"));
    assert!(
        tools
            .search("release a zebra to Terraform", 0, 9)
            .contains("\nNo skill mentions: terraform.")
    );
    let hiding = tools.hiding(|skill| skill.name() == "idle");
    assert!(hiding.search("release a zebra", 0, 9).contains("\nNo skill mentions: zebra."));
}
