//! Nothing that a skill needs goes missing in silence.

use std::process::Command;

use crate::{ENTRY, Tree};

/// A tree in a repository, which is the folder above it.
fn in_repository() -> Tree {
    let tree = Tree::demo();
    assert!(
        Command::new("git").args(["init", "-q"]).arg(tree.path("..")).status().unwrap().success()
    );
    tree
}

#[cfg(unix)]
#[test]
fn a_dot_file_is_reported_if_the_skill_needs_it_and_it_is_no_secret() {
    let key =
        format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", "A".repeat(64));
    for (name, contents, is_reported) in [
        (".env.example", "", true),
        (".env.local.sample", "", true),
        (".zshrc", "", true),
        (".bashrc", "", false),
        (".zsh", "", false),
        (".env", "", false),
        (".env.production", "", false),
        (".gitignore", "", false),
        (".git-credentials", "", false),
        (".prettierrc", "", true),
        (".ignored.example", "", false),
        (".identity", &key, false),
    ] {
        let tree = in_repository().file("../.gitignore", ".ignored.*\n").file(
            "demo/box/Dockerfile",
            "COPY ./.zshrc .env .env.production .gitignore .identity ~/.bashrc .git-credentials {baseDir}/.prettierrc\n",
        );
        tree.file(&format!("demo/box/{name}"), contents).gives(if is_reported {
            &["left-out-file"]
        } else {
            &[]
        });
    }
}

#[test]
fn only_the_words_next_to_a_path_excuse_it() {
    for body in [
        "See `references/io.md`.\n\n### references/io.md",
        "Run `python scripts/go.py` on the existing data.",
        "To create it, run `python scripts/go.py`.",
        "Run `python scripts/file_upload.py`.",
        "```sh\nID={id} python scripts/go.py --all\n```",
        "> `scripts/go.py` does it.",
        "`bash skills/demo/scripts/go.sh`",
        "`python scripts/bar_chart.py`",
        "`python scripts/setup.py install -r a`",
        "`pip install -r scripts/requirements.txt`",
        "`.venv/bin/python scripts/go.py`",
        "`timeout 60 $PYTHON scripts/go.py`",
    ] {
        Tree::demo().body(body).gives(&["dead-path"]);
    }
    for body in [
        "Create a file called `scripts/go.py`.",
        "If `assets/a.json` exists, read it.",
        "Run `python scripts/script_name.py`.",
        "```sh\nID={id} python scripts/go.py\n```",
    ] {
        Tree::demo().body(body).gives(&[]);
    }
}

#[test]
fn an_own_file_is_not_cited_from_the_repositorys_root() {
    let citing = |path: &str| Tree::demo().file("demo/a/b.md", "").body(&format!("Read `{path}`."));
    for path in
        ["skills/demo/a/b.md", "./plugins/x/skills/ops/demo/a/b.md", ".claude/skills/demo/a/b.md"]
    {
        let tree = citing(path);
        tree.gives(&["outside-path"]);
        assert!(tree.source().fixed_files().is_empty());
        assert!(
            String::from_utf8_lossy(tree.source().fixed_files_with_unsafe()[0].after())
                .contains("Read `a/b.md`.")
        );
    }
    for path in [
        "https://example.com/skills/demo/a/b.md",
        "example.com/skills/demo/a/b.md",
        "skills/demo/c.md",
        "myskills/demo/a/b.md",
        "https://example.com/r@main/skills/demo/a/b.md",
        "main:skills/demo/a/b.md",
    ] {
        citing(path).gives(&[]);
    }
    let at_home = Tree::empty()
        .file(
            ".claude/skills/demo/SKILL.md",
            crate::entry("demo", "", "Read `.claude/skills/demo/a.md`."),
        )
        .file(".claude/skills/demo/a.md", "");
    at_home.settings("include = ['.claude']").gives(&[]);
}

#[test]
fn a_hint_that_is_a_list_is_quoted() {
    let fixed = Tree::demo().fields("argument-hint: [a, \"b\"]").source().fixed_files();
    assert!(
        String::from_utf8_lossy(fixed[0].after()).contains("argument-hint: \"[a, \\\"b\\\"]\"\n")
    );
}

