//! `skills-install` inside somebody's own program.

use std::fs;
use std::process::Command;

use clap::{CommandFactory, Parser};
use skills_install::{Action, Agent, Change, Installer, Setup, SkillsCommand};
use skills_runtime::{Catalog, include_skill, include_skills, merge_catalogs};

use crate::support::{Ran, Scratch};

static ONE: Catalog = include_skill!(
    "tests/fixtures/drop-in/one.md",
    files = ["more.md"],
    name = "first",
    routing = "search",
    summary_fallback = true,
    stamp = "metadata.version",
);
static TWO: Catalog =
    include_skill!("tests/fixtures/drop-in/two.md", name = "second", summary_fallback = true);
static OLD: Catalog = include_skills!(
    "tests/fixtures/drop-in/old",
    name = "lib",
    version = "0.9.0",
    summary_fallback = true
);
static NEW: Catalog = include_skills!(
    "tests/fixtures/drop-in/new",
    name = "lib",
    version = "0.10.0",
    summary_fallback = true
);

/// Takes the part of a program when `run` starts this binary, so that it can have a home of its own.
#[test]
#[ignore = "the other tests start it"]
fn program() {
    #[derive(Parser)]
    struct Cli {
        #[arg(long, global = true, default_value = "7")]
        agent: u8,
        #[arg(long = "json", global = true)]
        machine_readable: bool,
        #[arg(long = "dry-run", short = 'n', global = true)]
        preview: bool,
        #[arg(long, global = true)]
        force: Option<String>,
        #[command(subcommand)]
        job: Job,
    }
    #[derive(clap::Subcommand)]
    enum Job {
        Skills(SkillsCommand),
        Refresh,
    }
    let line = std::env::var("PROGRAM").unwrap();
    let catalog = match line.split(' ').next() {
        Some("old") => &OLD,
        Some("new") => &NEW,
        _ => &ONE,
    };
    const HOSTS: &[Agent] = &[Agent::new("acme", ".acme", ".config/acme").moved_by("ACME_HOME")];
    let mut setup =
        Setup::new(catalog).take_over("tool deploy").take_over("tool ship").agents(HOSTS);
    #[derive(Parser)]
    enum Plain {
        InstallSkill(skills_install::InstallCommand),
    }
    if line.starts_with("home ") {
        setup = setup.global_by_default().skip_edited_by_default().renamed(&[("first", "one")]);
    }
    if line.contains("install-skill") {
        let mut command = setup.describe(Plain::command());
        println!("{}", command.find_subcommand_mut("install-skill").unwrap().render_help());
        let Plain::InstallSkill(install) = Plain::parse_from(line.split(' '));
        return println!("failed: {}", install.run_with(&setup) != 0.into());
    }
    match Cli::parse_from(line.split(' ')).job {
        Job::Skills(skills) => {
            let code = skills.run_with(&setup);
            println!("failed: {}, wrong argument: {}", code != 0.into(), code == 2.into());
        }
        Job::Refresh => {
            let done = setup.refresh();
            println!(
                "{:?}",
                [
                    done.updated().len(),
                    done.skipped().len(),
                    done.stale_in_project().len(),
                    done.errors().len()
                ]
            );
        }
    }
}

#[track_caller]
fn run(scratch: &Scratch, line: &str, texts: &[&str]) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--exact", "drop_in::program", "--ignored", "--nocapture"])
        .env_clear()
        .env("PROGRAM", line);
    let pipe = std::process::Stdio::piped;
    command
        .env("HOME", scratch.path("home"))
        .env("USERPROFILE", scratch.path("home"))
        .env("ACME_HOME", if line.starts_with("home ") { scratch.path("moved") } else { "".into() })
        .current_dir(scratch.path(""))
        .stdin(pipe())
        .stdout(pipe())
        .stderr(pipe());
    let (notes, results): (Vec<_>, Vec<_>) =
        texts.iter().partition(|text| text.starts_with("stderr: "));
    let notes = Vec::from_iter(notes.iter().map(|text: &&str| &text["stderr: ".len()..]));
    let ran = Ran::of(&mut command, "").printed(0, &results).noted(0, &notes);
    ran.stdout + &ran.stderr
}

