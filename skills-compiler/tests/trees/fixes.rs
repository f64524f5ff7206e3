use crate::{ENTRY, Tree, entry};

/// Holds that mending `tree` changes only `from` to `to` in the file at `path`, and leaves no finding.
#[track_caller]
fn mends(tree: Tree, path: &str, from: &str, to: &str) {
    let clean = std::fs::read_to_string(tree.path(path)).unwrap();
    let mended = tree.source().mend();
    assert_eq!(
        mended.iter().map(|file| String::from_utf8_lossy(file.after())).collect::<Vec<_>>(),
        [clean.replace(from, to)]
    );
    let tree = tree.file(path, mended[0].after());
    tree.gives(&[]);
    assert!(tree.source().mend().is_empty());
}

fn linked() -> Tree {
    Tree::demo()
        .skill("team/other")
        .file("team/other/x.md", "")
        .file("demo/references/a b.md", "")
        .file("demo/references/guide.md", "")
}

#[test]
fn a_link_goes_to_the_one_place_that_has_its_target() {
    for (body, from, to) in [
        ("查 [a](../../other/x.md#top \"t\") ../../other/x.md\r\n", "(../../other", "(../other"),
        ("[../team/other/](../team/other/)", "(../team/other/)", "(../other/)"),
        ("![a]({baseDir}/References/GUIDE.md)", "References/GUIDE", "references/guide"),
        ("[a][b] [b]\n\n[b]: guide.md", "guide.md", "references/guide.md"),
        ("[a](a%20b.md)", "a%20b", "references/a%20b"),
        ("[a](<../references/a b.md>)", "../references", "references"),
        ("`references/Guide.md`", "Guide", "guide"),
    ] {
        mends(linked().body(body), ENTRY, from, to);
    }
    mends(
        linked().file("demo/references/n.md", "[a](references/guide.md)"),
        "demo/references/n.md",
        "references/",
        "",
    );
    mends(linked().body(&"[a](guide.md)\n".repeat(250)), ENTRY, "guide", "references/guide");
}

#[test]
fn frontmatter_and_scripts_are_mended_in_place() {
    let crlf = |text: String| Tree::demo().file(ENTRY, text.replace('\n', "\r\n"));
    let described = |text: &str| crlf(entry("demo", "", "").replace("Use for demos.", text));
    mends(
        described(r#"Use when: "a\b"  "#),
        ENTRY,
        r#"Use when: "a\b""#,
        r#""Use when: \"a\\b\"""#,
    );
    mends(
        described("Use when: a\n  or b"),
        ENTRY,
        "Use when: a\r\n  or b",
        "\"Use when: a\r\n  or b\"",
    );
    mends(described("Fixes bug #12."), ENTRY, "Fixes bug #12.", "\"Fixes bug #12.\"");
    mends(Tree::demo().fields("licence: MIT"), ENTRY, "licence", "license");
    mends(Tree::demo().fields("allowed_tools: Read"), ENTRY, "_", "-");
    mends(Tree::demo().edited("description", "descripton"), ENTRY, "descripton", "description");
    mends(Tree::demo().file("demo/a", "#!/bin/sh\r\necho\r\n"), "demo/a", "\r", "");
    mends(
        Tree::demo().file("demo/a", "#!/usr/bin/python\r\npass\r\n"),
        "demo/a",
        "python\r",
        "python",
    );
}

#[test]
fn a_guess_is_never_written() {
    for tree in [
        linked().body("[a](references/giude.md)"),
        linked().file("demo/more/guide.md", "").body("[a](guide.md)"),
        linked().file("README.md", "").file("demo/README.md", "").body("[a](../README.md)"),
        linked().file("references/guide.md", "").body("[a](../references/guide.md)"),
        linked().body("[a](../gone/SKILL.md)"),
        Tree::demo().edited("demos.", "demos. # A comment."),
        Tree::demo().fields("agents: [a]"),
        Tree::demo().fields("licence: MIT\nlicense: MIT"),
    ] {
        assert!(
            tree.findings().len() == 1 && tree.source().mend().is_empty(),
            "{:?}",
            tree.findings()
        );
    }
}
