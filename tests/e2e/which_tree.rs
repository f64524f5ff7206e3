//! Which tree a command works on: the table in docs/getting-started.md.

use crate::support::{Ran, Scratch};

/// A repository with a skill in each place that could be taken for the tree, named for that place.
fn places(settings: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for folder in ["r/root", "r/skills/inner", "r/child/skills/child", "r/other/other"] {
        scratch.skill(folder, "d", "");
    }
    scratch.write("r/.git/HEAD", "").write("r/src/main.rs", "").write("own.toml", "");
    scratch.skill("skills/outside", "d", "").write("skills/skills.toml", "default_tree = true");
    settings.iter().for_each(|(path, text)| _ = scratch.write(&format!("r/{path}"), text));
    scratch
}

fn run_in(scratch: &Scratch, folder: &str, line: &str) -> Ran {
    Ran::of(scratch.command(line).current_dir(scratch.path(folder)), "")
}

#[test]
fn every_command_takes_the_tree_that_the_table_gives() {
    const DEFAULT: &str = "default_tree = true";
    const ALL: &str = "child inner other root";
    let (root, inner, child) = ("skills.toml", "skills/skills.toml", "child/skills/skills.toml");
    // The settings, the working folder, the flags, and what `list` and `check` then work on.
    type Row<'a> = (&'a [(&'a str, &'a str)], &'a str, &'a str, &'a str, usize);
    let rows: [Row; 13] = [
        (&[(inner, DEFAULT)], "r", " --dir . --config ../own.toml", ALL, 4),
        (&[(root, ""), (inner, DEFAULT)], "r", " --dir .", ALL, 4),
        (&[(inner, "")], "r", " --dir .", "inner", 1),
        (&[(inner, "")], "", " --dir r", "inner", 1),
        (&[], "r", " --dir .", ALL, 4),
        (&[(inner, DEFAULT)], "r/src", "", "inner", 1),
        (&[(inner, DEFAULT)], "r/skills/inner", "", "inner", 1),
        (&[(root, DEFAULT)], "r/src", "", ALL, 4),
        (&[(root, ""), (inner, DEFAULT)], "r", "", "inner", 1),
        (&[(root, DEFAULT), (child, DEFAULT)], "r/child", "", "child", 1),
        // The nearest settings end the search, and so does the repository's root.
        (&[(root, DEFAULT), (child, "")], "r/child", "", "built-in", 1),
        (&[(inner, "")], "r", "", "built-in", 1),
        (&[], "r", "", "built-in", 1),
    ];
    for (settings, folder, flags, listed, checked) in rows {
        let scratch = places(settings);
        let list = run_in(&scratch, folder, &format!("list --json{flags}"));
        let names = crate::support::each(&list.json(), "name").join(" ");
        let is_built_in = names.starts_with("skillbake");
        assert_eq!(
            if is_built_in { "built-in" } else { &names },
            listed,
            "{settings:?} {folder}{flags}"
        );
        assert_eq!(list.stderr.contains("using the built-in skills"), is_built_in);
        run_in(&scratch, folder, &format!("check{flags}"))
            .printed(0, &[&format!(": {checked} skill")]);
    }
    let built_in = run_in(&places(&[(root, DEFAULT)]), "r", "list --builtin");
    assert!(built_in.stdout.starts_with("skillbake") && built_in.stderr.is_empty());
}

#[test]
fn settings_that_cannot_be_read_are_an_error_and_no_reason_for_another_tree() {
    let utf16 =
        Vec::from_iter("\u{feff}default_tree = true".encode_utf16().flat_map(u16::to_le_bytes));
    for settings in [&utf16[..], b"defualt_tree = true", b"default_tree = \xe2\x80\x9cyes"] {
        let scratch = places(&[]);
        scratch.write("r/skills.toml", settings);
        run_in(&scratch, "r/src", "check").printed(1, &["bad-config"]);
        for line in ["list", "check --diff", "pack --out ../pack", "install --to ../agent"] {
            run_in(&scratch, "r/src", line).noted(1, &["bad-config"]);
        }
    }
    Scratch::new().run("check --diff").noted(1, &["there is no folder `skills`"]);
}

#[test]
fn a_pack_stands_for_its_skills_whatever_settings_they_needed() {
    let scratch = Scratch::new();
    scratch.write("t/folder/SKILL.md", "---\nname: demo\ndescription: d\n---\n[x](gone.md)");
    scratch.write("t/folder/.rc", "kept").write("t/folder/evals/a", "kept");
    let toml = "name = 'acme'\nsummary_fallback = true\ninclude = ['folder/.rc', 'folder/evals']\n\
        rules = { broken-link = 'allow', name-mismatch = 'allow' }";
    scratch.write("t/skills.toml", toml).run("pack --dir t --out pack").ok();
    scratch.write("pack/skills/demo/.DS_Store", "").run("pack --dir pack --out again").ok();
    std::fs::remove_file(scratch.path("pack/skills/demo/.DS_Store")).unwrap();
    for line in ["check pack --fix", "check pack --write-baseline", "new more --dir pack"] {
        scratch.run(line).noted(2, &["this is a pack"]);
    }
    assert_eq!(scratch.snapshot("again"), scratch.snapshot("pack"));
    scratch.write("pack/skills/demo/SKILL.md", "no frontmatter").run("list --dir pack").exited(1);
}
