//! Groups and namesakes, served and shipped.

use serde_json::{Value, json};
use skills_runtime::{Catalog, File, include_skills, merge_catalogs, skill};

use crate::client::Client;
use crate::support::{ODD, Scratch, each};

fn teams() -> Scratch {
    Scratch::with_copy("tests/fixtures/groups", "skills")
}

fn names(scratch: &Scratch, flags: &str) -> String {
    each(&scratch.run(&format!("list --json {flags}")).json(), "name").join(" ")
}

#[test]
fn a_group_and_a_name_work_wherever_a_name_does() {
    static TEAMS: Catalog = include_skills!("tests/fixtures/groups");
    static ALL: Catalog = merge_catalogs!(ODD, TEAMS);
    const FILES: [File; 2] = [skill!(ALL, "data:deploy/steps.md"), skill!(ALL, "web:style")];
    assert_eq!(
        FILES.map(|file| file.uri()),
        ["skill://data/deploy/steps.md", "skill://style/SKILL.md"]
    );

    let scratch = teams();
    let mut client = Client::spawn(&mut scratch.command("serve --dir skills"));
    for (request, found) in [
        ("web:deploy", "web:deploy path=SKILL.md"),
        ("skill://data/deploy/steps.md", "data:deploy path=steps.md"),
        ("skill://web/style/SKILL.md", "style path=SKILL.md"),
        ("style/../deploy/SKILL.md", "web:deploy path=SKILL.md"),
    ] {
        assert!(
            client.read_skill(request).unwrap().starts_with(&format!("[read_skill: {found}")),
            "{request}"
        );
    }
    assert!(
        client.read_skill("deploy").unwrap_err().ends_with("mean:\n- web:deploy\n- data:deploy")
    );
    assert!(
        client.read_skill("../deploy/steps.md").unwrap_err().contains("- data:deploy/steps.md")
    );
    assert!(client.read_skill("data:style").is_err());
    assert!(
        client
            .result("tools/list", json!({}))
            .to_string()
            .contains("- web:deploy: Deploys a website.")
    );
    let uri = json!({"uri": "skill://web/deploy/SKILL.md"});
    assert_eq!(client.result("skills/get", uri.clone())["skill"]["frontmatter"]["name"], "deploy");
    assert!(client.result("resources/read", uri).to_string().contains("website"));
    let folder = client.result("resources/directory/read", json!({"uri": "skill://data/deploy"}));
    assert_eq!(folder["resources"].as_array().unwrap().len(), 2);
    for name in ["web:deploy", "web:style"] {
        client.result("prompts/get", json!({"name": name}));
    }
    assert_eq!(
        scratch.run("search web:deploy --json --dir skills").json()[0]["name"],
        "web:deploy"
    );
    let cases = r#"{"evals": [{"prompt": "deploy the website", "expected_skill": "deploy"}]}"#;
    scratch.write("skills/web/style/evals/evals.json", cases);
    assert_eq!(scratch.run("eval --json").json()["skills"]["web:deploy"]["passed"], 1);
}

#[test]
fn a_view_brings_cited_siblings_and_takes_its_own_step() {
    let scratch = teams();
    (0..200).for_each(|n| _ = scratch.skill(&format!("skills/more/s{n}"), "d", ""));
    assert_eq!(names(&scratch, "--dir skills --group Web"), "deploy login style");
    assert_eq!(
        names(&scratch, "--dir skills --group web --group data"),
        "data:deploy login style web:deploy"
    );
    scratch.run("list --dir skills --group wbe").noted(2, &["the groups are data, web"]);
    for (flags, tools) in [("", 2), (" --group web", 1), (" --group web --watch", 1)] {
        let mut client = Client::spawn(&mut scratch.command(&format!("serve --dir skills{flags}")));
        assert_eq!(
            client.result("tools/list", json!({}))["tools"].as_array().unwrap().len(),
            tools
        );
        assert!(
            client.read_skill("web:deploy").is_ok()
                && client.read_skill("loose").is_ok() == flags.is_empty()
        );
    }
}

#[test]
fn a_flat_list_takes_one_of_two_namesakes() {
    let scratch = teams();
    for line in ["pack --out pack", "install --to agent", "manifest"] {
        scratch
            .run(&format!("{line} --dir skills"))
            .noted(1, &["data:deploy and web:deploy", "--group"]);
        scratch.run(&format!("{line} --dir skills --group web")).ok();
    }
    assert_eq!(scratch.read("pack/skills/deploy/SKILL.md"), scratch.read("agent/deploy/SKILL.md"));
    let run = |line: &str| scratch.run(&format!("{line} --dir skills --to agent"));
    run("install --group data").noted(1, &["`web:deploy` is installed under this name"]);
    run("install loose --prune").printed(0, &["install loose\n4 skills"]);
    run("status --group web").printed(0, &["current deploy"]);
    run("status --group data").printed(1, &["foreign deploy"]);
    run("uninstall data:deploy").noted(1, &["did not install"]);
    run("uninstall --group data").printed(0, &["in no host's folder"]);
    run("uninstall --group web").printed(0, &["remove deploy\nremove login\nremove style\n"]);
}

