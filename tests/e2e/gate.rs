//! `check --since`, `check PATH` and the rest of what a pull request meets.

use serde_json::{Value, json};

use crate::support::Scratch;

const DEAD: &str = "See [this](gone.md).\n";

/// A repository with the skills `a`, which has this body, and `b`.
fn committed(body: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("r/skills.toml", "default_tree = true\n")
        .skill("r/x/a", "A.", "")
        .append("r/x/a/SKILL.md", body)
        .skill("r/x/b", "B.", "")
        .commit("r");
    scratch
}

fn rename(scratch: &Scratch, from: &str, to: &str) {
    std::fs::rename(scratch.path(from), scratch.path(to)).unwrap();
}

/// Each finding and each note as `rule path`, and whether the gate passed.
fn gate(scratch: &Scratch) -> (Vec<String>, Vec<String>, bool) {
    let ran = scratch.run("check r --since HEAD --deny-warnings --format json");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let lines = |list: &str, key: &str| {
        report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| format!("{} {}", row[key].as_str().unwrap(), row["path"].as_str().unwrap()))
            .collect()
    };
    (lines("findings", "rule"), lines("notes", "note"), ran.status == Some(0))
}

#[test]
fn a_finding_survives_a_rename_and_a_further_one_is_new() {
    let body = format!("{}{DEAD}", "The first step of a long task.\nAnother step of that task.\n");
    let scratch = committed(&body);
    rename(&scratch, "r/x/a", "r/c");
    scratch.skill("r/c", "A.", "").append("r/c/SKILL.md", &format!("\n\n{body}"));
    assert_eq!(gate(&scratch), (vec![], vec![], true));
    scratch.append("r/c/SKILL.md", DEAD);
    assert_eq!(gate(&scratch), (vec!["broken-link c/SKILL.md".into()], vec![], false));
}

#[test]
fn growth_repairs_and_acceptance_are_notes() {
    let scratch = committed(&"A line of text.\n".repeat(4000));
    scratch.append("r/x/a/SKILL.md", "More.\n");
    assert_eq!(gate(&scratch), (vec![], vec!["grown x/a/SKILL.md".into()], true));
    scratch.run("check r --write-baseline").exited(0);
    assert_eq!(gate(&scratch), (vec![], vec!["accepted x/a/SKILL.md".into()], true));
    assert_eq!(
        scratch.run("diff HEAD --dir r --format json").json()["accepted"][0]["rule"],
        "long-document"
    );
    scratch.commit("r").skill("r/x/a", "A.", "");
    assert_eq!(gate(&scratch), (vec![], vec!["stale skills.baseline".into()], true));
}

#[test]
fn a_move_that_leaves_the_baseline_behind_fails_until_it_is_fixed() {
    let scratch = committed(DEAD);
    scratch.run("check r --write-baseline").exited(0);
    scratch.commit("r");
    rename(&scratch, "r/x", "r/y");
    assert!(!gate(&scratch).2);
    scratch.run("check r --fix --deny-warnings").exited(0);
    assert_eq!(gate(&scratch), (vec![], vec![], true));
}

#[test]
fn the_revision_tells_which_files_and_names_were_real() {
    let scratch =
        committed("Create `flows/fast.md` with the `b` skill, but not `flows/never.md`.\n");
    scratch.write("r/x/a/flows/fast.md", "").commit("r");
    std::fs::remove_dir_all(scratch.path("r/x/a/flows")).unwrap();
    rename(&scratch, "r/x/b", "r/x/c");
    scratch.write("r/x/c/SKILL.md", scratch.read("r/x/c/SKILL.md").replace("name: b", "name: c"));
    assert_eq!(gate(&scratch).0, ["dead-path x/a/SKILL.md", "unknown-skill x/a/SKILL.md"]);
    scratch.append("r/skills.toml", "rules.dead-path = 'allow'\n");
    scratch.run("check r --since HEAD --fix --unsafe-fixes --deny-warnings").exited(0);
    assert!(scratch.read("r/x/a/SKILL.md").contains("the `c` skill"));
}

#[test]
fn repairing_a_broken_revision_fails_nothing() {
    let scratch = committed("");
    let entry = scratch.read("r/x/a/SKILL.md");
    scratch.write("r/x/a/SKILL.md", "No frontmatter.").commit("r");
    scratch.write("r/x/a/SKILL.md", entry.replace("metadata:", "allowed-tools: Bash\nmetadata:"));
    assert!(gate(&scratch).2);
    scratch
        .run("diff HEAD --dir r --deny-regressions")
        .printed(0, &["Needs attention: what skills may do (1).", "a: allowed-tools", "1 added"]);
}

