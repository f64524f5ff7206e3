use crate::{ENTRY, Tree, entry};

#[test]
fn ordinary_yaml_passes() {
    for description in [
        ">-\n  Folded\n  text.",
        "|\n  查询\n  --- x",
        "'It''s: fine # too'",
        "Before --- after.",
        "C# and a < b > c",
        &"查".repeat(1024),
    ] {
        Tree::demo().edited("Use for demos.", description).gives(&[]);
    }
    for fields in [
        "allowed-tools: [Read, Grep]",
        "allowed-tools: Read Grep",
        "allowed-tools: [Read]",
        "license:",
        "# A comment",
        "hooks: &a {x: [1]}\npaths: *a",
        "version: 1.0",
        "user-invocable: false\nmodel: any",
    ] {
        Tree::demo().fields(fields).gives(&[]);
    }
    for (from, to) in [
        ("\n", "\r\n"),
        ("---\n", "--- \t\n"),
        ("it.\n---\n", "it.\n---"),
        ("it.\n", "it.\n  day: 2026-03-01\n"),
    ] {
        Tree::demo().edited(from, to).gives(&[]);
    }
}

#[test]
fn frontmatter_is_kept_as_json_in_the_authors_order() {
    let strings = Tree::demo()
        .fields("hooks: {z: &a [1, 1.5, ~, yes, '2', !!str 3, 0x1f, .inf], a: *a}")
        .strings();
    let list = r#"[1,1.5,null,"yes","2","3",31,".inf"]"#;
    assert!(strings.contains(&format!(r#""hooks":{{"z":{list},"a":{list}}}"#)), "{strings}");
}

#[test]
fn a_file_that_cannot_be_parsed_names_its_cause() {
    let clean = entry("demo", "", "");
    let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    Tree::demo().file(ENTRY, utf16).says("not-utf8", "UTF-16");
    Tree::demo()
        .file(ENTRY, format!("\n{clean}"))
        .says("missing-frontmatter", "white space stands before");
    Tree::demo().edited("\n", "\r").says("missing-frontmatter", "carriage return");
    Tree::demo().edited("it.\n---", "it.").says("missing-frontmatter", "never closed");
    Tree::demo().file(ENTRY, "---\n- a\n---\n").says("bad-yaml", "is a list");
    Tree::demo().fields("description: Again.").says("bad-yaml", "SKILL.md:4:1");
    Tree::demo().edited("  summary", "\tsummary").says("bad-yaml", "indent with spaces");
    Tree::demo().fields("model: \u{1b}[31m").says("bad-yaml", "control character");
    Tree::demo().fields("when_to_use: 查询: x").says("bad-yaml", "SKILL.md:4:16");
    Tree::demo()
        .fields(&format!("model: {}: x", "查".repeat(300)))
        .says("bad-yaml", "SKILL.md:4:308");
}

#[test]
fn characters_that_only_look_like_syntax_are_named() {
    for (from, to, cause) in [
        (" ", "\u{a0}", "no-break"),
        ("name: ", "name:\u{a0}", "no-break"),
        ("  summary", "\u{3000}summary", "unusual space"),
        ("description: ", "description：", "full-width"),
        ("summary: ", "summary：", "full-width"),
    ] {
        let findings = Tree::demo().edited(from, to).findings();
        assert!(findings.iter().any(|finding| finding.help().contains(cause)), "{findings:?}");
    }
    Tree::demo().settings("name\u{a0}= 'a'").says("bad-config", "no-break");
    Tree::demo().settings("\u{feff}name = a：b").says("bad-config", "straight quotes");
}

#[test]
fn hostile_yaml_is_refused() {
    let bomb: String =
        (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    Tree::demo().fields(&format!("a0: &a0 x\n{bomb}")).says("bad-yaml", "aliases expanded");
    let tower: String = (1..70).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    Tree::demo().fields(&format!("a0: &a0 x\n{tower}")).says("bad-yaml", "64 deep");
    Tree::demo().fields(&format!("a:\n {}x", "- ".repeat(10_000))).says("bad-yaml", "64 deep");
    for fields in [
        format!("a: {}{}", "[".repeat(10_000), "]".repeat(10_000)),
        "a: &a [*a]".into(),
        format!("a: {}", "x".repeat(70_000)),
    ] {
        Tree::demo().fields(&fields).gives(&["bad-yaml"]);
    }
}

#[test]
fn typed_fields_are_checked_at_the_top_and_under_metadata() {
    for (key, good, bad) in [
        ("estimated_tokens", "500", "-1"),
        ("requires_venv", "true", "sometimes"),
        ("execution_timeout", "1.5", "0"),
        ("runtime_requirements", "[yaml, google.auth]", "[--index-url=x]"),
        ("parameters", "{type: object, required: [a]}", "{type: objekt}"),
    ] {
        let require = format!("require = ['{key}']");
        Tree::demo().settings(&require).gives(&["missing-field"]);
        for (value, rules) in [(good, &[][..]), (bad, &["bad-field"])] {
            Tree::demo().settings(&require).fields(&format!("{key}: {value}")).gives(rules);
            Tree::demo()
                .settings(&require)
                .edited("it.\n", &format!("it.\n  {key}: '{value}'\n"))
                .gives(rules);
        }
    }
    for fields in [
        "version: [1]",
        "allowed-tools: 3",
        "disable-model-invocation: maybe",
        &format!("compatibility: {}", "x".repeat(501)),
    ] {
        Tree::demo().fields(fields).gives(&["bad-field"]);
    }
    let strings = Tree::demo()
        .edited("it.\n", "it.\n  runtime_requirements: a>=1,<2, b[x,y] c >= 3\n")
        .strings();
    assert!(strings.contains("a>=1,<2\nb[x,y]\nc >= 3\n"), "{strings}");
}

#[cfg(unix)]
#[test]
fn one_fault_gives_one_finding() {
    Tree::demo()
        .edited("description", "descripton")
        .says("missing-description", "did you mean `description`?");
    Tree::demo()
        .edited("\n  summary: Show it.", " none")
        .settings("require = ['metadata.owner']")
        .gives(&["bad-field"]);
    Tree::demo().edited("demo\n", "Demo\n").settings("prefix = 'acme'").gives(&["bad-name"]);
    Tree::demo().file("copy/SKILL.md", entry("demo", "", "")).gives(&["name-mismatch"]);
    Tree::demo()
        .edited("summary", "x")
        .settings("[summaries]\ndmeo = 's'")
        .says("stale-summary", "did you mean `demo`?");
    Tree::demo().edited("Show it.", &"x".repeat(5000)).gives(&["long-summary"]);
    Tree::empty().file("demo/skill.md", "").gives(&["entry-point-case"]);
    Tree::demo().body("[x](x.md)").link("demo/x.md", "gone").gives(&["bad-symlink"]);
    let many = (0..40).fold(Tree::demo(), |tree, n| {
        tree.file(
            &format!("s{n}/SKILL.md"),
            entry(&format!("s{n}"), "", "").replace("Show it.", &"x".repeat(100 + n)),
        )
    });
    many.says("description-budget", "are `s39` (147), `s38` (146), `s37` (145)");
    many.settings("routing = 'search'").gives(&[]);
}

#[test]
fn values_that_other_tools_misread_warn() {
    Tree::demo()
        .file(ENTRY, format!("\u{feff}{}", entry("demo", "", "")))
        .says("portability", "byte order mark");
    Tree::demo().fields("version: 1.10").says("portability", "write `\"1.10\"`");
    Tree::demo().edited("it.\n", "it.\n  source_commit: 0123456\n").says("portability", "123456");
    Tree::demo().edited("Use for demos.", "Reads <file>.").says("portability", "`<file>`");
    Tree::demo()
        .edited("Use for demos.", "查询\n  bug #12")
        .says("truncated-value", "SKILL.md:4:7");
    Tree::demo().fields("allowed_tools: x").says("unknown-field", "did you mean `allowed-tools`?");
    Tree::demo().fields("owner: x").settings("require = ['owner']").gives(&[]);
}

#[test]
fn summaries_come_from_settings_then_metadata_then_the_description() {
    assert!(
        Tree::demo()
            .settings("[summaries]\ndemo = \"Two\\n  lines.\"")
            .strings()
            .contains("- demo: Two lines.\n")
    );
    for (description, summary) in [
        ("Short enough.", "Short enough."),
        ("One, e.g. this. Then a second sentence.", "One, e.g. this."),
        ("Words that run on and on without an end", "Words that run on…"),
        ("查询天气。然后是一个很长很长很长很长很长的句子", "查询天气。"),
        ("😀😀😀😀😀😀😀😀😀😀😀", "😀😀😀😀😀😀😀😀😀…"),
    ] {
        let tree =
            Tree::demo().file(ENTRY, format!("---\nname: demo\ndescription: {description}\n---\n"));
        let strings = tree.settings("summary_fallback = true\n[budgets]\nsummary = 20").strings();
        assert!(strings.contains(&format!("- demo: {summary}\n")), "{strings}");
    }
    let manual =
        Tree::demo().edited("metadata:\n  summary: Show it.", "disable-model-invocation: true");
    assert!(!manual.strings().contains("- demo"));
}