#[test]
fn a_plugin_pack_is_a_marketplace_only_with_groups() {
    let scratch = teams();
    let json = |path: &str| serde_json::from_str::<Value>(&scratch.read(path)).unwrap();
    for out in ["pack", "again", "pack"] {
        scratch
            .run(&format!("pack --plugin --site --pack-version 1.2.0 --dir skills --out {out}"))
            .noted(0, &["leaves out data:deploy"]);
    }
    assert_eq!(scratch.snapshot("pack"), scratch.snapshot("again"));
    let plugins = json("pack/.claude-plugin/marketplace.json")["plugins"].clone();
    assert_eq!(
        each(&plugins, "source"),
        ["./plugins/data", "./plugins/web", "./plugins/acme-teams"]
    );
    assert_eq!(names(&scratch, "--dir pack/plugins/web"), "deploy login style");
    assert_eq!(names(&scratch, "--dir pack"), names(&scratch, "--dir skills"));
    for manifest in [".claude-plugin/plugin.json", "gemini-extension.json"] {
        assert_eq!(json(&format!("pack/plugins/web/{manifest}"))["version"], "1.2.0");
    }
    scratch.run("verify pack/plugins/web").ok();
    scratch
        .write("pack/plugins/web/gemini-extension.json", "{}")
        .run("verify pack")
        .printed(1, &["changed: plugins/web/gemini-extension.json"]);

    scratch
        .skill("one/skills/a", "d", "")
        .write("one/skills/skills.toml", "name = 'Claude Kit'\nversion = '2.0.0'");
    scratch
        .write("one/.claude-plugin/plugin.json", r#"{"name": "kit", "hooks": {}}"#)
        .write("one/commands/a.md", "");
    scratch
        .run("pack --plugin --dir one --out flat")
        .noted(0, &["also has commands, hooks", "`claude-kit` is reserved"]);
    let entry = &json("flat/.claude-plugin/marketplace.json")["plugins"][0];
    assert_eq!([&entry["source"], &entry["version"]], ["./", "2.0.0"]);
    scratch.run("verify flat").ok();
}

#[test]
fn init_serves_namesakes_and_copies_once() {
    let scratch = Scratch::new();
    for (folder, text) in [
        ("plugins/a/skills", "1"),
        ("plugins/b/skills", "2"),
        ("teams/p", "3"),
        ("teams/q", "4"),
        ("copy/deep/down", "1"),
    ] {
        scratch.skill(&format!("{folder}/x"), "d", "").write(&format!("{folder}/x/notes.md"), text);
    }
    let plugins =
        ["a", "b"].map(|name| json!({"name": name, "source": format!("./plugins/{name}")}));
    scratch.write(
        ".claude-plugin/marketplace.json",
        json!({"name": "m", "owner": {"name": "o"}, "plugins": plugins}).to_string(),
    );
    scratch
        .run("init")
        .printed(0, &["4 skills will be served", "namesakes go by their group: a:x, b:x, "]);
    scratch.run("check --deny-warnings").ok();
    std::fs::remove_file(scratch.path("skills.toml")).unwrap();
    scratch
        .write(".claude-plugin/marketplace.json", "{,}")
        .run("init")
        .printed(0, &["4 skills"])
        .noted(0, &["marketplace.json:1: this manifest is not valid"]);
}

/// The recipe of docs/groups.md.
#[cfg(unix)]
#[test]
fn skills_from_a_submodule() {
    let scratch = Scratch::new();
    scratch.write(
        "theirs/skills/deploy/SKILL.md",
        "---\nname: deploy\ndescription: Theirs.\n---\n[a](gone.md)",
    );
    scratch.skill("theirs/skills/unwanted", "d", "").skill("ours/skills/deploy", "Ours.", "");
    for line in
        ["-C theirs init -q", "-C theirs add .", "-C theirs commit -qm x", "-C ours init -q"]
    {
        scratch.git(line);
    }
    scratch.git(&format!(
        "-C ours -c protocol.file.allow=always submodule add -q {} vendor/acme",
        scratch.path("theirs").display()
    ));
    let page = std::fs::read_to_string(format!("{}/docs/groups.md", crate::support::ROOT)).unwrap();
    scratch.write(
        "ours/skills.toml",
        page.rsplit("```toml\n").next().unwrap().split("```").next().unwrap(),
    );
    scratch.run("check ours --deny-warnings").ok();
    assert_eq!(names(&scratch, "--dir ours"), "acme:deploy ours:deploy");
}
