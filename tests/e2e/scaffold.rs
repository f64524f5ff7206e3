use crate::support::Scratch;

#[test]
fn a_new_skill_passes_under_its_trees_settings() {
    let scratch = Scratch::new();
    scratch.run("new first").gave(0, &["skills/skills.toml", "skills/first/SKILL.md"]);
    scratch.run("check --deny-warnings").ok();
    scratch.run("new first").gave(1, &["exists already"]);
    scratch.run("new Bad_Name").gave(2, &["a-z"]);

    let require = r#"["metadata.last_updated", "metadata.source_commit", "license", "estimated_tokens", "metadata.requires_venv", "parameters", "team.lead"]"#;
    scratch.write("own/skills.toml", format!("prefix = 'acme'\nrequire = {require}"));
    scratch
        .run("new ops/deploy --dir own --summary Fix~#1:~\"it\"~{{name}} --description 1.10")
        .ok();
    scratch.run("check --dir own --deny-warnings").ok();
    let skill = &scratch.run("list --dir own --json").json()[0];
    assert_eq!(
        [&skill["name"], &skill["summary"], &skill["description"]],
        ["acme-deploy", "Fix #1: \"it\" {{name}}", "1.10"]
    );
}

#[test]
fn a_skill_that_would_not_pass_leaves_nothing() {
    let scratch = Scratch::new();
    scratch
        .run(&format!("new long --script --summary {}", "x".repeat(200)))
        .gave(1, &["long-summary"]);
    assert!(!scratch.path("skills").exists());
    let before = scratch.skill("skills/outer", "d", "").snapshot("");
    scratch.run("new outer/inner").gave(1, &["inside another skill"]);
    assert_eq!(scratch.snapshot(""), before);
}

#[test]
fn a_template_is_filled_and_otherwise_kept() {
    let scratch = Scratch::new();
    scratch.write("template/SKILL.md", "---\r\nname: {{name}}\r\ndescription: Ours. {{ description }}\r\n# Keep this.\r\nlicense: MIT\r\n---\r\n# {{name}} {{other}}\r\n");
    scratch
        .write("template/scripts/main.py", "ABOUT = '{{summary}}'\n")
        .chmod("template/scripts/main.py", 0o755);
    scratch.run("new demo --template template --summary It's:~fine").ok();
    scratch.run("check --deny-warnings").ok();
    let entry = scratch.read("skills/demo/SKILL.md");
    assert!(
        entry.contains("'Ours. It''s: fine'")
            && entry.contains("# Keep this.")
            && entry.ends_with("# demo {{other}}\r\n"),
        "{entry}"
    );
    assert_eq!(
        scratch.snapshot("skills/demo")["scripts/main.py"],
        (b"ABOUT = 'It\\u0027s: fine'\n".to_vec(), true)
    );
}
