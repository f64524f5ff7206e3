//! Faults from the field in several spellings, each beside look-alikes that are none.

use crate::{ENTRY, Tree};

fn both_line_ends(body: &str, rules: &[&str], tree: impl Fn() -> Tree) {
    for text in [body.to_owned(), body.replace('\n', "\r\n")] {
        tree().body(&text).gives(rules);
    }
}

#[test]
fn cited_files_must_ship() {
    let tree = || Tree::demo().skill("other").file("demo/references/guide.md", "");
    for body in [
        "Use `assets/logo.png`.",
        "```bash\n$ DEBUG=1 python3 -u \"scripts/plot.py\" \\\n  --out a.png\n```",
        "```\ncat in | uv run {baseDir}/tools/plot.py\n```",
        "1. Then:\n\n   ~~~sh\n   ./scripts/go.sh && node scripts/go.sh\n   ~~~",
        "```sh\nbash ../other/scripts/go.sh\n```",
        "Run `scripts/go.sh`, that is `sh scripts/go.sh`.",
        "Follow @./references/gone.md.",
        "Read `../old/references/a.md`.",
        "Read <skill://other/gone.md>.",
    ] {
        both_line_ends(body, &["dead-path"], tree);
    }
    for body in [
        "```sh\ncat > scripts/new.py <<EOF\npython scripts/inner.py\nEOF\npython scripts/new.py\n```",
        "```sh\ncd app\npython scripts/seed.py # python scripts/other.py\n```",
        "```python\nrun('python scripts/a.py')\n```",
        "Create `scripts/build.sh`. If `scripts/app.js` does not exist, stop. `scripts/{name}.py`",
        "@references/guide.md, skill://demo/references/guide.md, skill://<name>/a.md and me@scripts/a.py",
        "`/usr/share/demo/other.md`, https://example.com/demo/references/guide.md, `/path/to/demo/references/guide.md`",
    ] {
        both_line_ends(body, &[], tree);
    }
    for body in [
        "```sh\npython $CLAUDE_PLUGIN_ROOT/scripts/a.py\n```",
        "`{baseDir}/../../bin/a`",
        "See ~/.claude/skills/demo/references/guide.md.",
    ] {
        both_line_ends(body, &["outside-path"], tree);
    }
    tree()
        .body("[a]({baseDir}/../../a.md) `python references/a.py` [b](references/a.py)")
        .gives(&["broken-link"; 2]);
}

#[test]
fn files_that_should_stay_out_or_come_along() {
    let key = format!(
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----\n",
        "A".repeat(64)
    );
    Tree::demo().file("demo/id_rsa", &key).says("stray-file", "private key");
    Tree::demo().file("demo/a.md", format!("A key looks so:\n{key}")).gives(&[]);
    Tree::demo()
        .file("demo/env/pyvenv.cfg", "")
        .file("demo/env/a.bak", "#!/bin/sh\r\n")
        .says("stray-file", "\"demo/env\"");
    let template = || {
        Tree::demo()
            .file("demo/templates/app/.github/ci.yml", "")
            .file("demo/templates/app/.env", "")
    };
    template().says("left-out-file", "\"demo/templates/app/.github\" to `include`");
    template().settings("exclude = ['**/.github']").gives(&[]);
    template().body("[ci](templates/app/.github/ci.yml)").gives(&["broken-link"]);
    template().settings("include = ['**/templates/**']").says("stray-file", ".env");
    Tree::demo()
        .skill(".shared/more")
        .settings("exclude = ['.shared']")
        .file("more", ".shared/more")
        .says("damaged-file", "symlink");
}

#[test]
fn hidden_text_is_decoded_wherever_it_stands() {
    let tags: String =
        "do this".chars().filter_map(|c| char::from_u32(0xE0000 + c as u32)).collect();
    for padding in 0..20 {
        let pad = "x".repeat(padding);
        Tree::demo()
            .file("demo/a.py", format!("{pad}\u{1F3F4}{tags}\u{E007F}"))
            .says("hidden-text", "say `do this");
        Tree::demo().file("demo/a.md", format!("{pad}\u{1b}[8m")).says("hidden-text", "U+001B");
    }
    Tree::demo().edited("Use for demos.", r#""Use\U000E0041""#).says("hidden-text", "say `A`");
    Tree::demo().settings(&format!("intro = 'Read.{tags}'")).says("hidden-text", "skills.toml");
    Tree::demo()
        .body("\u{2067}שלום\u{2069} — é\t\u{c}")
        .file("demo/a.sh", "echo \u{1b}[1m")
        .gives(&[]);
}

#[test]
fn a_named_hosts_limits_give_one_finding_each() {
    let hosts = |tree: Tree, hosts: &str| tree.settings(&format!("hosts = [{hosts}]"));
    hosts(Tree::demo().skill("synced"), "'claude-code'").says("host-limit", "skips");
    hosts(Tree::demo().body("$4.50, $20, \\$1"), "'claude-code'").gives(&[]);
    hosts(Tree::demo().fields("risk: low"), "'claude-upload'").says("host-limit", "`risk`");
    hosts(Tree::demo().edited("demos", "<b>"), "'claude-upload'").says("host-limit", "`<b>`");
    hosts(Tree::demo().file("demo/a/SKILL.md", ""), "'openai-upload'")
        .says("host-limit", "second SKILL.md");
    hosts(Tree::demo().file("demo/a", vec![0; (1 << 20) + 1]), "'chatgpt-import'")
        .says("host-limit", "1048577");
    let manual = || Tree::demo().fields("disable-model-invocation: Yes");
    hosts(manual(), "'opencode', 'gemini-cli'").says("host-limit", "`opencode` or `gemini-cli`");
    hosts(
        manual().file("demo/agents/openai.yaml", "policy: {allow_implicit_invocation: false}"),
        "'codex'",
    )
    .gives(&[]);
    hosts(Tree::demo(), "'claude-cod'").says("bad-config", "did you mean `claude-code`?");
}

#[test]
fn a_lowered_bad_field_passes_through_unless_nothing_could_be_served() {
    let lowered = || Tree::demo().settings("[rules]\nbad-field = 'allow'");
    assert!(
        lowered()
            .fields("compatibility: {tools: [git]}")
            .strings()
            .contains(r#""compatibility":{"tools":["git"]}"#)
    );
    lowered().edited("Use for demos.", "[a]").gives(&["bad-field"]);
    lowered().edited("\n  summary: Show it.", " none").gives(&["missing-summary"]);
    assert!(
        lowered()
            .file(ENTRY, crate::entry("demo", "runtime_requirements: [-ra]\n", ""))
            .strings()
            .matches("-ra")
            .count()
            == 1
    );
}