#[test]
fn one_file_is_a_skill_under_its_own_name() {
    let skill = ONE.skill("one").unwrap();
    assert_eq!(Vec::from_iter(skill.files().map(|file| file.path())), ["SKILL.md", "more.md"]);
    let stamp =
        format!("description: d\nmetadata:\n  version: \"{}\"\n---\n", env!("CARGO_PKG_VERSION"));
    assert!(skill.entry().text().unwrap().contains(&stamp));
    skills_runtime::assert_fresh!(
        TWO,
        "tests/fixtures/drop-in/two.md",
        name = "second",
        summary_fallback = true
    );
    skills_runtime::assert_fresh!(
        ONE,
        "tests/fixtures/drop-in/one.md",
        files = ["more.md"],
        name = "first",
        routing = "search",
        summary_fallback = true,
        stamp = "metadata.version",
    );
}

#[test]
fn it_is_their_program() {
    let scratch = Scratch::new();
    run(
        &scratch,
        "tool --agent 3 --dry-run skills install --agent acme --json",
        &["\"dry_run\": true", ".acme/skills"],
    );
    run(&scratch, "tool --force=no skills install --agent acme -n", &["a dry run"]);
    assert!(!scratch.path(".acme").exists());
    scratch.write("agent/one/SKILL.md", "A stranger's.");
    for (line, text) in [
        ("read one", "same command with its path:\n- one/more.md"),
        ("read none", "stderr: Unknown skill"),
        ("read one/more.md --json", "\"text\": \"More.\\n\""),
        ("list --json", "\"name\": \"one\""),
        ("install --to agent", "stderr: this program did not install it"),
        ("uninstall one --to agent", "failed: true, wrong argument: false"),
        ("install --agent nobody", "failed: true, wrong argument: true"),
        ("install --help", "--prune"),
    ] {
        let printed = run(&scratch, &format!("tool skills {line}"), &[text]);
        assert!(
            ["skillbake", "read_skill", "search_skills"].iter().all(|word| !printed.contains(word)),
            "{printed}"
        );
    }
}

#[test]
fn an_earlier_install_is_replaced_and_kept_out_of_sight() {
    let scratch = Scratch::new();
    let dir = "home/.claude/skills";
    for place in ["one", "one.2"] {
        let _ = fs::remove_file(scratch.path(dir).join(skills_core::RECEIPT));
        scratch
            .write(&format!("{dir}/one/SKILL.md"), "Run `tool deploy`.")
            .write(&format!("{dir}/one/mine.md"), place);
        run(&scratch, "tool skills status", &["stale one"]);
        run(
            &scratch,
            "tool skills install",
            &["update one, and keep the earlier files in", &format!(".replaced/{place}\n")],
        );
        assert_eq!(scratch.read(&format!("{dir}/.replaced/{place}/mine.md")), place);
    }
    let entries = scratch.snapshot("home").into_keys().filter(|path| path.ends_with("SKILL.md"));
    assert_eq!(Vec::from_iter(entries), [".claude/skills/one/SKILL.md"]);
    scratch.write("clone/one/SKILL.md", "Run `tool deploy`.").write("clone/one/.git/HEAD", "");
    run(&scratch, "tool skills install --to clone", &["failed: true"]);
    scratch.write("newer/one/SKILL.md", "metadata:\n  version: '99.0.0'\nRun `tool deploy`.");
    run(
        &scratch,
        "tool skills install --to newer",
        &["stderr: version 99.0.0 is installed", "failed: true"],
    );
    scratch.write(&format!("{dir}/{}", skills_core::RECEIPT), "<<<<<<< HEAD");
    run(&scratch, "tool skills uninstall", &["stderr: is damaged", "failed: true"]);
}

