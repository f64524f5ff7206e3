use crate::{ENTRY, Tree, entry};

/// Holds that fixing `tree` changes only `from` to `to` in the file at `path`, and leaves no finding.
#[track_caller]
fn fixes(tree: Tree, path: &str, from: &str, to: &str) {
    let clean = std::fs::read_to_string(tree.path(path)).unwrap();
    let fixed = tree.source().fixed_files();
    assert_eq!(
        fixed.iter().map(|file| String::from_utf8_lossy(file.after())).collect::<Vec<_>>(),
        [clean.replace(from, to)]
    );
    let tree = tree.file(path, fixed[0].after());
    tree.gives(&[]);
    assert!(tree.source().fixed_files().is_empty());
}

fn linked() -> Tree {
    Tree::demo()
        .skill("other")
        .file("other/x.md", "")
        .file("demo/references/a b.md", "")
        .file("demo/references/guide.md", "")
}

#[test]
fn a_link_goes_to_the_one_place_that_has_its_target() {
    for (body, from, to) in [
        ("查 [a](../../other/x.md#top \"t\") ../../other/x.md\r\n", "(../../other", "(../other"),
        ("![a]({baseDir}/References/GUIDE.md)", "References/GUIDE", "references/guide"),
        ("[a][b] [b]\n\n[b]: .github/skills/demo/references/guide.md", ".github/skills/demo/", ""),
        ("[a](references/A%20b.md)", "A%20b", "a%20b"),
        ("[a](<../references/a b.md>)", "../references", "references"),
        ("`references/Guide.md`", "Guide", "guide"),
    ] {
        fixes(linked().body(body), ENTRY, from, to);
    }
    fixes(
        linked().file("demo/references/n.md", "[a](references/guide.md)"),
        "demo/references/n.md",
        "references/",
        "",
    );
    fixes(linked().file("demo/next.js/a.md", "").body("[a](Next.js/a.md)"), ENTRY, "Next", "next");
    fixes(linked().body(&"[a](references/Guide.md)\n".repeat(250)), ENTRY, "Guide", "guide");
}

#[test]
fn frontmatter_and_scripts_are_fixed_in_place() {
    let crlf = |text: String| Tree::demo().file(ENTRY, text.replace('\n', "\r\n"));
    let described = |text: &str| crlf(entry("demo", "", "").replace("Use for demos.", text));
    fixes(
        described(r#"Use when: "a\b"  "#),
        ENTRY,
        r#"Use when: "a\b""#,
        r#""Use when: \"a\\b\"""#,
    );
    fixes(
        described("Use when: a\n  or b"),
        ENTRY,
        "Use when: a\r\n  or b",
        "\"Use when: a\r\n  or b\"",
    );
    fixes(described("Fixes bug #12."), ENTRY, "Fixes bug #12.", "\"Fixes bug #12.\"");
    fixes(Tree::demo().fields("licence: MIT"), ENTRY, "licence", "license");
    fixes(Tree::demo().edited("description", "descripton"), ENTRY, "descripton", "description");
    fixes(Tree::demo().file("demo/a", "#!/bin/sh\r\necho\r\r\n"), "demo/a", "\r", "");
    fixes(Tree::demo().file("demo/a", "#!/usr/bin/python\r\npass\r\n"), "demo/a", "\r", "");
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
            tree.findings().len() == 1 && tree.source().fixed_files().is_empty(),
            "{:?}",
            tree.findings()
        );
    }
}

#[test]
fn a_guess_or_a_key_that_hosts_act_on_is_an_unsafe_fix() {
    let clouds =
        || linked().file("demo/references/aws/setup.md", "").skill("gcp").file("gcp/use.md", "");
    for (tree, after) in [
        (linked().body("[a](guide.md)"), "(references/guide.md)"),
        (clouds().body("[a](references/gcp/setup.md)"), "(references/aws/setup.md)"),
        (clouds().body("[a](references/gcp/use.md)"), "(../gcp/use.md)"),
        (clouds().body("[a](azure/gcp/use.md)"), "(../gcp/use.md)"),
        (clouds().body("[a](../../other-repo/gcp/use.md)"), "(../gcp/use.md)"),
        (clouds().body("[a](gcp/use.md)"), "(../gcp/use.md)"),
        (Tree::demo().fields("content: guides"), "context: guides"),
        (Tree::demo().fields("allowed_tools: Bash"), "allowed-tools: Bash"),
    ] {
        assert!(tree.source().fixed_files().is_empty(), "{after}");
        let fixed = tree.source().fixed_files_with_unsafe();
        assert!(String::from_utf8_lossy(fixed[0].after()).contains(after), "{after}");
    }
    for address in [
        "docs.example.com/references/guide.md",
        "github.com/o/r/blob/main/other/x.md",
        "www.guide.md",
    ] {
        let tree = linked().body(&format!("[a]({address})"));
        tree.says("broken-link", &format!("write `https://{address}`"));
        assert!(tree.source().fixed_files_with_unsafe().is_empty());
    }
}

#[test]
fn a_fix_that_would_break_the_link_in_the_repository_is_unsafe() {
    let tree = Tree::demo().skill("team/other").body("[a](../team/other/SKILL.md)");
    assert!(tree.source().fixed_files().is_empty());
    assert_eq!(tree.source().fixed_files_with_unsafe().len(), 1);
}
