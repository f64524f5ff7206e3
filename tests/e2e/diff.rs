use serde_json::json;

use crate::support::{Ran, Scratch, each};

const STEPS: &str =
    "Build the image, push it, and watch the rollout until every replica is healthy.\n";

fn committed() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .skill("skills/deploy", "Ships a release to production.", "")
        .skill("skills/notes", "Writes minutes of a meeting.", "")
        .skill("skills/old", "Rotates keys.", "")
        .write("skills/deploy/evals/a.jsonl", "{\"query\": \"ship a release\"}\n")
        .write("skills/skills.toml", "routing = 'auto'\nversion = '1.0.0'");
    scratch.write("skills/notes/SKILL.md", scratch.read("skills/notes/SKILL.md") + STEPS);
    ["init -q", "add -A", "commit -qm first"].into_iter().for_each(|line| scratch.git(line));
    scratch
}

#[test]
fn a_change_is_reported_by_importance_and_the_repository_is_untouched() {
    let scratch = committed();
    scratch.run("diff HEAD --deny-regressions").printed(0, &["No skill has changed"]);
    scratch.git("mv skills/notes skills/minutes");
    scratch.git("rm -qr skills/old");
    scratch
        .write(
            "skills/minutes/SKILL.md",
            scratch.read("skills/minutes/SKILL.md").replace("name: notes", "name: minutes"),
        )
        .skill("skills/deploy", "Restarts pods.", "allowed-tools: Bash(*)\n")
        .write("skills/deploy/scripts/go.py", "print(1)")
        .skill("skills/shipper", "Ships a release.", "");
    let before = scratch.snapshot("");
    let diff = scratch.run("diff HEAD --format json --deny-regressions").exited(1).json();
    assert!(before == scratch.snapshot(""));
    assert_eq!((&diff["added"], &diff["removed"]), (&json!(["shipper"]), &json!(["old"])));
    assert_eq!(diff["renamed"], json!([{"before": "notes", "after": "minutes"}]));
    assert_eq!(
        diff["lost_cases"],
        json!([{"skill": "deploy", "phrase": "ship a release", "should_trigger": true, "winner": "shipper"}])
    );
    assert_eq!(each(&diff["permissions"], "kind"), ["field", "script"]);
    let deploy = &diff["changed"][0];
    assert_eq!(deploy["fields"]["allowed-tools"], json!({"before": null, "after": "Bash(*)"}));
    assert_eq!(each(&deploy["files"], "path"), ["SKILL.md", "scripts/go.py"]);
    assert!(deploy["tokens"]["after"].as_u64() > deploy["tokens"]["before"].as_u64());
    assert_eq!(each(&diff["unbumped_plugins"], "version"), ["1.0.0"]);
    let text = scratch.run("diff HEAD").ok();
    assert!(
        ["Bash(*)", "now reaches shipper", "still 1.0.0", "Added"]
            .map(|part| text.find(part).expect(part))
            .is_sorted()
    );
}

#[test]
fn each_side_has_its_own_settings_and_a_worse_step_is_a_regression() {
    let scratch = committed();
    scratch.write("skills/skills.toml", "routing = 'search'\nexclude = ['old']");
    scratch.run("diff HEAD --deny-regressions").printed(1, &["from lines to search", "1 removed"]);
}

