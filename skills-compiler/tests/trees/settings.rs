use skills_core::routing::{Entry, Step};
use skills_core::wording::{BREAK, Wording};
use skills_core::{Size, render};

use crate::Tree;

#[test]
fn unusable_settings_name_their_line_and_fix() {
    for (toml, text) in [
        ("name = 'a'\nname = 'b'", "skills.toml:2:1"),
        ("budgets.footer = 9\n[budgets]\nsummary = 9", "in place of `[budgets]`"),
        ("routing = 'serch'", "did you mean `search`?"),
        ("require = 'license'", "must be a list"),
        ("exclude = ['a/**b']", "unusable glob"),
        ("exclude = ['*.{a,b}']", "braces"),
        ("prefix = 'acme-'", "hyphen"),
        ("shared = '../gone'", "cannot be read"),
        ("[budgets]\nsummary = -1", "out of range"),
        ("[budgets]\nrouting = 'search'", "move it above"),
        ("[cache]\nscope = 'all'", "\"public\", \"private\""),
        ("[rules]\nbroken-lnk = 'warn'", "did you mean `broken-link`?"),
    ] {
        Tree::demo().settings(toml).says("bad-config", text);
    }
    for prefix in ["skills/", "a://b", "a://b?/", "a b://", "A://", "a://../", "a://é/"] {
        Tree::demo()
            .settings(&format!("uri_prefix = '{prefix}'"))
            .says("bad-config", "cannot start a URI");
    }
    Tree::demo().file("skills.toml", b"name = '\xe9'").says("bad-config", "not UTF-8");
}

#[test]
fn settings_as_editors_save_them_pass() {
    let tree = Tree::demo().settings(
        "\u{feff}name = 'acme'\r\nuri_prefix = 'acme://a/b/'\r\nbudgets.summary = 1_000\r\n",
    );
    assert!(tree.strings().contains("acme://a/b/demo/SKILL.md"));
}

#[test]
fn a_faulty_setting_hides_its_follow_ons_and_nothing_else() {
    let tree =
        Tree::demo().file("demo/SKILL.md", "---\nname: demo\ndescription: d\n---\n[a](gone)");
    tree.settings("summary_falback = true").gives(&["broken-link", "bad-config"]);
}

#[test]
fn settings_elsewhere_are_shown_from_the_tree() {
    let tree = Tree::demo().file("../own.toml", "prefx = 1");
    assert_eq!(
        tree.source().with_config(Some(tree.path("../own.toml"))).compile().findings()[0].path(),
        "../own.toml"
    );
}

/// docs/settings.md promises these. They may be lowered, never raised.
#[test]
fn our_own_wording_stays_under_its_ceilings() {
    let cost = |step| {
        let wording = Wording { step, ..Wording::default() };
        let size = Size::of(&render(|text| {
            wording.open(text, 100_000);
            wording.close(text);
        }));
        (size.bytes, wording.surface(size))
    };
    let line = Entry { name: "", summary: "", is_fallback: false }.line_size(usize::MAX);
    assert!(line.units <= 5 && line.json_bytes <= 6);
    for (step, most) in
        [(Step::Lines, (210, 560)), (Step::Count, (240, 1170)), (Step::Search, (240, 1170))]
    {
        assert!(cost(step).0 <= most.0 && cost(step).1 <= most.1, "{step:?}: {:?}", cost(step));
    }
    assert!(render(|text| Wording::default().open_instructions(text)).len() + BREAK.len() <= 80);
    let mut footer = String::new();
    Wording::default().open_footer(&mut footer).unwrap();
    assert!(footer.len() <= BREAK.len() + 59);
}
