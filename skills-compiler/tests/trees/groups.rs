//! Groups, namesakes and marketplaces.

use crate::{Tree, entry};

const MARKET: &str = ".claude-plugin/marketplace.json";

fn names(tree: &Tree) -> Vec<String> {
    tree.gives(&[]);
    tree.source().compile().skill_names().map(str::to_owned).collect()
}

fn namesakes() -> Tree {
    Tree::empty()
        .file("a/skills/x/SKILL.md", entry("x", "", "A"))
        .file("b/skills/x/SKILL.md", entry("x", "", "B"))
}

fn market(tree: Tree, plugins: &str) -> Tree {
    let json = format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{plugins}]}}"#);
    tree.settings(&format!("marketplace = '{MARKET}'")).file(MARKET, json)
}

#[test]
fn the_first_group_that_tells_a_namesake_apart_names_it() {
    let tree = namesakes()
        .skill("c/y")
        .settings("[groups]\nall = ['*']\n'Team B!' = ['b']\nb = ['b']\na = ['a/skills/*']");
    assert_eq!(names(&tree), ["a:x", "team-b:x", "y"]);
    assert!(tree.strings().contains("skill://team-b/x/SKILL.md"));
    let tree = tree.settings("[groups]\nall = ['*']\na = ['a']");
    tree.says("duplicate-name", "b/skills/x/SKILL.md:2");
    let tree =
        tree.settings("groups = { a = ['a'], y = ['b', 'gone'] }").file("c/y/x/SKILL.md", "");
    assert!(tree.gives(&["duplicate-name", "ignored-setting"]).contains("same URI"));
}

#[test]
fn a_reference_means_the_sibling_in_the_same_group() {
    let cites = entry("user", "", "[x](../x/only-b.md)");
    let tree = namesakes().file("b/skills/x/only-b.md", "").file("c/user/SKILL.md", cites);
    let tree =
        tree.settings("groups = { a = ['a'], b = ['b', 'c'] }\n[summaries]\n'b:x' = 'Of B.'");
    tree.gives(&[]);
    assert!(tree.strings().contains("- b:x: Of B."));
    let tree = tree.settings("groups = { a = ['a', 'c'], b = ['b'] }");
    tree.says("broken-link", "is not a file of `a:x`");
    tree.settings("groups = { a = ['a'], b = ['b'] }")
        .says("broken-link", "could mean `a:x` or `b:x`");
}

#[cfg(unix)]
#[test]
fn identical_copies_are_served_once_unless_they_cite_namesakes() {
    let both = r#"{"name": "a", "source": "./a"}, {"name": "b", "source": "./b"}, {"name": "far", "source": {"source": "github", "repo": "o/r"}}"#;
    let tree = market(namesakes(), both)
        .skill("a/skills/y")
        .skill("b/skills/y")
        .skill("z")
        .link("a/skills/z", "../../z");
    assert_eq!(names(&tree), ["a:x", "b:x", "y", "z"]);
    let tree = tree
        .file("a/skills/y/r.md", "[x](../x/SKILL.md)")
        .file("b/skills/y/r.md", "[x](../x/SKILL.md)");
    assert_eq!(names(&tree), ["a:x", "a:y", "b:x", "b:y", "z"]);
    let cites = entry("top", "", "[y](../y/SKILL.md)");
    let tree = tree.file("a/skills/top/SKILL.md", &cites).file("b/skills/top/SKILL.md", &cites);
    assert_eq!(names(&tree), ["a:top", "a:x", "a:y", "b:top", "b:x", "b:y", "z"]);

    let broken = entry("x", "", "[a](gone.md)");
    let tree =
        Tree::empty().file("deep/down/x/SKILL.md", &broken).file("vendor/x/SKILL.md", &broken);
    let settings = "groups.v = ['vendor']\n[[overrides]]\npaths = ['vendor/**']\nrules = { broken-link = 'allow' }";
    tree.settings(settings).says("broken-link", "deep/down");
}

#[test]
fn each_fault_of_a_manifest_gives_one_finding() {
    let tree = || Tree::empty().skill("plugins/a/skills/one").skill("plugins/a/skills/two");
    let a = |more: &str| format!(r#"{{"name": "a", "source": "./plugins/a"{more}}}"#);
    for (plugins, says) in [
        (a("").replace("plugins/a", "plugins/aa"), "did you mean `a`?"),
        (a("").replace("./plugins", "plugins"), "must start with `./`"),
        (a("").replace("./plugins", "./../plugins"), "leaves its folder"),
        (a("") + "," + &a("").replace(r#""a""#, r#""A""#), "is used twice"),
        (r#"{"name": "a", "source": "./", "skills": ["./plugins/a/skills/one", "./plugins/a/skills/tow"]}"#.into(), "did you mean `two`?"),
        (a("").replace(r#""a""#, r#""claude-a""#), "is reserved"),
        (a(r#", "skills": ["./skills/gone"]"#), "does not exist"),
        (a(r#", "skills": "./skills/one/SKILL.md""#), "is a file"),
        (a(r#", "agents": ["./gone.md"]"#), "does not exist"),
        (a(r#", "agents": ["./skills"]"#), "this is a folder"),
        (a(r#", "author": "me""#), "must be an object"),
        (a(r#", "version": 2"#), "must be a string"),
        (a(","), "is not valid"),
        (a(", \"description\": \"a\nb\""), "line break"),
        (a(" /* c */"), "is not valid"),
        (r#"{"name": "a"}"#.into(), "has no `source`"),
        (r#"{"name": "a", "source": {"source": "github"}}"#.into(), "has no `repo`"),
        (
            r#"{"name": "a", "source": "./", "skills": ["./plugins/a/skills/one"]}"#.into(),
            "plugins/a/skills/two",
        ),
    ] {
        market(tree(), &plugins).says("bad-manifest", says);
    }
    let own = "plugins/a/.claude-plugin/plugin.json";
    market(tree(), &a("")).file(own, "{}").says("bad-manifest", "plugin.json:1:1");
    market(tree(), &a(r#", "version": "2""#))
        .file(own, r#"{"name": "a", "version": "1"}"#)
        .says("bad-manifest", "has version 1");
    market(tree(), &a(""))
        .skill("plugins/b/skills/three")
        .says("bad-manifest", "leaves out this plugin");
    // What JSON allows and YAML does not, as Windows saves it.
    let odd = a(r#", "description": "\ud83d\ude00 \/""#).replace(", ", ",\r\n\t");
    market(tree(), &odd).file(own, "\u{feff}{\"name\":\"a\"}").gives(&[]);
}

#[test]
fn a_broken_marketplace_is_the_one_error_and_an_edit_of_it_is_noticed() {
    let tree = market(namesakes(), "oops");
    let (before, outcome) = (tree.source().fingerprint(), tree.source().compile());
    assert!(outcome.has_errors() && outcome.findings().len() == 1);
    let tree = market(tree, r#"{"name": "a", "source": "./a"}, {"name": "b", "source": "./b"}"#);
    assert_ne!(tree.source().fingerprint(), before);
    assert!(
        tree.source()
            .compile()
            .into_tables()
            .unwrap()
            .settings_files
            .iter()
            .any(|file| file.ends_with(MARKET))
    );
}
