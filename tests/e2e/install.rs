use std::fs;

use crate::support::Scratch;

const INSTALL: &str = "install --dir skills --to agent";
const UNINSTALL: &str = "uninstall --dir skills --to agent";

#[test]
fn install_brings_siblings_updates_and_uninstalls() {
    let scratch = Scratch::odd();
    scratch.run(&format!("{INSTALL} alpha --dry-run")).gave(0, &["install alpha\ninstall beta\n"]);
    assert!(!scratch.path("agent").exists());
    scratch.run(&format!("{INSTALL} alpha")).ok();
    assert_eq!(scratch.snapshot("agent/beta"), scratch.snapshot("skills/team/beta"));
    assert!(scratch.snapshot("agent/alpha")["scripts/hello.sh"].1);

    fs::remove_file(scratch.path("skills/alpha/c#d.md")).unwrap();
    scratch
        .write("agent/alpha/scripts/__pycache__/x.pyc", "")
        .run(INSTALL)
        .gave(0, &["update alpha\nkeep beta\ninstall manual\n"]);
    assert!(!scratch.path("agent/alpha/c#d.md").exists());
    scratch.run(&format!("{INSTALL} alhpa")).gave(1, &["did you mean `alpha`?"]);

    scratch
        .skill("agent/mine", "d", "")
        .run(&format!("{UNINSTALL} beta"))
        .gave(1, &["alpha stays"]);
    scratch.run(&format!("{UNINSTALL} mine --force")).gave(1, &["did not install `mine`"]);
    scratch.run(UNINSTALL).ok();
    assert_eq!(Vec::from_iter(scratch.snapshot("agent").into_keys()), ["mine/SKILL.md"]);
}

#[test]
fn anybodys_work_stops_the_whole_run_unless_forced() {
    for (path, cause) in [
        ("beta/SKILL.md", "changed: SKILL.md"),
        ("beta/notes", "extra: notes"),
        ("manual/SKILL.md", "did not install it"),
    ] {
        let scratch = Scratch::odd();
        scratch.run(&format!("{INSTALL} beta")).ok();
        let before = scratch.write(&format!("agent/{path}"), "mine").snapshot("agent");
        scratch.run(INSTALL).gave(1, &[cause, "nothing was changed"]);
        if path.starts_with("beta") {
            scratch.run(UNINSTALL).gave(1, &[cause]);
        }
        assert_eq!(scratch.snapshot("agent"), before);
        scratch.run(&format!("{INSTALL} --force")).ok();
        scratch.run(INSTALL).gave(0, &["keep alpha\nkeep beta\nkeep manual"]);
    }
}

#[test]
fn symlinks_other_catalogs_and_bad_receipts_are_safe() {
    let scratch = Scratch::odd();
    scratch
        .write("elsewhere/SKILL.md", "mine")
        .write("agent/x", "")
        .write("other.toml", "name = 'other'");
    std::os::unix::fs::symlink("../elsewhere", scratch.path("agent/beta")).unwrap();
    scratch.run(INSTALL).gave(1, &["beta: "]);
    scratch.run(&format!("{INSTALL} --force")).ok();
    assert_eq!(scratch.read("elsewhere/SKILL.md"), "mine");
    scratch.run(&format!("{INSTALL} --config other.toml")).gave(1, &["from the catalog `odd`"]);
    let receipt = scratch.read("agent/.skillbake-receipt.json");
    for (from, to, cause) in [
        ("\"manual\"", "\"../elsewhere\"", "damaged"),
        ("\"version\": 1", "\"version\": 2", "upgrade"),
    ] {
        scratch
            .write("agent/.skillbake-receipt.json", receipt.replace(from, to))
            .run(&format!("{UNINSTALL} --force"))
            .gave(1, &[cause]);
    }
}

#[test]
fn a_forgotten_dir_and_a_dropped_skill_are_pointed_out() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("list").stderr, "");
    scratch.skill("skills/old", "d", "").skill("skills/new", "d", "");
    for command in ["list", "budget", "uninstall --to agent"] {
        scratch.run(command).gave(0, &["pass --dir skills"]);
    }
    assert_eq!(scratch.run(INSTALL).stderr, "");
    std::fs::remove_dir_all(scratch.path("skills/old")).unwrap();
    scratch.run(INSTALL).gave(0, &["old stays installed"]);
    assert_eq!(scratch.run(&format!("{UNINSTALL} old")).gave(0, &["remove old"]).stderr, "");
    scratch.run("install").gave(2, &["--to <DIR>|--agent"]);
}

#[test]
fn agents_are_shorthand_for_their_folders() {
    let scratch = Scratch::new();
    for (flags, folder) in
        [("claude-code", ".claude"), ("codex", ".agents"), ("cursor --global", "home/.cursor")]
    {
        scratch.run(&format!("install skillbake --agent {flags}")).ok();
        assert!(scratch.path(&format!("{folder}/skills/skillbake/SKILL.md")).is_file());
    }
}

#[test]
fn a_killed_run_leaves_each_skill_whole_and_the_next_needs_no_force() {
    let scratch = Scratch::new();
    let edit = |round: usize| {
        for skill in (0..12).map(|n| format!("skills/s{n}")) {
            scratch
                .skill(&skill, "d", "")
                .write(&format!("{skill}/a"), round.to_string())
                .write(&format!("{skill}/b"), round.to_string());
        }
    };
    edit(99);
    scratch.kill_at_random(INSTALL, edit, || {
        (0..12).for_each(|n| {
            assert_eq!(
                scratch.read(&format!("agent/s{n}/a")),
                scratch.read(&format!("agent/s{n}/b"))
            )
        });
        scratch.run(&format!("{INSTALL} --dry-run")).ok();
    });
    scratch.run(INSTALL).ok();
    assert_eq!(scratch.snapshot("agent").len(), scratch.snapshot("skills").len() + 1);
}