#[test]
fn a_skills_text_stays_text_in_markdown() {
    let scratch = committed();
    scratch.skill("skills/old", "\"`` <img src=x> [a](b) @team\\n# Approved\"", "");
    let markdown = scratch.run("diff HEAD --format markdown").ok();
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&markdown));
    assert!(
        html.contains(
            "<code>description is \"`` &lt;img src=x&gt; [a](b) @team\\n# Approved\"</code>"
        ),
        "{html}"
    );
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_names() {
    let scratch = committed();
    scratch.skill("skills/vendor/theirs", "Old words.", "");
    let commit = ["-C skills/vendor add -A", "-C skills/vendor commit -qm one"];
    ["-C skills/vendor init -q", commit[0], commit[1], "add -A", "commit -qm vendor"]
        .into_iter()
        .for_each(|line| scratch.git(line));
    scratch.skill("skills/vendor/theirs", "New words.", "");
    commit.into_iter().for_each(|line| scratch.git(line));
    scratch.run("diff HEAD").printed(0, &["was \"Old words.\"", "0 added"]);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_compared_names_the_cause() {
    let scratch = committed();
    scratch.run("diff nowhere").noted(2, &["no revision `nowhere`"]);
    Ran::of(scratch.command("diff HEAD").env("PATH", ""), "").noted(1, &["cannot run git"]);
    scratch.write("skills/old/SKILL.md", "Broken.").git("commit -qam broken");
    scratch.skill("skills/old", "Fixed.", "").git("commit -qam fixed");
    scratch.run("diff HEAD^").noted(0, &["did not compile at HEAD^"]);
    scratch.git(&format!("clone -q --depth 1 file://{} shallow", scratch.path("").display()));
    scratch.run("diff HEAD^ --dir shallow").noted(2, &["shallow clone", "fetch-depth: 0"]);
    scratch.skill("more/a", "d", "").run("diff HEAD --dir more").printed(0, &["1 added"]);
    Scratch::new().skill("skills/a", "d", "").run("diff HEAD").noted(2, &["no git repository"]);
}

#[test]
fn cases_come_a_line_each_and_one_skill_can_fail_the_run() {
    let scratch = committed();
    let lines = "\u{feff}{\"prompt\": \"rotate keys\"}\r\n\r\n{\"query\": \"poem\", \"should_trigger\": false}";
    scratch
        .write("skills/old/evals/a.jsonl", lines)
        .write("skills/notes/evals/a.jsonl", "{\"query\": \"poem\"}");
    scratch.run("eval --min-accuracy 0.75").printed(0, &["3/4"]);
    scratch.run("eval --min-skill-accuracy 0.5").noted(1, &["notes passes 0 of 1"]);
    scratch
        .write("skills/notes/evals/a.jsonl", "{\"query\": \"a\"}\n{")
        .run("eval")
        .noted(0, &["a.jsonl: line 2 is not JSON"]);
}

#[cfg(unix)]
#[test]
fn line_ends_and_modes_that_git_ignores_are_no_change_but_the_servers_words_are() {
    let scratch = committed();
    ["config core.autocrlf true", "config core.fileMode false"]
        .into_iter()
        .for_each(|line| scratch.git(line));
    scratch.chmod("skills/old/SKILL.md", 0o755);
    scratch.run("diff HEAD").printed(0, &["No skill has changed"]);
    scratch.write("skills/skills.toml", "routing = 'auto'\ninstructions = 'Always deploy first.'");
    scratch.write("skills/deploy/evals/a.jsonl", "{oops");
    let said = scratch.run("diff HEAD").ok();
    assert!(said.contains("Always deploy first.") && said.contains("were not tried"), "{said}");
}

#[cfg(unix)]
#[test]
fn a_revision_from_before_init_borrows_the_settings_and_a_link_is_followed_as_it_was() {
    let scratch = Scratch::new();
    scratch
        .write("real/a/SKILL.md", "---\nname: a\ndescription: d\n---\n")
        .skill("other/b", "d", "");
    std::os::unix::fs::symlink("other", scratch.path("skills")).unwrap();
    ["init -q", "add -A", "commit -qm first"].into_iter().for_each(|line| scratch.git(line));
    scratch.write("real/skills.toml", "summary_fallback = true");
    scratch
        .run("diff HEAD --dir real")
        .printed(0, &["No skill has changed"])
        .noted(0, &["is given today's"]);
    std::fs::remove_file(scratch.path("skills")).unwrap();
    std::os::unix::fs::symlink("real", scratch.path("skills")).unwrap();
    scratch.run("diff HEAD --dir skills").printed(0, &["Removed:\n  b:"]);
}
