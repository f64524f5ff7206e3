//! A repository that was not written for us.

use crate::support::{Ran, Scratch, each};

fn plain(scratch: &Scratch, folder: &str, rest: &str) {
    let name = folder.rsplit('/').next().unwrap();
    scratch.write(
        &format!("{folder}/SKILL.md"),
        format!("---\nname: {name}\ndescription: {}\n{rest}", "Does a thing. ".repeat(20)),
    );
}

#[test]
fn init_serves_all_that_can_be_served_and_only_new_faults_fail() {
    let scratch = Scratch::new();
    (0..20).for_each(|n| {
        plain(&scratch, &format!("plugins/p/skills/s{n}"), "risk: low\n---\n[a](gone.md)")
    });
    for folder in ["skills/.curated/hidden", ".claude/skills/s1", "evals/fixture", "target/copy"] {
        plain(&scratch, folder, "---\n");
    }
    plain(&scratch, "odd [x]/broken", "a: b: c\n---\n");
    scratch.write(".gitignore", "target\n").git("init -q");
    let before = scratch.snapshot("");
    scratch
        .run("check .")
        .printed(1, &["skillbake init", "broken-link: 20 findings in 20 files; 10 are shown"]);
    let told = [
        "21 skills will be served",
        "odd [x]/broken: [bad-yaml]",
        ".claude/skills/s1: it lies in a host's folder",
        "evals: ",
        "broken-link (20)",
    ];
    scratch.run("init").printed(0, &told);
    let mut after = scratch.snapshot("");
    after.retain(|path, _| !["skills.toml", "skills.baseline"].contains(&path.as_str()));
    assert_eq!(after, before);
    scratch.run("init").noted(1, &["exists already"]);

    scratch
        .run("check --deny-warnings")
        .printed(0, &["21 skills, 0 errors, 0 warnings, 20 in the baseline"]);
    let below =
        |line: &str| Ran::of(scratch.command(line).current_dir(scratch.path("plugins/p")), "");
    assert!(each(&below("list --json").json(), "name").contains(&"hidden"));
    assert!(each(&below("list --json --builtin").json(), "name").contains(&"skillbake"));
    scratch.write("ABOUT.md", "Ours.");
    for out in ["dist/pack", "dist/pack", "dist/other"] {
        scratch
            .run(&format!("pack --out {out} --uploads --readme ABOUT.md"))
            .printed(0, &["packed 21 skills"]);
    }
    scratch.run("verify dist/pack").ok();
    assert_eq!(scratch.read("dist/pack/README.md"), "Ours.");
    let upload = zip::ZipArchive::new(
        std::fs::File::open(scratch.path("dist/pack/uploads/s1.zip")).unwrap(),
    )
    .unwrap();
    assert_eq!(upload.file_names().collect::<Vec<_>>(), ["s1/SKILL.md"]);
    scratch.run("pack --out plugins/out").noted(1, &["overlaps"]);

    plain(&scratch, "plugins/p/skills/s2", "odd: 1\n---\n\n[a](gone.md) [b](lost.md)");
    below("check")
        .printed(1, &["--> ../../plugins/p/skills/s2/SKILL.md:7:14", "1 error, 1 warning"]);
    scratch.run("check --write-baseline --deny-warnings").ok();
    plain(&scratch, "plugins/p/skills/s2", "---\n");
    assert_eq!(scratch.run("list").stderr, "warning: . has 3 warnings, which `check` shows\n");
    scratch.run("check --fix --deny-warnings").printed(0, &["19 in the baseline"]);
}

#[test]
fn the_tree_is_the_skills_folder_or_the_one_skill_if_that_is_all() {
    let scratch = Scratch::new();
    plain(&scratch, "a/skills/.system/one", "---\n");
    scratch.run("init a").printed(0, &["wrote a/skills/skills.toml\n1 skill"]);
    scratch.run("check a --deny-warnings").printed(0, &["a/skills: 1 skill"]);
    scratch.write("b/SKILL.md", "---\nname: other\ndescription: d\n---\n").run("init b").ok();
    scratch.run("pack --dir b --out b/dist/pack").ok();
    assert_eq!(each(&scratch.run("list --dir b --json").json()[0]["files"], "path"), ["SKILL.md"]);
    scratch.write("c/README.md", "").run("init c").noted(1, &["holds no skill"]);
    assert_eq!(scratch.snapshot("c").len(), 1);
}

#[test]
fn a_project_that_new_started_can_be_set_up_and_then_stands_for_its_tree() {
    let scratch = Scratch::new();
    scratch.run("new deploy").ok();
    scratch.run("list").noted(0, &["write `default_tree = true`"]);
    scratch.run("init").printed(0, &["wrote skills/skills.toml"]);
    let settings = scratch.read("skills/skills.toml");
    assert!(settings.contains("name = \"skills\""));
    scratch.write("skills/skills.toml", settings + "exclude = [\"deploy/secret.txt\"]");
    scratch.write("skills/deploy/secret.txt", "").run("init").noted(1, &["exists already"]);
    assert_eq!(each(&scratch.run("list --json").json(), "name"), ["deploy"]);
    scratch.run("read deploy/secret.txt --dir .").noted(1, &["Unknown document"]);
    scratch.run("check --deny-warnings --dir .").printed(0, &["skills: 1 skill"]);
}

#[test]
fn a_tree_that_is_the_project_takes_new_and_installed_skills_without_harm() {
    let scratch = Scratch::new();
    for folder in ["a/deep/one", "a/deep/two", "b/deep/three"] {
        plain(&scratch, folder, "---\n");
    }
    scratch.run("init").ok();
    let is_part = |line: &str, from: &str| {
        Ran::of(scratch.command(line).current_dir(scratch.path(from)), "")
            .stderr
            .contains("only a part")
    };
    scratch.run("pack --out dist/pack").ok();
    assert!(
        is_part("list --dir a", "")
            && is_part("check --dir .", "a/deep")
            && !is_part("check ..", "a/deep")
    );
    assert!(!is_part("list --dir dist/pack", "") && !is_part("check ..", "a"));
    assert_eq!(scratch.run("new four").printed(0, &["a/deep/four/SKILL.md"]).stderr, "");
    scratch.run("verify --source .").ok();
    scratch.run("new skills/five").noted(0, &["now misses more"]);

    scratch.run("install --agent claude-code one").ok();
    scratch.run("check --deny-warnings").ok();
    plain(&scratch, ".claude/skills/skills", "---\n");
    scratch.run("check --deny-warnings").printed(1, &["hidden-skill", ".claude/skills/skills"]);
}

#[test]
fn init_after_new_finds_the_skills_that_lie_elsewhere() {
    let scratch = Scratch::new();
    plain(&scratch, "plugins/p/old", "---\n");
    scratch.run("new deploy").ok();
    scratch.run("init").printed(0, &["2 skills will be served"]);
    scratch.run("check --deny-warnings").printed(0, &["2 skills, 0 errors, 0 warnings\n"]);

    scratch.run("new one --dir other").ok();
    let before = scratch.write("other/one/SKILL.md", "broken").snapshot("other");
    scratch.run("init other").noted(1, &["nothing was written"]);
    assert_eq!(scratch.snapshot("other"), before);
}
