use crate::support::Scratch;

#[test]
fn a_new_skill_passes_under_its_trees_settings() {
    let scratch = Scratch::new();
    scratch.run("new first").printed(0, &["skills/skills.toml", "skills/first/SKILL.md"]);
    scratch.run("check --deny-warnings").ok();
    scratch.run("new first").noted(1, &["exists already"]);
    scratch.run("new Bad_Name").noted(2, &["a-z"]);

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
        .noted(1, &["long-summary"]);
    assert!(!scratch.path("skills").exists());
    let before = scratch.skill("skills/outer", "d", "").snapshot("");
    scratch.run("new outer/inner").noted(1, &["inside another skill"]);
    assert_eq!(scratch.snapshot(""), before);
}

#[cfg(unix)]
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
        entry.contains("description: \"Ours. It's: fine\"\r\n")
            && entry.contains("# Keep this.")
            && entry.ends_with("# demo {{other}}\r\n"),
        "{entry}"
    );
    assert_eq!(
        scratch.snapshot("skills/demo")["scripts/main.py"],
        (b"ABOUT = 'It\\u0027s: fine'\n".to_vec(), true)
    );
}
#[test]
fn values_are_spliced_into_the_templates_own_text() {
    for (template, filled) in [
        (
            "name: {{name}} # Stays.\nmetadata:\n    # Raise it.\n    version: \"1.10\"\n\n# End.\n",
            "name: demo # Stays.\nmetadata:\n    # Raise it.\n    version: \"1.10\"\n    summary: \"A: b\"\n\n# End.\ndescription: \"A: b\"\n",
        ),
        (
            "name: 'it''s'  # x\ndescription: >-\n  Ours.\n  {{summary}}\nmetadata: {a: 1.10}\n",
            "name: demo  # x\ndescription: >-\n  Ours.\n  A: b\nmetadata: {summary: \"A: b\", a: 1.10}\n",
        ),
        (
            "name:\ndescription: \"{{name}}\" # Why.\nmetadata:\n  summary: |\n    Old.\nlicense: MIT\n",
            "name: demo\ndescription: demo # Why.\nmetadata:\n  summary: \"A: b\"\nlicense: MIT\n",
        ),
        (
            "description: d\nmetadata:\nlicense: MIT\n",
            "description: d\nmetadata:\n  summary: \"A: b\"\nlicense: MIT\nname: demo\n",
        ),
    ] {
        let scratch = Scratch::new();
        scratch
            .write("form/SKILL.md", format!("---\n{template}---\n"))
            .run("new demo --template form --summary A:~b")
            .ok();
        assert_eq!(scratch.read("skills/demo/SKILL.md"), format!("---\n{filled}---\n"));
    }
}

#[test]
fn concurrent_runs_all_succeed() {
    let scratch = Scratch::new();
    let runs: Vec<_> =
        (0..8).map(|n| scratch.command(&format!("new s{n} --script")).spawn().unwrap()).collect();
    assert!(runs.into_iter().all(|run| run.wait_with_output().unwrap().status.success()));
    scratch.run("check --deny-warnings").printed(0, &["8 skills"]);
}

#[test]
fn a_template_may_have_aliases() {
    for (fields, status, says) in [
        (
            "description: &d About {{name}}, at some length.\nwhen_to_use: *d\n",
            0,
            "description: &d ",
        ),
        (
            "description: d\nx: &m\n  about: A long text on {{name}} {{name}}\ny: *m\n",
            0,
            "about: A long text on demo demo\ny: *m",
        ),
        ("description: d\nx: &m\n  about: {{name}}\nmetadata: *m\n", 1, "is an alias"),
    ] {
        let scratch = Scratch::new();
        scratch.write("template/SKILL.md", format!("---\nname: {{{{name}}}}\n{fields}---\n"));
        let ran = scratch
            .run("new demo --template template --summary S. --description D.")
            .exited(status);
        let text = if status == 0 { scratch.read("skills/demo/SKILL.md") } else { ran.stderr };
        assert!(text.contains(says), "{text}");
    }
}

#[test]
fn a_required_file_must_come_from_a_template() {
    let scratch = Scratch::new();
    scratch.write("skills/skills.toml", "require_files = ['LICENSE']\n");
    scratch.run("new demo --summary Demo.").noted(1, &["required-file", "--template DIR"]);
    scratch.skill("template", "d", "");
    scratch.run("new demo --summary Demo. --template template").noted(1, &["to the template"]);
    scratch.write("template/LICENSE", "MIT\n");
    scratch.run("new demo --summary Demo. --template template").ok();
}
