use serde_json::json;

use crate::client::Client;
use crate::support::{Scratch, until};

#[test]
fn edits_are_served_and_announced_and_a_broken_one_keeps_the_last_good_catalog() {
    for is_modern in [false, true] {
        let scratch = Scratch::new();
        let mut client = Client::spawn(
            &mut scratch
                .write("skills/a/SKILL.md", "Broken.")
                .command("serve --watch --dir skills"),
        );
        if is_modern {
            let params = json!({"notifications": {"toolsListChanged": true}, "_meta": client.meta});
            client.send(json!({"jsonrpc": "2.0", "id": 7, "method": "subscriptions/listen", "params": params}).to_string().as_bytes());
        } else {
            assert_eq!(
                client.initialize("2025-11-25")["capabilities"]["tools"]["listChanged"],
                true
            );
        }
        assert!(
            client.result("tools/list", json!({})).to_string().contains("their tree has errors")
        );
        scratch.skill("skills/a", "first", "");
        until(|| {
            client.read_skill("a").is_ok()
                && client
                    .notifications
                    .iter()
                    .any(|note| note["method"] == "notifications/tools/list_changed")
        });
        scratch.write("skills/b/SKILL.md", "Broken.").skill("skills/a", "second", "");
        assert!(client.wait_for_note("skills/b/SKILL.md:1:1").contains("skills/a/SKILL.md:1:1"));
        assert!(client.read_skill("a").unwrap().contains("first"));
        scratch.skill("skills/b", "d", "");
        until(|| client.read_skill("a").unwrap().contains("second"));
        assert_eq!(
            client.result("resources/read", json!({"uri": "skill://b/SKILL.md"}))["contents"][0]["_meta"]
                ["ttlMs"],
            0
        );
        client.close_after_notifications();
    }
    Scratch::new().run("serve --watch").noted(2, &["--dir"]);
}

#[cfg(target_os = "linux")]
#[cfg(unix)]
#[test]
fn a_replaced_catalog_is_freed() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "").write("skills/a/data", vec![0; 2 << 20]);
    let mut client = Client::spawn(&mut scratch.command("serve --watch --dir skills"));
    let mut reload = |round: usize| {
        scratch.skill("skills/a", &format!("round {round}."), "");
        until(|| client.read_skill("a").unwrap().contains(&format!("round {round}.")));
        client.private_memory()
    };
    let memory: Vec<_> = (0..12).map(&mut reload).collect();
    assert!(memory[11] < memory[0] + 6000, "{memory:?}");
}

#[test]
fn a_page_of_another_version_is_refused() {
    let scratch = Scratch::new();
    scratch
        .skill("skills/a", "d", "")
        .write("skills/skills.toml", "page_bytes = 600")
        .write("skills/a/r.md", "old\n".repeat(500));
    let mut client = Client::spawn(&mut scratch.command("serve --watch --dir skills"));
    let page = client.read_skill("a/r.md").unwrap();
    let next = page.rsplit_once("[more: pass ").unwrap().1.split(' ').next().unwrap();
    assert!(next.starts_with("a/r.md#v=") && client.read_skill(next).unwrap().contains("old"));
    scratch.write("skills/a/r.md", "new\n".repeat(500));
    until(|| client.read_skill(next).is_err_and(|why| why.contains("start again: pass a/r.md.")));
    assert!(client.read_skill("a/r.md#from=400").unwrap().contains("new"));
}

#[test]
fn later_settings_and_new_folders_count() {
    let scratch = Scratch::new();
    scratch
        .skill("r/skills/a", "d", "")
        .write("r/skills/a/private.txt", "")
        .write("r/.git/HEAD", "");
    let mut client = Client::spawn(&mut scratch.command("serve --watch --dir r"));
    assert!(client.read_skill("a/private.txt").is_ok());
    scratch.write("r/skills/skills.toml", "exclude = ['a/private.txt']");
    until(|| client.read_skill("a/private.txt").is_err());

    scratch.skill("r/skills/deep/er/b", "d", "");
    until(|| client.read_skill("b").is_ok());
    std::fs::remove_dir_all(scratch.path("r/skills")).unwrap();
    scratch.skill("r/skills/c", "d", "");
    until(|| client.read_skill("c").is_ok());
}

#[test]
fn a_file_that_never_rests_holds_up_no_edit() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "first", "").write("skills/a/run.log", "");
    let mut client = Client::spawn(&mut scratch.command("serve --watch --dir skills"));
    assert!(client.read_skill("a").unwrap().contains("first"));
    scratch.skill("skills/a", "second", "");
    let mut log = String::new();
    until(|| {
        log += "line\n";
        scratch.write("skills/a/run.log", &log);
        client.read_skill("a").unwrap().contains("second")
    });
}
