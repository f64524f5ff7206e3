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
