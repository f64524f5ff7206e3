//! The tree at a git revision, whatever state the repository is in.

use serde_json::{Value, json};

use crate::support::{Scratch, each};

fn diff(scratch: &Scratch, arguments: &str) -> Value {
    scratch.run(&format!("diff {arguments} --format json")).exited(0).json()
}

fn two_skills() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .skill("r/skills/a", "First.", "")
        .skill("r/skills/b", "Second.", "")
        .write("r/skills/a/big.bin", "large");
    scratch
}

#[cfg(unix)]
#[test]
fn a_filter_runs_only_for_a_changed_file_that_ships() {
    let scratch = two_skills();
    scratch.write("r/.gitattributes", "*.bin filter=crypt\n").write("r/other.bin", "1").commit("r");
    for setting in ["clean cat", "smudge false", "required true"] {
        scratch.git(&format!("-C r config filter.crypt.{setting}"));
    }
    scratch.write("r/other.bin", "2");
    assert_eq!(diff(&scratch, "HEAD --dir r/skills")["changed"], json!([]));
    scratch
        .write("r/skills/a/big.bin", "edited")
        .run("diff HEAD --dir r/skills")
        .noted(1, &["big.bin as it was: its filter failed"]);
    scratch.git("-C r config filter.crypt.smudge rev");
    assert_eq!(
        diff(scratch.write("r/skills/a/big.bin", "egral"), "HEAD --dir r/skills")["changed"],
        json!([])
    );
}

#[test]
fn an_lfs_pointer_equals_the_file_with_its_digest() {
    let scratch = two_skills();
    let digest = skills_core::sha256_hex(b"large");
    scratch
        .write(
            "r/skills/a/big.bin",
            format!("version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 5\n"),
        )
        .commit("r");
    assert_eq!(
        diff(scratch.write("r/skills/a/big.bin", "large"), "HEAD --dir r/skills")["changed"],
        json!([])
    );
    assert_eq!(
        each(
            &diff(scratch.write("r/skills/a/big.bin", "other"), "HEAD --dir r/skills")["changed"],
            "name"
        ),
        ["a"]
    );
}

#[cfg(unix)]
#[test]
fn an_ignored_file_that_ships_is_named_and_one_that_was_tracked_is_not_ignored() {
    let scratch = two_skills();
    scratch.write(
        "r/skills/skills.toml",
        "gitignore = true\ninclude = ['a/built.js']\nshared = '../../lib'",
    );
    scratch
        .write("lib/util.py", "")
        .write("r/.gitignore", "built.js\n")
        .write("r/skills/a/built.js", "");
    scratch
        .link("r/skills/b/same.bin", scratch.path("r/skills/a/big.bin"))
        .write("r/skills/b/data/x.csv", "")
        .commit("r");
    scratch
        .run("diff HEAD --dir r")
        .printed(0, &["No skill has changed"])
        .noted(0, &["not compared: a/built.js"]);
    scratch.git("-C r rm -qr --cached skills/b/data");
    scratch.append("r/.gitignore", "data").write("r/skills/b/data/new.csv", "");
    let files = &diff(&scratch, "HEAD --dir r")["changed"][0]["files"];
    assert_eq!((each(files, "path"), each(files, "change")), (vec!["data/x.csv"], vec!["removed"]));
}

#[cfg(unix)]
#[test]
fn a_submodule_that_was_moved_or_removed_is_seen() {
    let scratch = two_skills();
    scratch
        .skill("sub/theirs", "Theirs.", "")
        .commit("sub")
        .commit("r")
        .git("-C r submodule -q add ../sub skills/vendor");
    scratch.commit("r").git("-C r mv skills/vendor skills/moved");
    let moved = diff(&scratch, "HEAD --dir r/skills");
    assert_eq!((&moved["added"], &moved["removed"]), (&json!([]), &json!([])));
    scratch.git("-C r rm -qf skills/moved");
    assert_eq!(diff(&scratch, "HEAD --dir r/skills")["removed"], json!(["theirs"]));
    std::fs::remove_dir_all(scratch.path("r/.git/modules")).unwrap();
    scratch.run("diff HEAD --dir r/skills").noted(0, &["submodule skills/vendor is gone"]);
}

#[test]
fn what_is_not_checked_out_is_not_gone() {
    let scratch = two_skills();
    scratch
        .append("r/skills/b/SKILL.md", "[x](gone.md)")
        .run("check r/skills --write-baseline")
        .ok();
    scratch
        .commit("r")
        .append("r/skills/b/SKILL.md", "More.")
        .commit("r")
        .git("-C r sparse-checkout set skills/a");
    let baseline = scratch.read("r/skills/skills.baseline");
    assert_eq!(diff(&scratch, "HEAD^ --dir r/skills")["removed"], json!([]));
    scratch.run("check r/skills --fix --write-baseline --deny-warnings").ok();
    assert_eq!(scratch.read("r/skills/skills.baseline"), baseline);
}

#[cfg(unix)]
#[test]
fn a_partial_clone_fetches_once() {
    let scratch = two_skills();
    scratch
        .commit("r")
        .append("r/skills/a/SKILL.md", "More.")
        .append("r/skills/b/SKILL.md", "More.")
        .commit("r");
    scratch.git("-C r config uploadpack.allowFilter true");
    scratch
        .git(&format!("clone -q --filter=blob:none file://{} clone", scratch.path("r").display()));
    let packs = || {
        scratch
            .names("clone/.git/objects/pack")
            .iter()
            .filter(|name| name.ends_with(".pack"))
            .count()
    };
    let before = packs();
    assert_eq!(each(&diff(&scratch, "HEAD^ --dir clone/skills")["changed"], "name"), ["a", "b"]);
    assert_eq!(packs(), before + 1);
}

#[test]
fn permissions_are_what_run_would_act_on() {
    let scratch = two_skills();
    let entry = scratch.commit("r").read("r/skills/a/SKILL.md");
    scratch
        .write(
            "r/skills/a/SKILL.md",
            entry.replace("metadata:\n", "metadata:\n  runtime_requirements: left-pad\n"),
        )
        .write("r/skills/a/scripts/go", "");
    let permissions = &diff(&scratch, "HEAD --dir r/skills")["permissions"];
    assert_eq!(
        (&permissions[0]["after"], &permissions[1]["path"]),
        (&json!(["left-pad"]), &json!("scripts/go"))
    );
}

#[test]
fn an_edit_that_git_was_told_to_overlook_is_seen() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let scratch = two_skills();
        scratch
            .commit("r")
            .git(&format!("-C r update-index {flag} skills/a/SKILL.md skills/b/SKILL.md"));
        scratch.append("r/skills/a/SKILL.md", "More.");
        assert_eq!(
            each(&diff(&scratch, "HEAD --dir r/skills")["changed"], "name"),
            ["a"],
            "{flag}"
        );
    }
}

#[test]
fn an_ignored_file_of_a_new_skill_has_no_past() {
    let scratch = two_skills();
    scratch.write("r/.gitignore", "out/\n").commit("r").skill("r/skills/c", "C.", "").skill(
        "r/skills/c/out/d",
        "D.",
        "",
    );
    assert_eq!(diff(&scratch, "HEAD --dir r/skills")["removed"], json!([]));
}