#[test]
fn refresh_updates_only_older_unedited_copies_in_the_home_folder() {
    let scratch = Scratch::new();
    run(&scratch, "new refresh", &["[0, 0, 0, 0]"]);
    assert!(!scratch.path("home").exists());
    run(&scratch, "old skills install --global --agent claude,acme,codex,cursor", &[]);
    run(&scratch, "old skills install --agent claude", &[]);
    scratch
        .write("home/.agents/skills/guide/mine.md", "")
        .write("home/.roo/skills/.skillbake-receipt.json", "{");
    let held = skills_disk::lock(&scratch.path("home/.cursor/skills")).unwrap();
    run(&scratch, "new refresh", &["[2, 2, 1, 1]"]);
    drop(held);
    run(&scratch, "new refresh", &["[1, 1, 1, 1]"]);
    let before = scratch.snapshot("");
    assert!(scratch.read("home/.config/acme/skills/guide/SKILL.md").ends_with("New.\n"));
    run(&scratch, "new refresh", &["[0, 1, 1, 1]"]);
    assert_eq!(scratch.snapshot(""), before);
    run(&scratch, "old refresh", &["[0, 0, 0, 1]"]);
    assert_eq!(scratch.snapshot(""), before);
}

#[test]
fn a_library_stays_until_the_last_program_leaves() {
    static FIRST: Catalog = merge_catalogs!(ONE, NEW);
    static SECOND: Catalog = merge_catalogs!(TWO, NEW);
    let scratch = Scratch::new();
    let [first, second] =
        [FIRST, SECOND].map(|catalog| Installer::new(&catalog, scratch.path("agent")));
    let actions = |changes: skills_install::Result<Vec<Change>>| {
        Vec::from_iter(changes.unwrap().iter().map(Change::action))
    };
    assert_eq!(actions(first.install_all()), [Action::Install; 2]);
    assert!(second.uninstall_only(&["guide"]).is_err());
    assert_eq!(actions(second.install_all()), [Action::Keep, Action::Install]);
    assert_eq!(actions(first.clone().force(true).uninstall_all()), [Action::Leave, Action::Remove]);
    assert!(scratch.path("agent/guide").exists() && actions(first.uninstall_all()).is_empty());
    assert_eq!(actions(second.uninstall_all()), [Action::Remove; 2]);
    assert!(scratch.snapshot("agent").is_empty());
}

#[test]
fn a_crates_own_source_outlives_uninstall_and_a_new_name_keeps_its_skills() {
    static UNNAMED: Catalog =
        include_skill!("tests/fixtures/drop-in/two.md", summary_fallback = true);
    let scratch = Scratch::new();
    scratch
        .write("Cargo.toml", "")
        .write("agent/two/SKILL.md", TWO.skill("two").unwrap().entry().bytes());
    let [unnamed, named] =
        [UNNAMED, TWO].map(|catalog| Installer::new(&catalog, scratch.path("agent")));
    assert_eq!(unnamed.install_all().unwrap()[0].action(), Action::Adopt);
    assert_eq!(named.install_all().unwrap()[0].action(), Action::Keep);
    assert!(named.uninstall_all().unwrap()[0].kept_in().unwrap().join("SKILL.md.old").is_file());
}

#[test]
fn a_damaged_receipt_among_other_peoples_skills_stops_nothing() {
    let scratch = Scratch::new();
    run(&scratch, "tool skills install --global --agent claude", &["failed: false"]);
    scratch
        .skill("home/.cursor/skills/theirs", "d", "")
        .write(&format!("home/.cursor/skills/{}", skills_core::RECEIPT), "{");
    run(&scratch, "tool skills status", &["1 of 1", "failed: false"]);
}

