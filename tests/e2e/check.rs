use serde_json::json;

use crate::support::{Ran, Scratch};

#[test]
fn each_format_has_the_same_finding() {
    let scratch = Scratch::new();
    scratch.skill("skills/a,b/demo", "d", "100%: x\n");
    let help = "move it under `metadata`, or name it in `require` if every skill has it";
    let finding = json!({"rule": "unknown-field", "level": "warning", "path": "a,b/demo/SKILL.md", "line": 4, "column": 1, "message": "unknown field `100%`", "help": help});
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
        .gave(1, &["--> a,b/demo/SKILL.md:4:1", "4 | 100%: x", "1 warning"]);
    assert!(!plain.stdout.contains('\u{1b}'));
    for (no_color, is_colored) in [("", true), ("1", false)] {
        let ran = Ran::of(
            scratch.command("check").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color),
            "",
        );
        assert_eq!(ran.stdout.contains('\u{1b}'), is_colored);
    }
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
