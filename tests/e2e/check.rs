use serde_json::json;

use crate::support::{Ran, Scratch};

#[test]
fn each_format_has_the_same_finding() {
    let scratch = Scratch::new();
    scratch.skill("skills/a,b/demo", "d", "100%: x\n");
    let help = "name it in `fields` in skills.toml, or move it under `metadata`";
    let finding = json!({"rule": "unknown-field", "level": "warning", "path": "a,b/demo/SKILL.md", "file": "skills/a,b/demo/SKILL.md", "line": 4, "column": 1, "message": "unknown field `100%`", "help": help, "subjects": ["100%"], "size": null, "related": [], "fix": null, "known": false});
    assert_eq!(scratch.run("check --format json").exited(0).json(), json!({"findings": [finding]}));
    let annotation = format!(
        "::warning file=skills/a%2Cb/demo/SKILL.md,line=4,col=1,title=unknown-field::skills/a,b/demo/SKILL.md:4:1: [unknown-field] unknown field `100%25`%0Ahelp: {help}\n"
    );
    assert_eq!(scratch.run("check --format github").ok(), annotation);
    let plain = scratch
        .run("check --deny-warnings")
        .printed(1, &["--> skills/a,b/demo/SKILL.md:4:1", "4 | 100%: x", "1 warning"]);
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
    scratch.run("check --format xml").exited(2);
}

#[test]
fn a_bad_tree_is_not_served_but_its_budgets_are_shown() {
    let scratch = Scratch::new();
    scratch.skill("skills/demo", "d", "").write("own.toml", "[budgets]\ndescription = 200");
    assert_eq!(
        scratch
            .run("serve --dir skills --config own.toml")
            .noted(1, &["error[description-budget]"])
            .stdout,
        ""
    );
    let report = scratch.run("budget --dir skills --config own.toml --json").exited(1).json();
    assert_eq!(
        report["budgets"][0],
        json!({"name": "description", "unit": "UTF-16 units", "used": 236, "limit": 200, "left": -36})
    );
    assert_eq!(report["skills"][0]["description"], "\n- demo: About demo.".len());
    scratch.run("budget --dir skills").printed(0, &["description         236   2048   1812  ███░"]);
}
#[cfg(unix)]
#[test]
fn fix_does_what_diff_shows_and_a_second_run_nothing() {
    let [fixed, patched] = [(); 2].map(|()| {
        let scratch = Scratch::new();
        let entry = "---\r\nname: a\r\ndescription: Use when: asked\r\nmetadata:\r\n  summary: s\r\n---\r\n[g](G.md) `./scripts/go.sh`";
        scratch.write("skills/x y/a/SKILL.md", entry).write("skills/x y/a/g.md", "").write("skills/x y/a/scripts/go.sh", "#!/bin/sh\r\n");
        scratch
    });
    let before = patched.snapshot("");
    let diff = patched.run("check --diff").noted(1, &["would fix 4 findings in 2 files"]).stdout;
    assert_eq!(patched.snapshot(""), before);
    patched.write("fixes.patch", diff).git("apply fixes.patch");
    fixed.chmod("skills/x y/a/SKILL.md", 0o600);
    fixed.run("check --fix --deny-warnings").noted(0, &["fixed 4 findings"]);
    assert_eq!(fixed.snapshot("skills"), patched.snapshot("skills"));
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(
            &fixed.path("skills/x y/a/SKILL.md").metadata().unwrap()
        ) & 0o777,
        0o600
    );
    assert_eq!(fixed.run("check --diff").ok(), "");
}

#[test]
fn paths_for_ci_start_at_the_repository_from_any_folder() {
    let scratch = Scratch::new();
    scratch
        .skill("sub/skills/demo", "d", "")
        .write("sub/skills/skills.toml", "default_tree = true");
    let lines = (0..40).map(|n| if n % 9 < 2 { "[a](Ref.md)\n" } else { "text\n" });
    let body = String::from_iter(lines) + "[a](Ref.md)";
    scratch.write("sub/skills/demo/ref.md", &body).write("sub/src/main.rs", "").git("init -q");
    scratch.write("sub/skills/skills.baseline", "dead-path | a | b\n# kept\ndead-path | c | d\n");
    for (folder, flags) in [("sub/src", ""), ("sub/skills/demo", ""), ("", " sub")] {
        let run = |line: &str| {
            Ran::of(
                scratch.command(&format!("check{flags} {line}")).current_dir(scratch.path(folder)),
                "",
            )
        };
        run("--format sarif").printed(0, &[r#""uri": "sub/skills/demo/ref.md""#]);
        run("--format github")
            .printed(0, &["file=sub/skills/demo/ref.md,line=1,", "::sub/skills/demo/ref.md:1:1: "]);
        scratch.write("fixes.patch", run("--diff").stdout);
    }
    scratch.git("apply fixes.patch");
    assert_eq!(scratch.read("sub/skills/demo/ref.md"), body.replace("Ref", "ref"));
    assert_eq!(scratch.read("sub/skills/skills.baseline"), "# kept\n");
}

#[test]
fn a_guess_needs_unsafe_fixes_and_known_findings_can_be_shown() {
    let scratch = Scratch::new();
    scratch.skill("skills/demo", "d", "content: guides\n");
    scratch
        .run("check --fix")
        .printed(0, &["--unsafe-fixes` shows a guess at 1 finding"])
        .noted(0, &["fixed 0"]);
    scratch.run("check --unsafe-fixes").exited(2);
    assert!(!scratch.run("check --write-baseline").ok().contains("content"));
    scratch.run("check --show-known --deny-warnings").printed(0, &["4 | content: guides"]);
    let known = &scratch.run("check --show-known --format json").json()["findings"][0];
    assert_eq!((&known["known"], &known["fix"]), (&json!(true), &json!("unsafe")));
    scratch.run("check --fix --unsafe-fixes --deny-warnings").noted(0, &["fixed 2 findings"]);
    assert!(scratch.read("skills/demo/SKILL.md").contains("context: guides"));
}

#[cfg(unix)]
#[test]
fn an_edit_keeps_the_owner_and_spares_a_file_that_was_saved_meanwhile() {
    use std::os::unix::fs::{MetadataExt, chown};
    let scratch = Scratch::new();
    let file = scratch.write("a.md", "saved").path("a.md");
    // Only root can give a file away. Anybody else keeps their own ids, which must stay too.
    let _ = chown(&file, Some(1234), Some(4321));
    scratch.chmod("a.md", 0o440);
    let stat = || file.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = stat();
    let refused = skills_disk::edit_file(&file, b"read", b"fixed").unwrap_err();
    assert_eq!(
        (refused.kind(), &*scratch.read("a.md")),
        (skillbake::ErrorKind::ChangedMeanwhile, "saved")
    );
    skills_disk::edit_file(&file, b"saved", b"fixed").unwrap();
    assert_eq!((stat(), &*scratch.read("a.md")), (before, "fixed"));
}
