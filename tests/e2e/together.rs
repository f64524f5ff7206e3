//! Where two features meet.

use serde_json::json;

use crate::client::Client;
use crate::support::{Ran, Scratch, until};

/// The skills `a/x` and `b/y`, of which the first refers to the second.
fn two_groups() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "skills/skills.toml",
        "name = 'acme'\nversion = '1.0.0'\n[groups]\na = ['a']\nb = ['b']\n",
    );
    scratch
        .skill("skills/a/x", "First.", "")
        .skill("skills/b/y", "Second.", "")
        .append("skills/a/x/SKILL.md", "[y](../y/SKILL.md)");
    scratch
}

#[test]
fn a_group_takes_away_what_only_it_brought_along() {
    let scratch = two_groups();
    let run = |line: &str| scratch.run(&format!("{line} --dir skills --to agent"));
    run("install --group a").ok();
    scratch.append("skills/b/y/SKILL.md", "More.");
    run("status --group a").printed(1, &["stale y"]);
    run("uninstall --group a").ok();
    assert_eq!(scratch.names("agent"), [""; 0]);
    for other in ["y", "--group b"] {
        run("install --group a").ok();
        run(&format!("install {other}")).ok();
        run("uninstall --group a").printed(0, &["leave y"]);
        assert_eq!(scratch.names("agent"), ["y"]);
        run("uninstall").ok();
    }
}

#[test]
fn a_pack_keeps_its_catalog_and_its_version() {
    let scratch = two_groups();
    scratch.run("pack --dir skills --source one --out old").ok();
    scratch
        .append("skills/b/y/SKILL.md", "More.")
        .run("pack --dir skills --pack-version 2.0.0 --source one --out new")
        .ok();
    scratch.run("install --dir new --to agent").ok();
    scratch.run("install --dir old --to agent").noted(1, &["version 2.0.0 is installed"]);
    scratch
        .skill("other/z", "d", "")
        .write("other/skills.toml", "name = 'other'")
        .run("pack --dir other --source one --out third")
        .ok();
    scratch.run("install --dir third --prune --to agent").ok();
    assert_eq!(scratch.names("agent"), ["x", "y", "z"]);
}

#[test]
fn the_packs_version_is_stamped_or_the_difference_is_named() {
    let scratch = Scratch::new();
    scratch
        .skill("skills/a", "d", "")
        .write("skills/skills.toml", "version = '1.0.0'\nstamp = 'metadata.version'");
    scratch.run("pack --dir skills --pack-version 2.0.0 --out pack").ok();
    assert!(scratch.read("pack/skills/a/SKILL.md").contains("version: \"2.0.0\""));
    scratch
        .run("pack --dir skills --pack-version nightly --out pack")
        .noted(0, &["`stamp` wrote 1.0.0"]);
}

#[cfg(unix)]
#[test]
fn the_installer_leaves_a_trees_source_alone() {
    let scratch = Scratch::new();
    scratch
        .skill(".claude/skills/a", "d", "")
        .write("skills.toml", "name = 'acme'\ninclude = ['.claude']\nexclude = ['pack']");
    scratch.run("pack --dir . --out pack").ok();
    scratch.run("install --dir pack --agent claude").printed(0, &["leave a, which is the source"]);
    scratch.run("uninstall --dir pack --agent claude --force").ok();
    scratch
        .append(".claude/skills/a/SKILL.md", "Mine.")
        .run("install --dir pack --agent claude --force")
        .noted(1, &["not even force"]);
    assert!(scratch.read(".claude/skills/a/SKILL.md").ends_with("Mine.\n"));

    let scratch = Scratch::new();
    scratch
        .skill("skills/a", "old", "")
        .link(".claude/skills", "../skills")
        .run("install --dir skills --agent codex")
        .ok();
    scratch.skill("skills/a", "new", "").run("install --dir skills").printed(0, &["update a"]);
}

