use std::fs;

use crate::support::Scratch;

const INSTALL: &str = "install --dir skills --to agent";
const UNINSTALL: &str = "uninstall --dir skills --to agent";

#[cfg(unix)]
#[test]
fn install_brings_siblings_updates_and_uninstalls() {
    let scratch = Scratch::odd();
    scratch
        .run(&format!("{INSTALL} alpha --dry-run"))
        .printed(0, &["install alpha\ninstall beta\n"]);
    assert!(!scratch.path("agent").exists());
    scratch.run(&format!("{INSTALL} alpha")).ok();
    assert_eq!(scratch.snapshot("agent/beta"), scratch.snapshot("skills/team/beta"));
    assert!(scratch.snapshot("agent/alpha")["scripts/hello.sh"].1);

    fs::remove_file(scratch.path("skills/alpha/c#d.md")).unwrap();
    scratch
        .write("agent/alpha/scripts/__pycache__/x.pyc", "")
        .run(INSTALL)
        .printed(0, &["update alpha\nkeep beta\ninstall manual\n"]);
    assert!(!scratch.path("agent/alpha/c#d.md").exists());
    scratch.run(&format!("{INSTALL} alhpa")).noted(1, &["did you mean `alpha`?"]);

    scratch
        .skill("agent/mine", "d", "")
        .run(&format!("{UNINSTALL} beta"))
        .noted(1, &["alpha stays"]);
    scratch.run(&format!("{UNINSTALL} mine --force")).noted(1, &["did not install `mine`"]);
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
        scratch.run(INSTALL).noted(1, &[cause, "nothing was changed"]);
        if path.starts_with("beta") {
            scratch.run(UNINSTALL).noted(1, &[cause]);
        }
        assert_eq!(scratch.snapshot("agent"), before);
        for flags in ["--force --dry-run", "--force"] {
            let printed = scratch
                .run(&format!("{INSTALL} {flags}"))
                .printed(0, &[&format!("  loses {path}\n")])
                .stdout;
            assert_eq!(printed.matches("loses").count(), 1);
        }
        scratch.run(INSTALL).printed(0, &["keep alpha\nkeep beta\nkeep manual"]);
    }
}

#[cfg(unix)]
#[test]
fn symlinks_other_catalogs_and_bad_receipts_are_safe() {
    let scratch = Scratch::odd();
    scratch
        .write("elsewhere/SKILL.md", "mine")
        .write("agent/x", "")
        .write("other.toml", "name = 'other'");
    std::os::unix::fs::symlink("../elsewhere", scratch.path("agent/beta")).unwrap();
    scratch.run(INSTALL).noted(1, &["beta: "]);
    scratch.run(&format!("{INSTALL} --force")).ok();
    assert_eq!(scratch.read("elsewhere/SKILL.md"), "mine");
    scratch.run(&format!("{INSTALL} --config other.toml")).noted(1, &["from the catalog `odd`"]);
    let receipt = scratch.read("agent/.skillbake-receipt.json");
    for (from, to, cause) in [
        ("\"manual\"", "\"../elsewhere\"", "damaged"),
        ("\"version\": 1", "\"version\": 2", "upgrade"),
    ] {
        scratch
            .write("agent/.skillbake-receipt.json", receipt.replace(from, to))
            .run(&format!("{UNINSTALL} --force"))
            .noted(1, &[cause]);
    }
}

