use skills_compiler::{Level, Rule};

use crate::{ENTRY, Tree};

#[cfg(unix)]
fn failing(rule: Rule) -> Tree {
    let tree = Tree::demo();
    match rule.id() {
        "bad-config" => tree.settings("prefx = 'a'"),
        "empty-tree" => Tree::empty().file("README.md", ""),
        "unreadable-file" => tree.fifo("demo/pipe"),
        "bad-symlink" => tree.link("demo/gone.md", "nowhere"),
        "bad-path" => tree.file("demo/a\\b.md", ""),
        "tree-too-large" => tree.sparse("demo/huge", 10 << 30),
        "not-utf8" => tree.file(ENTRY, b"---\nname: caf\xe9\n---\n"),
        "missing-frontmatter" => tree.file(ENTRY, "# Demo\n"),
        "bad-yaml" => tree.fields("a: b: c"),
        "bad-name" => tree.edited("demo\n", "de--mo\n"),
        "duplicate-name" => tree.skill("other/demo"),
        "missing-description" => tree.edited("Use for demos.", ""),
        "bad-field" => tree.fields("license: [MIT]"),
        "missing-summary" => tree.edited("summary", "owner"),
        "entry-point-case" => tree.file("other/Skill.MD", ""),
        "name-mismatch" => tree.edited("demo\n", "other\n"),
        "name-prefix" => tree.settings("prefix = 'dem'"),
        "missing-field" => tree.settings("require = ['metadata.owner']"),
        "long-description" => tree.edited("Use for demos.", &"查".repeat(1025)),
        "long-summary" => tree.edited("Show it.", &"😀".repeat(86)),
        "stale-summary" => tree.settings("[summaries]\ngone = 'x'"),
        "description-budget" => tree.settings("[budgets]\ndescription_bytes = 100"),
        "instructions-budget" => tree.settings(&format!("instructions = '{}'", "x".repeat(2000))),
        "surface-budget" => tree.settings("[budgets]\nsurface = 100"),
        "broken-link" => tree.body("![x](gone.png)"),
        "skill-too-large" => (0..512).fold(tree, |tree, n| tree.file(&format!("demo/{n}"), "")),
        "missing-file" => tree.file("demo/notes.md", "[x](gone.md)"),
        "hidden-skill" => tree.skill(".more/other"),
        "ignored-setting" => tree.file("team/skills.toml", ""),
        "truncated-value" => tree.edited("Show it.", "Fix bug #12."),
        "unknown-field" => tree.fields("licence: MIT"),
        "long-document" => tree.body(&"x".repeat(50_000)),
        "portability" => tree.file("demo/Cargo.toml", ""),
        "unchecked-file" => tree.file("demo/a.md", "[".repeat(2_000_001) + "]"),
        "dead-path" => tree.body("Run `python scripts/plot.py`."),
        "outside-path" => tree.body("Read `${CLAUDE_PLUGIN_ROOT}/a.md`."),
        "left-out-file" => tree.file("demo/assets/app/.eslintrc", ""),
        "stray-file" => tree.file("demo/notes.md~", ""),
        "hidden-text" => tree.body("a\u{202e}b"),
        "broken-script" => tree.file("demo/go.py", "#!/usr/bin/env python3\r\n"),
        "damaged-file" => tree.body("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n"),
        "host-limit" => tree.body("awk '{print $2}'").settings("hosts = ['claude-code']"),
        "stale-baseline" => {
            tree.file("skills.baseline", "broken-link | demo/SKILL.md | gone.md, demo")
        }
        "dead-anchor" => tree.body("# Ferns\n[a](#cacti)"),
        "bad-manifest" => tree.settings("marketplace = 'm.json'").file("m.json", "[]"),
        "listing-budget" => (0..150)
            .fold(tree, |tree, n| tree.skill(&format!("s{n}")))
            .settings("routing = 'auto'\nhosts = ['copilot-cli', 'codex', 'copilot-cli']"),
        "unknown-skill" => tree.skill("a-b").skill("a-c").skill("a-d").body("Use the `a-e` skill."),
        "unclosed-fence" => tree.body("```sh\nls"),
        "command-in-example" => tree.body("```\nStatus: !`git status`\n```"),
        "required-file" => {
            tree.file("demo/evals/.gitkeep", "").settings("require_files = ['evals/*', 'SKILL.*']")
        }
        "forbidden-text" => {
            tree.file("demo/a.txt", "a\r\nb").settings("forbid = { \"a\\nb\" = 'No.' }")
        }
        "too-many-lines" => tree.settings("budgets.lines = 2"),
        "sibling-reference" => tree.skill("other").body("[x](../other/SKILL.md)"),
        "no-group" => tree.skill("other").settings("groups.a = ['other']"),
        id => panic!("give {id} a failing tree"),
    }
}