#[test]
fn copies_in_a_hosts_other_folder_or_under_an_earlier_name_are_taken_over() {
    let scratch = Scratch::new();
    scratch
        .write("home/.codex/skills/one/SKILL.md", "Run `tool deploy`.")
        .write("home/.pi/agent/skills/first/SKILL.md", "Run `tool ship`.");
    scratch
        .write("home/.codex/skills/first/SKILL.md", "Somebody else's.")
        .write("home/.claude/settings.json", "");
    run(&scratch, "home refresh", &["[0, 0, 0, 0]"]);
    run(&scratch, "home skills status", &["stale one", "failed: true"]);
    run(
        &scratch,
        "home skills install",
        &[
            "install one",
            "remove one in ",
            "remove first in ",
            "1 skill in ",
            "stderr: `--agent claude-code` adds them",
        ],
    );
    assert_eq!(
        scratch.read("home/.pi/agent/skills/.replaced/first/SKILL.md.old"),
        "Run `tool ship`."
    );
    assert!(
        scratch.path("home/.agents/skills/one").exists()
            && scratch.path("home/.codex/skills/first").exists()
    );
    assert!(
        !scratch.path("home/.codex/skills/one").exists()
            && !scratch.path("home/.pi/agent/skills/first").exists()
    );
    run(&scratch, "home skills status", &["current one", "failed: false"]);

    scratch
        .write("home/.codex/skills/one/SKILL.md", "Run `tool deploy`.")
        .write("home/.claude/skills/one/SKILL.md", "Run `tool ship`.");
    run(&scratch, "home skills uninstall", &["failed: false"]);
    run(&scratch, "home skills status", &["in no host's folder"]);
    assert_eq!(scratch.read("home/.claude/skills/.replaced/one/SKILL.md.old"), "Run `tool ship`.");
}

#[cfg(unix)]
#[test]
fn nothing_moves_between_folders_that_are_one() {
    let scratch = Scratch::new();
    scratch.write("home/.codex/config.toml", "");
    run(&scratch, "home skills install", &["install one"]);
    std::os::unix::fs::symlink("../.agents/skills", scratch.path("home/.codex/skills")).unwrap();
    assert!(!run(&scratch, "home skills install", &["keep one"]).contains("remove"));
}

#[test]
fn a_program_keeps_its_command_and_its_defaults() {
    let scratch = Scratch::new();
    scratch.git("init -q");
    run(
        &scratch,
        "home install-skill --agent acme",
        &["acme, claude-code", "--project", "failed: false"],
    );
    scratch.append("moved/skills/one/SKILL.md", "Mine.");
    run(&scratch, "home install-skill", &["leave one, which was edited", "failed: false"]);
    run(&scratch, "home install-skill --agent acme --project", &["1 skill in .acme/skills"]);
    run(&scratch, "home skills read", &["Run `tool deploy`"]);
    let nine = (0..9).fold(Setup::new(&ONE), |setup, _| setup.take_over("a"));
    assert!(
        nine.installer(scratch.path("x"))
            .install_all()
            .unwrap_err()
            .to_string()
            .contains("9 phrases")
    );
}

#[test]
fn what_except_leaves_out_stays_out() {
    static LIBRARY: Catalog = include_skills!("tests/build/trees/second");
    static FEWER: Catalog = merge_catalogs!(TWO, (LIBRARY, except = ["audit"]));
    static LATER: Catalog = merge_catalogs!(LIBRARY, FEWER, (NEW, except = ["guide"]),);
    for catalog in [FEWER, LATER] {
        assert_eq!(Vec::from_iter(catalog.skills().map(|skill| skill.name())), ["triage", "two"]);
        assert!(
            catalog.read("two://skills/audit/SKILL.md").is_err()
                && catalog.search("audit").is_empty()
        );
        assert!(!catalog.tool_description().contains("audit"));
    }
    assert_ne!(FEWER, merge_catalogs!(TWO, LIBRARY));
}