#[test]
fn a_path_narrows_the_report_and_the_baseline() {
    let scratch = committed(DEAD);
    scratch.append("r/x/b/SKILL.md", DEAD);
    let ran = scratch.run("check r/x/b --format concise");
    assert!(
        ran.stdout.starts_with("r/x/b/SKILL.md:")
            && ran.stdout.contains(":5: error[broken-link]: ")
            && ran.stdout.lines().count() == 1,
        "{}",
        ran.stdout
    );
    scratch.run("check r/x/a/SKILL.md --write-baseline").exited(0);
    let line = scratch.read("r/skills.baseline").lines().last().unwrap().to_owned();
    scratch.write("r/skills.baseline", format!("version 2\n# Why.\n{line}\n{line}\n"));
    scratch.run("check r --write-baseline --rule dead-path").exited(1);
    assert!(scratch.read("r/skills.baseline").ends_with(&format!("version 2\n# Why.\n{line}\n")));
    scratch
        .append("r/skills.baseline", &line)
        .append("r/x/a/SKILL.md", DEAD)
        .run("check r/x/a")
        .exited(1);
}

#[test]
fn diff_tells_of_edited_scripts_routing_lines_and_groups() {
    let scratch = committed("");
    scratch
        .write("r/x/a/scripts/go.py", "")
        .append("r/skills.toml", "groups.g = ['x']\n")
        .commit("r");
    scratch.append("r/x/a/scripts/go.py", "1").append("r/skills.toml", "summaries.a = 'New.'\n");
    rename(&scratch, "r/x/b", "r/b");
    let report = scratch.run("diff HEAD --dir r --format json").json();
    assert_eq!(
        (&report["ungrouped"], &report["changed"][0]["summary"]["after"]),
        (&json!(["b"]), &json!("New."))
    );
    let ran = scratch.run("diff HEAD --dir r --format markdown");
    let (open, folded) = ran.stdout.split_once("<details>").unwrap();
    assert!(
        open.contains("a: edited script scripts/go.py") && folded.contains("Routing lines"),
        "{}",
        ran.stdout
    );
}

#[test]
fn new_joins_a_group_and_init_leaves_the_contributors_skills() {
    let scratch = committed("");
    scratch
        .skill("r/y/c", "C.", "")
        .append("r/skills.toml", "groups.g = ['y']\n")
        .run("new d --group g --dir r")
        .printed(0, &["r/y/d/SKILL.md"]);
    scratch.skill("s/skills/a", "A.", "").append("s/skills/a/SKILL.md", "Costs $1 each.").skill(
        "s/.claude/skills/release",
        "R.",
        "",
    );
    scratch.run("init s").printed(
        0,
        &[
            "1 skill will be served",
            ".claude/skills/release: it lies in a host's folder",
            "claude-code: 1 finding",
        ],
    );
}

#[test]
fn watch_checks_again_at_each_edit() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let scratch = committed("");
    let mut child = scratch
        .command("check r --watch")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("0 errors")));
    scratch.append("r/x/a/SKILL.md", DEAD);
    assert!(lines.any(|line| line.contains("1 error")));
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_renamed_skill_takes_its_lines_of_the_baseline_along() {
    let scratch = committed(DEAD);
    scratch.run("check r --write-baseline").exited(0);
    rename(scratch.commit("r"), "r/x/a", "r/x/c");
    scratch.write("r/x/c/SKILL.md", scratch.read("r/x/c/SKILL.md").replace("name: a", "name: c"));
    scratch.run("check r/x/c --fix --deny-warnings").exited(0);
    assert!(
        scratch.read("r/skills.baseline").ends_with("broken-link | x/c/SKILL.md | gone.md, c\n")
    );
}

#[test]
fn identical_copies_that_part_each_keep_their_past() {
    let scratch = Scratch::new();
    scratch.write("r/skills.toml", "groups = { x = ['x'], y = ['y'] }\n");
    for group in ["x", "y"] {
        scratch.skill(&format!("r/{group}/a"), "A.", "").append(
            &format!("r/{group}/a/SKILL.md"),
            "Read `$SKILL_DIR/data/x.json` and `scripts/go.py`.",
        );
        scratch.write(&format!("r/{group}/a/data/x.json"), "");
    }
    std::fs::remove_dir_all(scratch.commit("r").path("r/y/a/data")).unwrap();
    assert_eq!(gate(&scratch).0, ["dead-path y/a/SKILL.md"]);
}