#[test]
fn nothing_ships_while_the_contents_are_in_doubt() {
    let scratch = Scratch::new();
    scratch
        .skill("skills/a", "d", "")
        .write("skills/skills.toml", "gitignore = true\nrules.ignored-setting = 'allow'")
        .commit(".");
    let without_git =
        |line: &str| Ran::of(scratch.command(&format!("{line} --dir skills")).env("PATH", ""), "");
    for line in ["serve", "pack --out pack", "install --to agent"] {
        without_git(line).noted(1, &["git cannot be run here", "a secret could ship"]);
    }
    without_git("list").noted(0, &["git cannot be run here"]);
    scratch
        .write("skills/skills.toml", "marketplace = 'market.json'")
        .write("skills/market.json", "{,}");
    for line in ["pack --out pack", "install --to agent", "list --group a"] {
        scratch
            .run(&format!("{line} --dir skills"))
            .noted(1, &["this manifest is not valid", "groups are unknown"]);
    }
    scratch.run("check").ok();
    assert_eq!(scratch.names(""), ["skills"]);
}

#[test]
fn a_pack_names_ignored_files_in_every_repository() {
    let scratch = Scratch::new();
    scratch
        .skill("skills/a/b", "d", "")
        .write("skills/a/.gitignore", "*.key")
        .commit("skills/a")
        .skill("skills/c", "d", "");
    scratch
        .write(".gitignore", "*.key")
        .commit(".")
        .write("skills/a/b/one.key", "")
        .write("skills/c/two.key", "");
    let ran = Ran::of(
        scratch.command("pack --dir skills --out pack").env("GIT_LITERAL_PATHSPECS", "1"),
        "",
    );
    ran.noted(0, &["a/b/one.key is in the pack", "c/two.key is in the pack"]);
}