#[cfg(unix)]
#[test]
fn a_link_root_brings_files_and_no_secret() {
    let tree = || {
        let tree = in_repository()
            .file("../.gitignore", "key.txt\n")
            .settings("link_roots = ['../docs', '../gone']\ninclude = ['demo/**']");
        ["a.md", "key.txt", ".env", "a.md.bak", "../b.md"]
            .iter()
            .fold(tree, |tree, name| tree.file(&format!("../docs/{name}"), ""))
    };
    let linked = tree().link("demo/x.md", "../../docs/a.md");
    assert!(linked.shipped().iter().any(|path| path.ends_with("x.md")));
    let before = linked.source().fingerprint();
    assert_ne!(linked.file("../docs/a.md", "New.").source().fingerprint(), before);
    for target in ["docs/key.txt", "docs/.env", "b.md"] {
        tree().link("demo/x.md", &format!("../../{target}")).gives(&["bad-symlink"]);
    }
    tree().link("demo/x.md", "../../docs/a.md.bak").gives(&["stray-file"]);
    let shipped = tree().link("demo/docs", "../../docs").shipped().join(" ");
    assert!(
        shipped.contains("docs/a.md") && !shipped.contains("key.txt") && !shipped.contains(".env"),
        "{shipped}"
    );
    in_repository().settings("link_roots = ['../..']").says("bad-config", "repository");
}

#[test]
fn codex_is_only_warned_about_an_inner_skill_without_frontmatter() {
    let tree = Tree::demo()
        .skill("demo/good")
        .file("demo/inner/SKILL.md", "# Inner\n")
        .settings("hosts = ['codex']");
    tree.says("host-limit", "logs an error");
    assert!(!tree.source().compile().has_errors());
}

#[test]
fn a_summary_loses_its_opening_only_if_it_is_cut() {
    let strings = |text: &str| {
        Tree::empty()
            .file(ENTRY, format!("---\nname: demo\ndescription: Use this skill when {text}\n---\n"))
            .settings("summary_fallback = true\nbudgets.summary = 40")
            .strings()
    };
    assert_eq!(
        strings("ferns wilt.").matches("Use this skill when ferns wilt.").count(),
        strings("ferns wilt.").matches("ferns wilt.").count()
    );
    let cut = strings("the ferns of the north wilt in June.");
    assert!(cut.matches("in June.").count() > cut.matches("Use this skill").count(), "{cut}");
}

#[test]
fn codex_cuts_a_long_skill_of_a_plugin_with_a_portable_manifest() {
    let tree = Tree::empty()
        .file("p/skills/demo/SKILL.md", crate::entry("demo", "", &"A step.\n".repeat(1100)))
        .settings("hosts = ['codex']");
    tree.gives(&[]);
    tree.file(
        "p/plugin.json",
        r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"}"#,
    )
    .says("host-limit", "8000 bytes");
}

#[cfg(unix)]
#[test]
fn a_manifest_that_claude_code_does_not_load_is_reported() {
    let market = |name: &str, entry: &str| {
        let text = format!(
            r#"{{"name": "{name}", "owner": {{"name": "A"}}, "metadata": {{"pluginRoot": "./"}}, "plugins": [{{"name": "p", "source": "./p" {entry}}}]}}"#
        );
        Tree::empty()
            .skill("p/skills/a")
            .file("p/h.json", "{}")
            .file("m.json", text)
            .settings("marketplace = 'm.json'")
    };
    let own = "p/.claude-plugin/plugin.json";
    market("claude-skills-unofficial", "").gives(&[]);
    market("acme", r#", "skills": ["./skills/x"]"#).skill("p/skills/x/b").gives(&[]);
    for name in ["claude-plugins", "my-official-claude", "github", "claudeai-x"] {
        market(name, "").says("bad-manifest", "is reserved");
    }
    market("acme", r#", "hooks": "./h.json""#).says("bad-manifest", "hooks");
    market("acme", r#", "source": "p/""#).says("bad-manifest", "pluginRoot");
    market("acme", r#", "strict": false, "skills": ["./skills/a"]"#)
        .file(own, r#"{"name": "p"}"#)
        .says("bad-manifest", "strict");
    market("acme", "").file(own, r#"{"name": "p q"}"#).says("bad-manifest", "space");
    market("acme", "").skill("p/skills/x/b").says("bad-manifest", "category");
    market("acme", "").file("p/plugin.json", "{,}").says("bad-manifest", "not valid");
    Tree::demo()
        .link("../m.json", "gone")
        .settings("marketplace = '../m.json'")
        .says("bad-config", "a symlink whose target");
}
