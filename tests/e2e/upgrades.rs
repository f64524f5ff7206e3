//! Installing over what is there: other versions, everyday states, and no flags at all.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::support::{Ran, Scratch};

const INSTALL: &str = "install --dir skills --to agent";

fn demo() -> Scratch {
    let scratch = Scratch::new();
    scratch.skill("skills/demo", "d", "").write("skills/demo/notes.md", "One.\nTwo.\n");
    scratch
}

#[test]
fn an_older_version_needs_force() {
    let scratch = demo();
    let release = |version: &str, notes: &str| {
        scratch
            .write("skills/skills.toml", format!("version = '{version}'"))
            .write("skills/demo/notes.md", notes)
    };
    release("0.10.0", "new").run(INSTALL).ok();
    // The same bytes do not lower the recorded version.
    release("0.8.0", "new").run(INSTALL).printed(0, &["keep demo"]);
    for older in ["0.9.0", "0.10.0-rc.1"] {
        release(older, "old")
            .run(INSTALL)
            .noted(1, &[&format!("version 0.10.0 is installed, and this is {older}")]);
    }
    let status = scratch.run("status --dir skills --to agent --json").exited(1).json();
    let skill = &status["folders"][0]["skills"][0];
    assert_eq!([&skill["condition"], &skill["installed_version"]], ["newer", "0.10.0"]);
    scratch.run(&format!("{INSTALL} --force")).noted(0, &["goes back from version 0.10.0"]);
    release("0.10.0-rc.1+build", "again").run(INSTALL).printed(0, &["update demo"]);
}

#[test]
fn stamped_bytes_are_the_same_served_packed_and_installed() {
    let scratch = demo();
    scratch.write("skills/skills.toml", "version = '1.10.0'\nstamp = 'metadata.version'");
    let stamped = scratch
        .read("skills/demo/SKILL.md")
        .replace("metadata:\n", "metadata:\n  version: \"1.10.0\"\n");
    assert_eq!(scratch.run("read demo --raw --dir skills").ok(), stamped);
    for line in [INSTALL, "pack --dir skills --out pack", "verify pack"] {
        scratch.run(line).ok();
    }
    assert_eq!(
        [scratch.read("agent/demo/SKILL.md"), scratch.read("pack/skills/demo/SKILL.md")],
        [&*stamped; 2]
    );
    assert!(scratch.catalog().skill("demo").unwrap().frontmatter_json().contains("1.10.0"));
}

#[test]
fn everyday_states_are_no_conflict() {
    let scratch = demo();
    scratch.write("agent/demo/SKILL.md", scratch.read("skills/demo/SKILL.md"));
    scratch.write("agent/demo/notes.md", "One.\r\nTwo.\r\n").write("agent/demo/Thumbs.db", "");
    scratch.run(INSTALL).printed(0, &["adopt demo"]);
    scratch.write("agent/demo/._notes.md", "").run(INSTALL).printed(0, &["keep demo"]);
    scratch.run("status --dir skills --to agent").ok();
    scratch
        .write("skills/demo/notes.md", "A\r\n")
        .run(INSTALL)
        .printed(0, &["update demo\n1 skill"]);
    // Here the author, not git, changed the line ends.
    scratch.write("skills/demo/notes.md", "A\n").run(INSTALL).printed(0, &["update demo"]);
    fs::remove_file(scratch.path("agent/demo/notes.md")).unwrap();
    scratch.run(INSTALL).printed(0, &["update demo"]);
    assert_eq!(scratch.read("agent/demo/notes.md"), "A\n");
    for own in ["#notes.md#", "._notes/mine.md", "~$notes.md"] {
        let path = format!("agent/demo/{own}");
        scratch.write(&path, "mine").run("uninstall --dir skills --to agent").noted(1, &["edited"]);
        fs::remove_file(scratch.path(&path)).unwrap();
    }
}

#[test]
fn pruning_spares_edits_and_what_they_cite() {
    let scratch = demo();
    for name in ["old", "edited", "cited"] {
        scratch.skill(&format!("skills/{name}"), "d", "");
    }
    scratch.write("skills/edited/a.md", "[x](../cited/SKILL.md)").run(INSTALL).ok();
    for name in ["old", "edited", "cited"] {
        fs::remove_dir_all(scratch.path(&format!("skills/{name}"))).unwrap();
    }
    let ran =
        scratch.write("agent/edited/mine.md", "").run(&format!("{INSTALL} --prune --force --json"));
    let changes =
        ran.noted(0, &["edited stays", "cited stays"]).json()["folders"][0]["changes"].clone();
    assert_eq!(crate::support::each(&changes, "action"), ["keep", "remove"]);
    assert_eq!(
        ["old", "edited", "cited"].map(|name| scratch.path("agent").join(name).exists()),
        [false, true, true]
    );
}

#[test]
fn with_no_flags_it_goes_where_the_skills_or_the_hosts_are() {
    let scratch = demo();
    let tree = scratch.path("skills");
    let run = |folder: &str, line: &str| {
        fs::create_dir_all(scratch.path(folder)).unwrap();
        Ran::of(
            scratch
                .command(&format!("{line} --dir {}", tree.display()))
                .current_dir(scratch.path(folder)),
            "",
        )
    };
    let has = |folder: &str| scratch.path(folder).join("skills/demo").exists();
    scratch.write("home/.claude/x", "").write("home/.codex/x", "").write("project/.git/HEAD", "");
    run("project/src", "install").ok();
    assert_eq!(
        ["project/.claude", "project/.agents", "home/.claude"].map(has),
        [true, true, false]
    );
    run("elsewhere", "install").ok();
    assert_eq!(["home/.claude", "home/.agents", "home/.gemini"].map(has), [true, true, false]);
    scratch.write("home/.gemini/x", "");
    assert_eq!(run("project", "install").ok().matches("keep demo").count(), 4);
    assert_eq!(run("project", "uninstall --global demo").ok().matches("remove demo").count(), 2);
    assert_eq!(["project/.claude", "home/.claude"].map(has), [true, false]);

    run("project/app", "install --to .claude/skills").ok();
    run("project/app", "uninstall --agent claude").ok();
    assert_eq!(["project/app/.claude", "project/.claude"].map(has), [false, true]);
    run("project", "install --agent cursr").noted(2, &["did you mean `cursor`?"]);
}

#[cfg(unix)]
#[test]
fn two_names_for_one_folder_count_once_even_before_it_exists() {
    let scratch = demo();
    scratch.write(".claude/x", "");
    symlink("../.agents/skills", scratch.path(".claude/skills")).unwrap();
    for job in ["install", "uninstall"] {
        let printed = scratch.run(&format!("{job} demo --dir skills --agent claude,codex")).ok();
        assert_eq!(printed.matches(" in ").count(), 1, "{printed}");
    }
}