#[test]
fn a_view_changes_neither_the_activity_nor_the_cases() {
    let scratch = two_groups();
    scratch.skill("skills/a/deploy", "Ships pods.", "").skill(
        "skills/b/deploy",
        "Uploads a site.",
        "",
    );
    let mut client =
        Client::spawn(&mut scratch.command("serve --dir skills --group b --activity log"));
    client.read_skill("deploy").unwrap();
    client.close_after_notifications();
    assert_eq!(
        scratch.run("activity log --dir skills --json").json()["reads"],
        json!({"b:deploy": 1})
    );

    scratch
        .skill("skills/a/y", "Second.", "")
        .write("evals/skills/deploy/a.jsonl", r#"{"query": "upload a site"}"#);
    for (copy, query) in [("a", "second"), ("b", "zzz")] {
        scratch.write(
            &format!("skills/{copy}/y/evals/a.jsonl"),
            format!("{{\"query\": \"second\"}}\n{{\"query\": \"{query}\"}}"),
        );
    }
    let report = scratch.run("eval --json").json();
    assert_eq!(
        (&report["skills"]["b:deploy"]["passed"], &report["misses"][0]["phrase"]),
        (&json!(1), &json!("zzz"))
    );
}

#[cfg(unix)]
#[test]
fn a_released_data_folder_goes_to_the_first_skill_that_runs() {
    let scratch = two_groups();
    let script =
        "import json, os\nprint(json.dumps({'files': os.listdir(os.environ['SKILL_DATA_DIR'])}))";
    for group in ["a", "b"] {
        scratch
            .skill(&format!("skills/{group}/deploy"), group, "")
            .write(&format!("skills/{group}/deploy/scripts/main.py"), script);
    }
    let data =
        if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    scratch.write(&format!("home/{data}/skillbake/data/deploy/kept"), "");
    let python = crate::monorepo::PYTHON.as_str();
    let files = |name: &str| {
        scratch.run(&format!("run {name} --dir skills --python {python}")).json()["files"].clone()
    };
    assert_eq!(
        [files("b:deploy"), files("a:deploy"), files("b:deploy")],
        [json!(["kept"]), json!([]), json!(["kept"])]
    );
    // While its owner is away, as on another branch, a namesake may use it but does not get it.
    std::fs::rename(scratch.path("skills/b/deploy"), scratch.path("away")).unwrap();
    std::fs::remove_dir_all(scratch.path(&format!("home/{data}/skillbake/data/a+deploy"))).unwrap();
    files("deploy");
    std::fs::rename(scratch.path("away"), scratch.path("skills/b/deploy")).unwrap();
    assert_eq!([files("a:deploy"), files("b:deploy")], [json!([]), json!(["kept"])]);
}

#[test]
fn a_size_in_the_baseline_grows_with_neither_line_ends_nor_the_stamp() {
    let scratch = Scratch::new();
    scratch
        .skill("skills/a", "d", "")
        .append("skills/a/SKILL.md", &"A line.\n".repeat(9000))
        .write("skills/a/r.md", "A line.\n".repeat(9000));
    for hosts in ["", "hosts = ['codex']\n"] {
        scratch.write("skills/a/SKILL.md", scratch.read("skills/a/SKILL.md").replace('\r', ""));
        scratch.write("skills/skills.toml", hosts).run("check --write-baseline").ok();
        scratch.append("skills/skills.toml", "stamp = 'metadata.version'\nversion = '1.0.0'");
        scratch.write("skills/a/SKILL.md", scratch.read("skills/a/SKILL.md").replace('\n', "\r\n"));
        scratch.run("check --deny-warnings").printed(0, &["in the baseline"]);
    }
}

#[test]
fn groups_whose_names_become_one_are_reported() {
    let scratch = two_groups();
    scratch
        .write("skills/skills.toml", "[groups]\n'C++' = ['a']\n'C#' = ['b']")
        .run("check")
        .printed(0, &["are both called `c`"]);
}

#[test]
fn a_watched_group_waits_for_a_broken_tree_and_not_for_busy_files() {
    let scratch = two_groups();
    scratch.write("skills/a/x/SKILL.md", "Broken.");
    let mut client = Client::spawn(&mut scratch.command("serve --watch --dir skills --group a"));
    assert!(client.read_skill("x").is_err());
    scratch.skill("skills/a/x", "Repaired.", "");
    let mut round = 0;
    until(|| {
        round += 1;
        for log in 0..4 {
            scratch.write(&format!("skills/b/y/{log}.log"), round.to_string());
        }
        client.read_skill("x").is_ok()
    });
}

#[test]
fn a_view_shares_the_bytes_of_its_catalog() {
    let whole = skills_runtime::OwnedCatalog::load(two_groups().path("skills")).unwrap();
    let address =
        |catalog: &skills_runtime::OwnedCatalog| catalog.get().file("y").unwrap().bytes().as_ptr();
    assert_eq!(address(&whole.only_groups(&["a"])), address(&whole));
}

#[cfg(unix)]
#[test]
fn init_accounts_for_every_file_and_read_takes_a_path_from_the_root() {
    let scratch = Scratch::new();
    scratch
        .skill("r/skills/a", "A.", "")
        .skill("r/skills/a/inner", "B.", "")
        .write("r/README.md", "Hello.");
    scratch
        .write("r/skills/a/.env.example", "KEY=")
        .write("r/skills/a/.npmrc", "")
        .write("r/skills/a/.b.sample", "")
        .write("r/.gitignore", "*.sample\n");
    std::os::unix::fs::symlink("../../README.md", scratch.path("r/skills/a/readme.md")).unwrap();
    scratch.commit("r").run("init r").printed(
        0,
        &[
            ".b.sample (1), .npmrc (1)",
            "inside other skills: 1 skill",
            "`link_roots`: ../README.md",
        ],
    );
    scratch.run("read a/.env.example --dir r").printed(0, &["KEY="]);
    scratch.run("read plugins/x/skills/ops/a/readme.md --dir r").printed(0, &["Hello."]);
}

#[test]
fn an_update_keeps_the_selection_and_an_edit_blocks_nothing_else() {
    let scratch = Scratch::new();
    scratch
        .write("skills/skills.toml", "name = 'acme'\ngroups = { x = ['x'], y = ['y'] }")
        .skill("skills/x/a", "A.", "")
        .skill("skills/y/b", "B.", "");
    scratch.run("install --dir skills --to o --group x").ok();
    scratch.run("status --dir skills --to o --update").printed(0, &["1 of 1 skill current"]);
    scratch
        .skill("skills/x/c", "C.", "")
        .skill("skills/x/a", "New.", "")
        .append("o/a/SKILL.md", "Mine.");
    scratch.run("install --dir skills --to o --update").exited(1);
    scratch
        .run("install --dir skills --to o --update --skip-edited")
        .printed(0, &["leave a, which was edited", "install c", "2 skills in o"]);
    assert!(scratch.read("o/a/SKILL.md").contains("Mine.") && !scratch.path("o/b").exists());
}

#[test]
fn a_plugin_keeps_its_version_and_its_inner_skills_and_names_the_rest() {
    let scratch = Scratch::new();
    let plugins = json!([{"name": "p", "source": "./p"}, {"name": "q", "source": "./q"}]);
    scratch.write(
        "t/.claude-plugin/marketplace.json",
        json!({"name": "acme", "owner": {"name": "A"}, "plugins": plugins}).to_string(),
    );
    scratch.write(
        "t/p/.claude-plugin/plugin.json",
        r#"{"name": "p", "version": "3.1 b", "skills": ["./skills/a/in"], "monitors": []}"#,
    );
    scratch
        .write("t/skills.toml", "marketplace = '.claude-plugin/marketplace.json'")
        .write("t/p/bin/tool", "");
    scratch.skill("t/p/skills/a", "A.", "").skill("t/p/skills/a/in", "In.", "").skill(
        "t/q/skills/b",
        "B.",
        "",
    );
    scratch
        .run("pack --plugin --dir t --out pack")
        .noted(0, &["`p` also has bin, monitors", "Codex refuses the version \"3.1 b\""]);
    let manifest = |plugin: &str| {
        serde_json::from_str::<serde_json::Value>(
            &scratch.read(&format!("pack/plugins/{plugin}/.claude-plugin/plugin.json")),
        )
        .unwrap()
    };
    assert_eq!(
        (&manifest("p")["version"], &manifest("p")["skills"]),
        (&json!("3.1 b"), &json!(["./skills/", "./skills/a/in"]))
    );
    assert!(
        manifest("q")["version"].is_null() && !scratch.path("pack/plugins/q/plugin.json").exists()
    );
}

#[test]
fn moving_out_of_a_hosts_other_folder_keeps_groups_edits_and_sources() {
    let scratch = Scratch::new();
    scratch
        .write("t/skills.toml", "name = 'acme'\ngroups = { x = ['x'], y = ['y'] }")
        .skill("t/x/a", "A.", "")
        .skill("t/x/b", "B.", "")
        .skill("t/y/b", "Other.", "");
    scratch.run("install --dir t --to home/.codex/skills --group x").ok();
    scratch.skill("t/x/c", "C.", "").append("home/.codex/skills/a/SKILL.md", "Mine.");
    scratch.run("status --dir t --update").printed(1, &["edited a", "stale b", "missing c"]);
    scratch.run("install --dir t --update --skip-edited").ok();
    assert_eq!(scratch.names("home/.agents/skills"), ["b", "c"]);
    std::fs::remove_dir_all(scratch.path("t/x/b")).unwrap();
    scratch.run("install --dir t --update --skip-edited").ok();
    assert!(scratch.read("home/.agents/skills/b/SKILL.md").contains("B."));

    let scratch = Scratch::new();
    scratch
        .skill("home/.codex/skills/a", "A.", "")
        .run("install --dir home/.codex/skills --global")
        .ok();
    assert_eq!(scratch.names("home/.codex/skills"), ["a"]);
}