#[cfg(unix)]
#[test]
fn every_rule_has_a_doc_and_a_tree_that_fails_it_alone() {
    for &rule in Rule::ALL {
        assert!(
            [rule.catches(), rule.why(), rule.fix()].iter().all(|text| text.ends_with('.')),
            "{rule:?}"
        );
        let mut tree = failing(rule);
        if rule.is_opt_in() {
            tree.gives(&[]);
            let settings = std::fs::read_to_string(tree.path("skills.toml")).unwrap_or_default();
            tree = tree.settings(&format!("{settings}\nrules.{} = 'warn'", rule.id()));
        }
        tree.says(rule.id(), "help: ");
        assert_eq!(tree.findings()[0].level(), rule.default_level());
        assert_eq!(
            tree.source().compile().into_tables().is_some(),
            rule.default_level() == Level::Warning
        );
    }
}

#[cfg(unix)]
#[test]
fn levels_apply_to_every_rule_that_may_be_lowered() {
    for &rule in Rule::ALL {
        for (word, level) in
            [("allow", None), ("warn", Some(Level::Warning)), ("deny", Some(Level::Error))]
        {
            let line = format!("\n[rules]\n{} = '{word}'", rule.id());
            if rule.can_be_lowered() {
                let tree = failing(rule);
                let settings =
                    std::fs::read_to_string(tree.path("skills.toml")).unwrap_or_default() + &line;
                assert_eq!(
                    tree.settings(&settings).findings().first().map(|finding| finding.level()),
                    level,
                    "{line}"
                );
            } else if word != "deny" {
                Tree::demo().settings(&line).says("bad-config", "is always an error");
            }
        }
    }
}

#[test]
fn the_rules_page_is_current() {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from skills-compiler/src/rule.rs. To rewrite it: UPDATE_DOCS=1 cargo test -p skills-compiler -->\n\n\
         An error fails the build and `skillbake check`. A warning shows in both. `[rules]` in\n\
         [skills.toml](settings.md) sets a rule to `\"allow\"`, `\"warn\"` or `\"deny\"`, unless it is always an error.\n",
    );
    for (title, kind) in [
        ("Always an error", (false, Level::Error, false)),
        ("Denied by default", (true, Level::Error, false)),
        ("Warnings by default", (true, Level::Warning, false)),
        ("Allowed by default", (true, Level::Warning, true)),
    ] {
        page += &format!(
            "\n## {title}\n\n| Rule | Fires when | Why it hurts | Fix |\n| --- | --- | --- | --- |\n"
        );
        for rule in Rule::ALL
            .iter()
            .filter(|rule| (rule.can_be_lowered(), rule.default_level(), rule.is_opt_in()) == kind)
        {
            page += &format!(
                "| `{}` | {} | {} | {} |\n",
                rule.id(),
                rule.catches(),
                rule.why(),
                rule.fix()
            );
        }
    }
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(file, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).unwrap() == page,
        "docs/rules.md is stale: run again with UPDATE_DOCS=1"
    );
}
#[test]
fn no_import_runs_back_up() {
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let modules = |group: &str| {
        group
            .lines()
            .filter_map(|line| Some(line.strip_prefix("mod ")?.strip_suffix(';')?.to_owned()))
            .collect()
    };
    let groups: Vec<Vec<String>> = root.split("\n\n").map(modules).collect();
    let rank = |module: &str| {
        let module = match module {
            "Finding" => "finding",
            "Level" | "Rule" => "rule",
            other => other,
        };
        groups.iter().position(|group| group.iter().any(|other| other == module))
    };
    let mut imports = 0;
    for file in glob::glob(&format!("{}/**/*.rs", source.display()))
        .unwrap()
        .flatten()
        .filter(|file| !file.ends_with("lib.rs"))
    {
        let module = file
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let text = std::fs::read_to_string(&file).unwrap();
        let code: String =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for path in code.split("crate::").skip(1) {
            let names =
                path.strip_prefix('{').map_or(path.split([':', ';']).next().unwrap(), |list| {
                    list.split('}').next().unwrap()
                });
            for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
                assert!(
                    name == module || rank(name).expect(name) < rank(module).unwrap(),
                    "{} imports {name}",
                    file.display()
                );
                imports += 1;
            }
        }
    }
    assert!(imports > 50);
}