#[test]
fn a_forgotten_dir_and_a_dropped_skill_are_pointed_out() {
    let scratch = Scratch::new();
    scratch.run("list").noted(0, &["using the built-in skills"]);
    scratch.skill("skills/old", "d", "").skill("skills/new", "d", "");
    for command in ["list", "budget", "uninstall --to agent"] {
        scratch.run(command).noted(0, &["pass --dir skills"]);
    }
    assert_eq!(scratch.run(INSTALL).stderr, "");
    std::fs::remove_dir_all(scratch.path("skills/old")).unwrap();
    scratch.run(INSTALL).noted(0, &["old stays installed"]);
    assert_eq!(scratch.run(&format!("{UNINSTALL} old")).printed(0, &["remove old"]).stderr, "");
    scratch.run("install").noted(2, &["no agent was found", "--agent"]);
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

#[cfg(unix)]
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
    scratch.kill_at_random(INSTALL, "agent/.skillbake-install.tmp", edit, || {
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
#[test]
fn a_hosts_own_variable_moves_its_folder() {
    let scratch = Scratch::new();
    for (agent, variable, folder) in [
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini"),
        ("github-copilot", "COPILOT_HOME", "moved"),
    ] {
        let mut command = scratch.command(&format!("install skillbake --global --agent {agent}"));
        crate::support::Ran::of(command.env(variable, scratch.path("moved")), "").ok();
        assert!(scratch.path(&format!("{folder}/skills/skillbake/SKILL.md")).is_file());
    }
}

#[cfg(unix)]
#[test]
fn trees_with_the_default_name_keep_apart_through_edits_and_clones() {
    let scratch = Scratch::new();
    for tree in ["a", "b", "plain"] {
        scratch.skill(&format!("{tree}/skills/demo"), tree, "");
    }
    for line in ["init -q", "add .", "commit -qm x"] {
        ["a", "b"].iter().for_each(|tree| scratch.git(&format!("-C {tree} {line}")));
    }
    scratch.run("install --dir a/skills --to agent").ok();
    for other in ["b", "plain"] {
        scratch
            .run(&format!("install --dir {other}/skills --to agent"))
            .noted(1, &["another tree", "--force"]);
        scratch
            .run(&format!("uninstall --dir {other}/skills --to agent"))
            .printed(0, &["0 skills"]);
        scratch
            .run(&format!("uninstall demo --dir {other}/skills --to agent"))
            .noted(1, &["another tree"]);
    }
    scratch.git("clone -q a clone");
    scratch
        .write("clone/skills/demo/new.md", "")
        .run("install --dir clone/skills --to agent")
        .printed(0, &["update demo"]);

    use skills_runtime::{Catalog, include_skills};
    static ONE: Catalog = include_skills!("tests/fixtures/released/skills");
    static TWO: Catalog = include_skills!("tests/fixtures/released/installed");
    let [one, two] = [ONE, TWO]
        .map(|catalog| skillbake::install::Installer::new(&catalog, scratch.path("embedded")));
    assert_eq!((one.install_only(&[]).unwrap().len(), one.install_all().unwrap().len()), (0, 2));
    let refusal = two.install_all().unwrap_err();
    assert!(
        refusal.kind() == skillbake::ErrorKind::WouldLoseWork
            && !refusal.to_string().contains("--")
    );
    assert_eq!(
        [two.uninstall_all(), one.uninstall_only(&[]), one.uninstall_all()]
            .map(|changes| changes.unwrap().len()),
        [0, 0, 2]
    );
    let failure = skillbake::install::Installer::new(&ONE, scratch.path("a/skills/demo/SKILL.md"))
        .install_all()
        .unwrap_err();
    assert!(std::error::Error::source(&failure).unwrap().is::<std::io::Error>());
}

#[test]
fn a_file_saved_after_the_decision_is_kept() {
    use skills_disk::{self as disk, Staging, listing};
    let scratch = Scratch::new();
    for is_removed in [false, true] {
        let dir = format!("agent-{is_removed}");
        scratch
            .write(&format!("{dir}/s/old"), "")
            .write(&format!("{dir}/s/edited"), "")
            .write(&format!("{dir}/s/locked/file"), "");
        scratch.chmod(&format!("{dir}/s/locked"), 0o555);
        let (staging, found) = (
            Staging::open(&scratch.path(&dir), "t").unwrap(),
            listing::scan(&scratch.path(&format!("{dir}/s"))).unwrap(),
        );
        disk::write_new(&staging.draft("s").join("edited"), b"new", false).unwrap();
        scratch
            .write(&format!("{dir}/s/notes/mine"), "mine")
            .write(&format!("{dir}/s/edited"), "mine");
        if is_removed { staging.remove("s", &found) } else { staging.replace("s", &found) }
            .unwrap();
        assert!(staging.finish().unwrap_err().to_string().contains("notes/mine"));
        let mine = (b"mine".to_vec(), false);
        assert_eq!(
            scratch.snapshot(&dir),
            [("s/edited".into(), mine.clone()), ("s/notes/mine".into(), mine)].into()
        );
    }
}
#[test]
fn status_follows_each_skill_in_each_hosts_folder() {
    let scratch = Scratch::odd();
    scratch.run("status --dir skills").printed(1, &["in no host's folder"]);
    let install = "install --dir skills --agent claude-code --agent codex --agent cursor";
    scratch
        .write(".agents/skills/beta/SKILL.md", "mine")
        .run(install)
        .noted(1, &["nothing was changed"]);
    assert!(!scratch.path(".claude").exists());
    assert_eq!(scratch.run(&format!("{install} --force")).ok().matches("3 skills in").count(), 2);
    assert_eq!(scratch.run("status --dir skills").ok().matches("3 of 3 skills current").count(), 2);
    let is_stale = || {
        skillbake::install::Installer::new(&scratch.catalog(), scratch.path(".claude/skills"))
            .is_stale()
    };
    assert!(!is_stale());
    fs::remove_dir_all(scratch.path(".claude/skills/manual")).unwrap();
    scratch.write("skills/alpha/new.md", "").write(".claude/skills/beta/notes", "");
    scratch
        .run("status --dir skills --agent claude")
        .printed(1, &["stale alpha\nedited beta\nmissing manual\n"]);
    scratch.run("status beta --dir skills --agent codex").ok();
    assert!(is_stale());
}
