use serde_json::json;

use crate::support::{Ran, Scratch};

#[test]
fn each_format_has_the_same_finding() {
    let scratch = Scratch::new();
    scratch.skill("skills/a,b/demo", "d", "100%: x\n");
    let help = "name it in `fields` in skills.toml, or move it under `metadata`";
    let finding = json!({"rule": "unknown-field", "level": "warning", "path": "a,b/demo/SKILL.md", "file": "skills/a,b/demo/SKILL.md", "line": 4, "column": 1, "message": "unknown field `100%`", "help": help});
    assert_eq!(
        scratch.run("check --format json").gave(0, &[]).json(),
        json!({"findings": [finding]})
    );
    let annotation = format!(
        "::warning file=skills/a%2Cb/demo/SKILL.md,line=4,col=1,title=unknown-field::unknown field `100%25`%0Ahelp: {help}\n"
    );
    assert_eq!(scratch.run("check --format github").ok(), annotation);
    let plain = scratch
        .run("check --deny-warnings")
        .gave(1, &["--> skills/a,b/demo/SKILL.md:4:1", "4 | 100%: x", "1 warning"]);
    assert!(!plain.stdout.contains('\u{1b}'));
    for (no_color, is_colored) in [("", true), ("1", false)] {
        let ran = Ran::of(
            scratch.command("check").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color),
            "",
        );
        assert_eq!(ran.stdout.contains('\u{1b}'), is_colored);
    }
    let result = &scratch.run("check --format sarif").json()["runs"][0]["results"][0];
    let location = json!({"artifactLocation": {"uri": "skills/a%2Cb/demo/SKILL.md"}, "region": {"startLine": 4, "startColumn": 1}});
    assert_eq!(
        (&result["ruleId"], &result["locations"][0]["physicalLocation"]),
        (&json!("unknown-field"), &location)
    );
    scratch.run("check --format xml").gave(2, &[]);
}

#[test]
fn a_bad_tree_is_not_served_but_its_budgets_are_shown() {
    let scratch = Scratch::new();
    scratch.skill("skills/demo", "d", "").write("own.toml", "[budgets]\ndescription = 200");
    assert_eq!(
        scratch
            .run("serve --dir skills --config own.toml")
            .gave(1, &["error[description-budget]"])
            .stdout,
        ""
    );
    let report = scratch.run("budget --dir skills --config own.toml --json").gave(1, &[]).json();
    assert_eq!(
        report["budgets"][0],
        json!({"name": "description", "unit": "UTF-16 units", "used": 236, "limit": 200, "left": -36})
    );
    assert_eq!(report["skills"][0]["description"], "\n- demo: About demo.".len());
    scratch.run("budget --dir skills").gave(0, &["description         236   2048   1812  ███░"]);
}
#[test]
fn fix_does_what_diff_shows_and_a_second_run_nothing() {
    let [fixed, patched] = [(); 2].map(|()| {
        let scratch = Scratch::new();
        let entry = "---\r\nname: a\r\ndescription: Use when: asked\r\nmetadata:\r\n  summary: s\r\n---\r\n[g](G.md) `./scripts/go.sh`";
        scratch.write("skills/x y/a/SKILL.md", entry).write("skills/x y/a/g.md", "").write("skills/x y/a/scripts/go.sh", "#!/bin/sh\r\n");
        scratch
    });
    let before = patched.snapshot("");
    let diff = patched.run("check --diff").gave(1, &["would mend 4 findings in 2 files"]).stdout;
    assert_eq!(patched.snapshot(""), before);
    patched.write("fixes.patch", diff).git("apply fixes.patch");
    fixed.chmod("skills/x y/a/SKILL.md", 0o600);
    fixed.run("check --fix --deny-warnings").gave(0, &["mended 4 findings"]);
    assert_eq!(fixed.snapshot("skills"), patched.snapshot("skills"));
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(
            &fixed.path("skills/x y/a/SKILL.md").metadata().unwrap()
        ) & 0o777,
        0o600
    );
    assert_eq!(fixed.run("check --diff").ok(), "");
}
