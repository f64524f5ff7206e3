//! `gitignore = true`, and what `init` leaves out.

use crate::support::{Ran, Scratch};

fn shipped(scratch: &Scratch, tree: &str) -> String {
    let skills = scratch.run(&format!("list --json --dir {tree}")).exited(0).json();
    let files =
        skills.as_array().unwrap().iter().flat_map(|skill| skill["files"].as_array().unwrap());
    Vec::from_iter(files.map(|file| file["uri"].as_str().unwrap().trim_start_matches("skill://")))
        .join(" ")
}

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.skill("p/skills/a", "d", "").skill("p/skills/build/b", "d", "");
    for file in ["x.log", "forced.log", "kept.log", "mine.txt", "local.txt", "out/x"] {
        scratch.write(&format!("p/skills/a/{file}"), "");
    }
    scratch.write(".gitignore", "*.log\r\nbuild/\r\n").write("p/skills/a/.gitignore", "/out");
    scratch.write("p/skills/skills.toml", "gitignore = true\ninclude = ['a/kept.log']");
    scratch
}

const ALL: &str =
    "a/SKILL.md a/forced.log a/kept.log a/local.txt a/mine.txt a/out/x a/x.log b/SKILL.md";

#[test]
fn only_the_repositorys_own_files_decide_and_a_build_tracks_them() {
    let scratch = project();
    assert_eq!(shipped(&scratch, "p"), ALL, "outside a repository");
    scratch.git("init -q");
    scratch.git("add -f p/skills/a/forced.log");
    scratch.write("home/.config/git/ignore", "mine.txt").write(".git/info/exclude", "local.txt\np");
    assert_eq!(shipped(&scratch, "p"), "a/SKILL.md a/forced.log a/kept.log a/local.txt a/mine.txt");
    scratch.run("check p --deny-warnings").ok();

    let source = skills_compiler::Source::new(scratch.path("p/skills"));
    let above = scratch.path(".gitignore").canonicalize().unwrap();
    let tracked = source.compile().into_tables().unwrap().settings_files;
    assert!(source.watched_paths().contains(&above) && tracked.contains(&above));
    assert!(tracked.contains(&scratch.path("p/skills/a/.gitignore")));

    let without_git = Ran::of(scratch.command("check p --deny-warnings").env("PATH", ""), "");
    without_git.printed(1, &["git cannot be run here"]);
}

#[test]
fn nothing_is_left_out_of_a_packaged_crate_or_of_a_tree_that_is_ignored_itself() {
    for (file, text) in
        [("p/Cargo.toml.orig", ""), (".gitignore", "*"), (".gitignore", "/p\n*.log")]
    {
        let scratch = project();
        scratch.write(file, text).git("init -q");
        assert_eq!(shipped(&scratch, "p"), ALL, "{file}: {text}");
        scratch.run("check p --deny-warnings").ok();
    }
}

#[test]
fn a_list_of_what_to_keep_or_a_users_own_file_does_not_make_the_tree_ignored() {
    let scratch = project();
    scratch.write(".gitignore", "*\n!*/\n!*.md\n").write("home/my.gitignore", "p\n");
    scratch.write("home/.gitconfig", "[core]\nexcludesFile = ~/my.gitignore").git("init -q");
    assert_eq!(shipped(&scratch, "p"), "a/SKILL.md a/kept.log b/SKILL.md");
}

#[test]
fn init_leaves_out_builds_fixtures_and_installed_copies_and_installing_breaks_nothing() {
    let scratch = Scratch::new();
    for folder in [
        "pkg/src/demo",
        "pkg/build/demo",
        "pkg/skills/test/unit",
        "eng/tests/fixtures/sample",
        ".agents/skills/theirs",
        ".claude/skills/own",
    ] {
        scratch.skill(folder, folder, "");
    }
    scratch
        .write("skills-lock.json", r#"{"skills": {"theirs": {}}}"#)
        .write(".gitignore", "build/")
        .git("init -q");
    scratch.run("install --builtin --to vendor skillbake-run").ok();
    let told = [
        "2 skills will be served",
        "own: it lies in a host's folder",
        "eng/tests/fixtures: ",
        "theirs: it is an installed copy",
        "vendor/skillbake-run: it",
    ];
    scratch.run("init").printed(0, &told);
    scratch.run("read demo").printed(0, &["description: pkg/src/demo"]);
    scratch.run("install --agent codex").ok();
    scratch.run("install --agent claude-code demo").ok();
    // A program's own `skills install` knows nothing of the tree.
    let catalog = skills_runtime::OwnedCatalog::load(scratch.path("")).unwrap().leak();
    skills_install::Installer::new(&catalog, scratch.path(".claude/skills"))
        .install(&["demo"])
        .unwrap();
    scratch.run("check --deny-warnings").printed(0, &["2 skills"]);
}
