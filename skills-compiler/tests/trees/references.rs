use crate::{Tree, entry};

fn tree(body: &str) -> Tree {
    let files = [
        "demo/references/guide.md",
        "demo/references/a b.md",
        "demo/.hidden",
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
        (".hidden", "add \"demo/.hidden\" to `include`"),
        ("../othr/gone.md", "move the file into the skill"),
        ("../README.md", "is in no skill"),
        ("../../README.md", "is in no skill"),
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

#[test]
fn an_anchor_is_dead_only_if_no_reader_would_find_it() {
    let page = "\u{feff}# Plants\r\n## 2. Ferns & `moss`\n## Use\n## Use\n设置\n---\n## 🚀 Go {#own}\n<a name='Old'></a><p id=\"b\"><p id=c class=x><a\nname=d>\n<h2 align=left>In <b>HTML</b></h2>\n\n```\n# Code\n```";
    let tree = |link: &str| {
        Tree::demo()
            .skill("other")
            .file("other/p.md", page)
            .file("other/p.py", "")
            .body(&format!("# Here\n[a]({link})"))
    };
    for live in [
        "plants",
        "2-ferns--moss",
        "ferns-moss",
        "use-1",
        "%E8%AE%BE%E7%BD%AE",
        "-go",
        "own",
        "c",
        "d",
        "in-html",
        "old",
        "b",
        "",
        "top",
        "L10",
    ] {
        tree(&format!("../other/p.md#{live}")).gives(&[]);
    }
    for unchecked in ["#here", "../other/p.py#x", "https://example.com/p.md#x"] {
        tree(unchecked).gives(&[]);
    }
    for dead in ["use-2", "code", "3-ferns--moss", "here"] {
        tree(&format!("../other/p.md#{dead}")).gives(&["dead-anchor"]);
    }
    tree("#heer").says("dead-anchor", "did you mean `#here`?");
    tree("../other/gone.md#x").gives(&["broken-link"]);
}

#[test]
fn a_renamed_sibling_is_suggested_and_no_web_address() {
    let tree = |body: &str| Tree::demo().skill("ops/deploy-web-app").body(body);
    for (rule, body) in [
        ("broken-link", "[a](../deploy-app/SKILL.md)"),
        ("broken-link", "[a](../../x/deploy/SKILL.md)"),
        ("dead-path", "Read `../web-app/SKILL.md`."),
    ] {
        tree(body).says(rule, "did you mean `../deploy-web-app/SKILL.md`?");
    }
    tree("[a](../triage/SKILL.md)").says("broken-link", "no skill is called `triage`");
}

#[test]
fn a_tutorials_examples_are_no_dead_paths_and_a_runners_options_hide_none() {
    for example in [
        "- **Examples**: `references/finance.md` for schemas, `assets/font.ttf` for type",
        "Such as `references/b.md`, or `uv run --directory app scripts/fit.py`.",
        "A `scripts/check.sh` would be helpful.",
        "```json\n{\"command\": \"bash ${CLAUDE_PLUGIN_ROOT}/scripts/check.sh\"}\n```",
    ] {
        Tree::demo().file("demo/references/a.md", "").body(example).gives(&[]);
    }
    for dead in [
        "Follow `references/finance.md`, or the totals could be wrong.",
        "`uv run -w numpy --only-group dev --directory . scripts/fit.py`",
        "For instance, see `references/finance.md`",
        "`references/finance.md` has an example: read it.",
        "Such as `references/finance.md`.\n\nNow read `references/finance.md`.",
        "`uv run --python 3.12 --with numpy scripts/fit.py`",
        "```sh\nnode --require ts-node/register scripts/fit.js\n```",
        "```sh\npython -X utf8 -W ignore scripts/fit.py\n```",
    ] {
        Tree::demo().body(dead).gives(&["dead-path"]);
    }
}

#[test]
fn a_loose_file_is_a_hidden_skill_only_among_skills() {
    let loose = crate::entry("prune", "", "");
    Tree::demo().file("prune.md", &loose).says("hidden-skill", "move it to `prune/SKILL.md`");
    Tree::demo().file("agents/prune.md", &loose).file("README.md", "# Ours").gives(&[]);
    Tree::demo().file("prune.md", &loose).settings("exclude = ['prune.md']").gives(&[]);
}

#[test]
fn codex_needs_its_policy_and_not_only_the_file() {
    let manual = |yaml: &str| {
        let tree = Tree::demo().skill("b").fields("disable-model-invocation: true");
        tree.file("demo/agents/openai.yaml", yaml).settings("hosts = ['codex']")
    };
    manual("\u{feff}policy:\r\n  allow_implicit_invocation: false\r\n").gives(&[]);
    for yaml in [
        "",
        "policy: {allow_implicit_invocation: true}",
        "# allow_implicit_invocation: false",
        "allow_implicit_invocation: false",
    ] {
        manual(yaml).gives(&["host-limit"]);
    }
}
