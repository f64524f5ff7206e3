//! The baseline and `[[overrides]]`.

use crate::Tree;

#[test]
fn a_baseline_survives_moved_lines_hides_nothing_new_and_reports_what_is_gone() {
    let tree = Tree::demo().body("[a](gone.md) [b](lost.md)");
    let baseline = tree.source().compile().baseline();
    assert!(baseline.ends_with(
        "broken-link | demo/SKILL.md | gone.md, demo\nbroken-link | demo/SKILL.md | lost.md, demo\n"
    ));
    let tree = tree.file("skills.baseline", baseline.replace('\n', "\r"));
    tree.gives(&[]);
    let tree = tree
        .file("skills.baseline", format!("\u{feff}{}", baseline.replace('\n', " \r\n")))
        .body("\n\n[b](lost.md)\n[renamed](gone.md)");
    tree.gives(&[]);
    assert_eq!((tree.source().compile().known_findings().len(), tree.shipped().len()), (2, 1));
    let tree = tree.body("[a](gone.md) [b](lost.md) [again](gone.md)");
    tree.says("broken-link", "SKILL.md:7:27");
    let tree = tree.body("[a](gone.md) [c](new.md)");
    tree.gives(&["broken-link", "stale-baseline"]);
    tree.edited("demo\n", "De mo\n")
        .file("skills.baseline", "bad-name | demo/SKILL.md | -\n=======")
        .gives(&["bad-name", "bad-config"]);
}

#[test]
fn an_accepted_fault_is_served_as_a_lowered_one_is() {
    let renamed = || Tree::demo().edited("demo\n", "other\n");
    let overridden =
        renamed().settings("[[overrides]]\npaths = ['demo']\nrules = { name-mismatch = 'allow' }");
    for tree in
        [renamed().file("skills.baseline", renamed().source().compile().baseline()), overridden]
    {
        assert!(tree.strings().contains("skill://other/SKILL.md"));
    }
}

#[test]
fn the_last_override_that_covers_a_path_wins() {
    let tree = || {
        ["a", "vendor/b", "vendor/c"].iter().fold(Tree::empty(), |tree, folder| {
            tree.skill(folder).file(&format!("{folder}/x.md"), "[a](gone)")
        })
    };
    let settings = "[rules]\nmissing-file = 'deny'\n[[overrides]]\npaths = ['vendor/**']\nrules = { missing-file = 'allow' }\n\
        [[overrides]]\npaths = ['**/c']\n[overrides.rules]\nmissing-file = 'warn'";
    let levels: Vec<_> = tree()
        .settings(settings)
        .findings()
        .iter()
        .map(|finding| format!("{} {}", finding.level().as_str(), finding.path()))
        .collect();
    assert_eq!(levels, ["error a/x.md", "warning vendor/c/x.md"]);
    for (faulty, text) in [
        ("[overrides]\npaths = []", "two brackets"),
        ("[[overrides]]\npaths = []", "needs both"),
        ("[[overrides]]\npaths = []\nrules = { bad-yaml = 'allow' }", "always an error"),
    ] {
        Tree::demo().settings(faulty).says("bad-config", text);
    }
}

#[test]
fn a_known_finding_may_shrink_but_not_grow() {
    let conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n\n";
    type OfSize<'a> = &'a dyn Fn(usize) -> Tree;
    let kinds: [(&str, OfSize); 7] = [
        ("description-budget", &|n| {
            (0..n * 130).fold(Tree::empty(), |tree, at| tree.skill(&format!("s{}", 999 * n - at)))
        }),
        ("long-description", &|n| {
            Tree::demo().edited("Use for demos.", &n.to_string().repeat(1100 * n))
        }),
        ("long-document", &|n| Tree::demo().body(&"x".repeat(50_000 + n))),
        ("damaged-file", &|n| Tree::demo().file("demo/a.md", conflict.repeat(n))),
        ("broken-link", &|n| Tree::demo().body(&"[a](a|b.md)\n".repeat(n))),
        ("missing-file", &|n| Tree::demo().file("demo/a.md", "[a](gone)\n".repeat(100 + n))),
        ("host-limit", &|n| {
            Tree::demo()
                .body(&"x".repeat(35_000 + n * 10_000))
                .settings("hosts = ['codex', 'opencode']")
        }),
    ];
    for (rule, of_size) in kinds {
        let mut lines =
            Vec::from_iter(of_size(2).source().compile().baseline().lines().map(String::from));
        lines.sort();
        let with = |size: usize| of_size(size).file("skills.baseline", lines.join("\r\n"));
        with(1).gives(&[]);
        with(2).gives(&[]);
        with(3).gives(&[rule]);
    }
    let links = |from: usize, to: usize| {
        Tree::demo().body(&String::from_iter((from..to).map(|n| format!("[a]({n}.md)\n"))))
    };
    let baseline = links(0, 110).source().compile().baseline();
    links(2, 110).file("skills.baseline", &baseline).gives(&["stale-baseline"; 2]);
    assert!(links(2, 113).file("skills.baseline", &baseline).source().compile().has_errors());
    Tree::demo()
        .file("skills.baseline", "version 3\nanything")
        .says("bad-config", "upgrade skillbake");
}

#[test]
fn an_include_or_an_override_that_matches_nothing_is_reported() {
    let tree = || {
        Tree::demo()
            .skill("vendor/c")
            .file("vendor/c/a/b.md", "")
            .file("vendor/c/a/b.psd", "")
            .skill("vendor/d")
    };
    let chosen = tree().settings("exclude = ['vendor/**', '*.psd']\ninclude = ['vendor/c']");
    chosen.gives(&[]);
    assert_eq!(chosen.shipped(), ["vendor/c/SKILL.md", "vendor/c/a/b.md", "demo/SKILL.md"]);
    tree()
        .settings("exclude = ['vendor']\ninclude = ['vendor/moved']")
        .says("ignored-setting", "`vendor/moved` in `include`");
    let from_above =
        "[[overrides]]\npaths = ['demo/**', 'tree/demo/**']\nrules = { missing-file = 'deny' }";
    tree().settings(from_above).says("ignored-setting", "write \"demo/**\"");
}

#[test]
fn many_globs_match_what_each_would_alone() {
    let globs = [
        "a",
        "a/b*",
        "a/**",
        "**/c",
        "*.md",
        "**/b/**",
        "a/[bc]/c",
        "*/c/x.md",
        "?/b",
        "a/**/x.md",
    ];
    let files = ["a/b/c", "a/bb", "a/c/c", "b/c/x.md", "c/b/y", "d/x.md", "d/a", "e/b"];
    let left = |globs: &[&str]| {
        let tree = files
            .iter()
            .fold(Tree::empty().file("SKILL.md", crate::entry("tree", "", "")), |tree, file| {
                tree.file(file, "")
            });
        tree.settings(&format!(
            "exclude = {globs:?}\ninclude = ['SKILL.md']\nrules.ignored-setting = 'allow'"
        ))
        .shipped()
    };
    let counts = globs.map(|glob| 1 + files.len() - left(&[glob]).len());
    assert_eq!(counts, [3, 2, 3, 4, 2, 4, 2, 1, 3, 0]);
    assert_eq!(left(&globs), ["SKILL.md", "d/a"]);
}
