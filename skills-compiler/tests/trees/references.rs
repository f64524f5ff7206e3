use crate::{Tree, entry};

fn tree(body: &str) -> Tree {
    let files = [
        "demo/references/guide.md",
        "demo/references/a b.md",
        "demo/.env.example",
        "team/other/x.md",
        "README.md",
    ];
    files.iter().fold(Tree::demo().skill("team/other").body(body), |tree, path| tree.file(path, ""))
}

#[test]
fn live_references_and_other_text_pass() {
    for body in [
        "[a](references/guide.md#top) [b](./references/guide.md?x=1) [c](references/) [d]({baseDir}/references/guide.md)",
        "[a](references/a%20b.md) [b](<references/a b.md>) [c](../other/x.md) [d](../other) [e](../demo/SKILL.md)",
        "[a](https://example.com/x) [b](#top) [c](mailto:a@example.com) <a@example.com> [d](/abs) [e]({{url}}) [f]()",
        "```\n[a](gone.md)\n```\n\n    [b](gone.md)\n\n`[c](gone.md)` <!-- [d](gone.md) -->",
        "Note[^1]\n\n[^1]: aside",
        "`CHANGELOG.md` `docs/api.md` `references/*.md` `references/<topic>.md` `../elsewhere/x.md`",
        "`references/guide.md --flag` `references/guide.md:12` `references/a b.md` `references/` `../other/x.md`",
    ] {
        tree(body).gives(&[]);
    }
}

#[test]
fn dead_links_say_why_and_suggest() {
    for (link, text) in [
        ("references/Guide.md", "did you mean `references/guide.md`?"),
        ("guide.md", "did you mean `references/guide.md`?"),
        ("references\\guide.md", "did you mean `references/guide.md`?"),
        ("../team/other/x.md", "did you mean `../other/x.md`?"),
        ("../othr/x.md", "did you mean `../other/x.md`?"),
        (".env.example", "add \"demo/.env.example\" to `include`"),
        ("../othr/gone.md", "move the file into the skill"),
        ("../README.md", "is in no skill"),
        ("../../README.md", "is outside"),
    ] {
        tree(&format!("查询 [`references/x`]({link})")).says("broken-link", text);
    }
    tree("\r\n查询 [a][b]\r\n\r\n[b]: gone.md").says("broken-link", "SKILL.md:8:4");
    tree("[a](caf\u{e9}.md)").file("demo/cafe\u{301}.md", "").says("broken-link", "(NFD)");
}

#[test]
fn cited_paths_and_links_in_other_files_warn() {
    tree("`references/gone.md`").says("missing-file", "SKILL.md:7:1");
    tree("`../other/gone.py --flag`")
        .says("missing-file", "`../other/gone.py` is not a file of `other`");
    let linking = |link: &str| {
        tree("").file("demo/references/more.md", format!("`references/gone.md` [a]({link})"))
    };
    linking("../../other/x.md").gives(&[]);
    linking("references/guide.md").says("missing-file", "did you mean `guide.md`?");
}

#[test]
fn a_renamed_skill_is_linked_by_the_name_that_is_served() {
    let renamed = |body| {
        tree(body)
            .file("team/other/SKILL.md", entry("served", "", ""))
            .settings("[rules]\nname-mismatch = 'allow'")
    };
    renamed("[a](../served/x.md)").gives(&[]);
    renamed("[a](../other/x.md)").says("broken-link", "did you mean `../served/x.md`?");
}

#[test]
fn a_flood_of_dead_links_is_counted() {
    assert!(
        tree(&"[a](gone)\n".repeat(150))
            .gives(&["broken-link"; 101])
            .contains("`50` more references")
    );
}
