use skills_runtime::ReadErrorKind;

use crate::support::{ODD, Scratch};

#[test]
fn answers_have_a_header_the_bytes_and_only_skill_md_a_footer() {
    let guide = "[read_skill: alpha path=references/guide.md bytes=22 uri=odd://skills/alpha/references/guide.md]\n\nGuide.\r\nSecond line.\r\n";
    for request in [
        "alpha/references/guide.md",
        "odd://skills/alpha/references/guide.md",
        "../alpha/references/guide.md",
        "alpha/guide",
        "alpha/guide.md",
        "alpha/references/guide",
        " /alpha/guide/\n",
        "{baseDir}/references/guide.md",
        "${CLAUDE_SKILL_DIR}/references/guide.md#usage",
        "@references/guide.md",
        "@alpha/references/guide.md",
        "alpha/{baseDir}/references/guide.md",
        "{baseDir}/../alpha/references/guide.md",
        "beta/../alpha/references/guide.md",
        "odd://skills/alpha/references/guide.md#from=3",
    ] {
        assert_eq!(ODD.read(request).unwrap().to_string(), guide);
    }
    assert!(ODD.read("beta/").unwrap().to_string().ends_with("---\r\n# Beta"));
    assert!(ODD.read("manual").unwrap().to_string().ends_with("Manual.\n"));
    let binary = ODD.read("alpha/assets/dot.png").unwrap().to_string();
    assert!(binary.ends_with(
        "(image/png). Read the resource odd://skills/alpha/assets/dot.png for its bytes."
    ));
}

#[cfg(unix)]
#[test]
fn every_footer_path_and_uri_resolves_to_its_own_file() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(5));
    scratch.skill("skills/a", "d", "");
    let pieces =
        ["x", " ", "%20", "%", "#", "?", "é", ".md", "references/x", "+", "\u{202e}", "\u{a0}"];
    for _ in 0..300 {
        let name: String = (0..random.usize(1..4)).filter_map(|_| random.choice(pieces)).collect();
        scratch.write(&format!("skills/a/{name}"), &name);
    }
    let catalog = scratch.catalog();
    let answer = catalog.read("a").unwrap().to_string();
    let listed: Vec<_> = answer.split("\n- ").skip(1).collect();
    assert!(listed.len() > 100 && listed.len() == catalog.skill("a").unwrap().files().len() - 1);
    for path in listed {
        let file = catalog.read(path).unwrap().file();
        assert_eq!(file.text(), Some(&path[2..]));
        assert_eq!(catalog.read(file.uri()).unwrap().file().path(), file.path());
    }
    assert!(catalog.read("a/none").unwrap_err().to_string().ends_with(" more."));
}

#[test]
fn no_request_resolves_outside_the_table() {
    let pieces = [
        "alpha",
        "beta",
        "/",
        "..",
        "../",
        "evals/notes.md",
        "skills.toml",
        "%2e%2e",
        "%2F",
        "odd://skills/",
        "\0",
        "SKILL.md",
        "\\",
        "é",
        " ",
    ];
    let (mut random, mut hits) = (fastrand::Rng::with_seed(9), 0);
    for _ in 0..20_000 {
        let request: String =
            (0..random.usize(..6)).filter_map(|_| random.choice(pieces)).collect();
        if let Ok(answer) = ODD.read(&request) {
            assert!(
                answer.file().path() == "SKILL.md"
                    && request.contains(answer.file().skill().name()),
                "{request:?}"
            );
            hits += 1;
        }
    }
    assert!(hits > 100);
}

#[test]
fn a_miss_lists_what_exists_nearest_first_in_the_callers_form() {
    let miss = |request: &str| ODD.read(request).unwrap_err();
    assert_eq!(
        miss("betta").to_string(),
        "Unknown skill \"betta\". The skills are:\n- beta\n- alpha"
    );
    assert!(miss("alpha/giude").to_string().contains("are:\n- alpha/references/guide.md\n"));
    assert!(
        miss("odd://skills/alpha/giude")
            .to_string()
            .contains("are:\n- odd://skills/alpha/references/guide.md\n")
    );
    assert_eq!(
        (miss("").kind(), miss("alpha/x").kind()),
        (ReadErrorKind::UnknownSkill, ReadErrorKind::UnknownDocument)
    );
    assert_eq!(
        miss("{baseDir}/SKILL.md").to_string().lines().skip(1).collect::<Vec<_>>(),
        ["- alpha/SKILL.md", "- beta/SKILL.md", "- manual/SKILL.md"]
    );
    assert!(miss(&"查".repeat(9999)).to_string().matches('查').count() <= 200);
}

#[cfg(unix)]
#[test]
fn an_embedded_catalog_equals_the_same_tree_loaded_by_dir() {
    skills_runtime::assert_fresh!(ODD, "tests/fixtures/odd");
    let scratch = Scratch::with_copy("skills", "skills");
    for line in ["list --json", "budget --json", "manifest", "read skillbake", "search pack --json"]
    {
        assert_eq!(scratch.run(line).ok(), scratch.run(&format!("{line} --dir skills")).ok());
    }
    scratch.run("read skilbake").noted(1, &["are:\n- skillbake\n"]);
    scratch.run("list --config skills.toml").noted(2, &["--dir"]);
}

#[test]
#[should_panic = "this catalog is merged"]
fn a_merged_catalog_is_not_held_against_one_tree() {
    use skills_runtime::{Catalog, include_skills};
    static BUNDLED: Catalog = include_skills!("skills");
    static BOTH: Catalog = skills_runtime::merge_catalogs!(BUNDLED, ODD);
    skills_runtime::assert_fresh!(BOTH, "skills");
}
