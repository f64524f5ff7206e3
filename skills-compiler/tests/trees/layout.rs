#[cfg(unix)]
use std::os::unix::ffi::OsStrExt;

use skills_compiler::Source;

use crate::{Tree, entry};

fn littered() -> Tree {
    let litter = [
        "demo/.env",
        "demo/evals/a",
        "demo/evals/b",
        "demo/x/__pycache__/c",
        "demo/node_modules/d",
        "README.md",
    ];
    let kept = ["demo/B.md", "demo/a.log", "demo/x/SKILL.md", "demo/x/z.log"];
    litter
        .iter()
        .chain(&kept)
        .fold(Tree::demo().skill("zone/cat/alpha"), |tree, path| tree.file(path, ""))
}

#[test]
fn one_rule_says_what_ships_and_in_which_order() {
    let all = [
        "zone/cat/alpha/SKILL.md",
        "demo/SKILL.md",
        "demo/B.md",
        "demo/a.log",
        "demo/x/SKILL.md",
        "demo/x/z.log",
    ];
    assert_eq!(littered().shipped(), all);
    assert_eq!(
        littered().settings("exclude = ['*.log', 'zone/', './demo/x/**']").shipped(),
        all[1..3]
    );
    let included = littered().settings("exclude = ['zone', 'demo/x', 'B.md']\ninclude = ['**/.env', 'demo/evals/a', 'demo/x/z.log']");
    assert_eq!(
        included.shipped(),
        ["demo/SKILL.md", "demo/.env", "demo/B.md", "demo/a.log", "demo/evals/a", "demo/x/z.log"]
    );
    let single = Tree::empty().file("SKILL.md", entry("tree", "", "")).settings("name = 'x'");
    assert_eq!(single.shipped(), ["SKILL.md"]);
}

#[test]
fn hidden_skills_are_named_unless_the_settings_decide() {
    let tree = || Tree::demo().skill(".curated/deep/more");
    tree().says("hidden-skill", ".curated/deep/more");
    tree().settings("exclude = ['.curated']").gives(&[]);
    assert_eq!(tree().settings("include = ['.curated']").shipped().len(), 2);
    Tree::empty().skill(".claude/skills/demo").says("empty-tree", "`.claude`");
    Tree::demo().settings("exclude = ['demo']").says("empty-tree", "out of `exclude`");
}

#[test]
fn settings_without_effect_are_named() {
    let excluding = |glob: &str| {
        Tree::demo().file("demo/private/key", "").settings(&format!("exclude = ['{glob}']"))
    };
    excluding("key").says("ignored-setting", "write \"**/key\"");
    excluding("private/").says("ignored-setting", "`demo/private/key` ships");
    excluding("tree/demo/private").says("ignored-setting", "write \"demo/private\"");
    excluding("private").file("private/notes", "").gives(&[]);
    excluding("drafts").gives(&[]);
    Tree::demo().file("Skill.toml", "").says("ignored-setting", "rename");
    Tree::demo().file("ruff.toml", "").file("demo/skills.toml", "").gives(&[]);
}

#[cfg(unix)]
#[test]
fn symlinks_to_what_ships_are_followed() {
    let tree =
        Tree::demo().file("common/a.md", "").file("common/.env", "").file("common/secret", "");
    let tree = tree
        .link("demo/shared", "../common")
        .link("demo/b.md", "shared/a.md")
        .settings("exclude = ['common/secret']");
    assert_eq!(tree.shipped(), ["demo/SKILL.md", "demo/b.md", "demo/shared/a.md"]);
    let tree = tree.link("../root", "tree");
    assert_eq!(Source::new(tree.path("../root")).compile().findings(), []);
}

#[cfg(unix)]
#[test]
fn other_symlinks_are_refused() {
    for (target, cause) in [
        ("gone", "dangles"),
        ("link", "loops"),
        ("..", "loops"),
        ("../../out", "leaves the tree"),
        ("evals/a", "left out"),
    ] {
        Tree::demo()
            .file("../out", "")
            .file("demo/evals/a", "")
            .link("demo/link", target)
            .says("bad-symlink", cause);
    }
    Tree::demo().link("demo/a/to", "../b").link("demo/b/to", "../a").gives(&["bad-symlink"; 2]);
}

#[cfg(unix)]
#[test]
fn limits_hold_before_anything_is_read() {
    Tree::demo().file(&format!("demo/{}f", "d/".repeat(30)), "").gives(&[]);
    Tree::demo()
        .file(&format!("demo/{}f", "d/".repeat(31)), "")
        .says("tree-too-large", "32 levels");
    Tree::demo().sparse("demo/large", 900 << 20).says("skill-too-large", "`large`");
    let fanned = |tree: Tree, n: usize| {
        (0..10).fold(tree, |tree, m| tree.link(&format!("demo/{n}/{m}"), &format!("../{}", n + 1)))
    };
    let leaves = (0..200).fold(Tree::demo(), |tree, n| tree.file(&format!("demo/3/{n}"), ""));
    (0..3).fold(leaves, fanned).says("tree-too-large", "100,000 files");
    Tree::empty().fifo("demo/SKILL.md").gives(&["unreadable-file"]);
    Tree::demo().fifo("skills.toml").gives(&["bad-config"]);
    Tree::empty().says("unreadable-file", "there is no folder");
}

#[cfg(unix)]
#[test]
fn names_that_fail_elsewhere_are_reported() {
    for path in ["aux.md", "what?.md", "dot./a", "skill.md", "metadata.json", "x/Cargo.toml"] {
        Tree::demo().file(&format!("demo/{path}"), "").gives(&["portability"]);
    }
    Tree::demo().file("demo/Ref/a", "").file("demo/ref/a", "").gives(&["portability"]);
    Tree::demo()
        .file("demo/a.png", "version https://git-lfs.github.com/spec/v1\n")
        .says("portability", "LFS");
    Tree::demo().file("demo/a\u{1b}[2Jb", "").says("bad-path", "demo/a\\u{1b}[2Jb");
    if cfg!(target_os = "linux") {
        let tree = Tree::demo();
        std::fs::write(tree.path("demo").join(std::ffi::OsStr::from_bytes(b"caf\xe9")), "")
            .unwrap();
        tree.says("bad-path", "not UTF-8");
    }
}
