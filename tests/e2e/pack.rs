use std::fs;

use serde_json::{Value, json};
use skillbake::pack::Pack;

use crate::support::{ODD, ROOT, Scratch, each};

const PACK: &str = "pack --dir skills --out pack";

fn index(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.read("pack/index.json")).unwrap()
}

#[cfg(unix)]
#[test]
fn a_pack_is_the_tables_byte_for_byte_and_reproducible() {
    let scratch = Scratch::odd();
    scratch.run(&format!("{PACK} --pack-version 1.2 --source-commit abc --site")).ok();
    let files = ODD.skills().flat_map(|skill| skill.files());
    assert_eq!(
        scratch.snapshot("pack/skills"),
        files
            .map(|file| (file.to_string(), (file.bytes().to_vec(), file.is_executable())))
            .collect()
    );
    assert!(scratch.snapshot("pack")["skills/alpha/scripts/hello.sh"].1);
    assert!(scratch.read("pack/README.md").contains("empty \\| CRLF. |\n"));
    let first = index(&scratch);
    assert_eq!(
        json!([
            first["schema_version"],
            first["pack_version"],
            first["source"],
            first["source_commit"]
        ]),
        json!([1, "1.2", "odd", "abc"])
    );
    assert_eq!(each(&first["skills"][0]["files"], "path")[..2], ["SKILL.md", "a b.md"]);

    Pack::new(&ODD)
        .version("1.2")
        .source_commit("abc")
        .site(true)
        .write(scratch.path("again"))
        .unwrap();
    assert_eq!(scratch.snapshot("again"), scratch.snapshot("pack"));
    scratch.run(PACK).ok();
    assert_eq!(index(&scratch)["content_digest"], first["content_digest"]);
    scratch.chmod("skills/alpha/scripts/hello.sh", 0o644);
    scratch.run(PACK).ok();
    assert_ne!(index(&scratch)["content_digest"], first["content_digest"]);
    fs::remove_dir_all(scratch.path("skills/manual")).unwrap();
    scratch.run(PACK).ok();
    assert!(
        !scratch.path("pack/skills/manual").exists() && !scratch.path("pack/.well-known").exists()
    );
}

#[cfg(unix)]
#[test]
fn verify_names_every_difference_and_such_a_pack_is_not_replaced() {
    let scratch = Scratch::odd();
    scratch.run(PACK).ok();
    scratch.run("verify pack").ok();
    scratch
        .write("pack/README.md", "x")
        .write("pack/notes", "x")
        .chmod("pack/skills/beta/SKILL.md", 0o755);
    fs::remove_file(scratch.path("pack/skills/manual/SKILL.md")).unwrap();
    let named = "changed: README.md\nextra: notes\nchanged: skills/beta/SKILL.md (executable bit)\nmissing: skills/manual/SKILL.md\n";
    assert_eq!(scratch.run("verify pack").exited(1).stdout, named);

    scratch.write("mine/index.json", "{}");
    let before = scratch.snapshot("");
    for (out, cause) in [
        ("pack", "extra: notes"),
        ("mine", "not a pack"),
        ("skills/out", "overlaps"),
        ("x/..", "overlaps"),
        ("mine/index.json", "cannot use"),
    ] {
        scratch.run(&format!("pack --dir skills --out {out}")).noted(1, &[cause]);
    }
    assert!(
        Pack::new(&ODD)
            .write(scratch.path("skills/team/out"))
            .unwrap_err()
            .to_string()
            .contains("inside the skills")
    );
    assert_eq!(scratch.snapshot(""), before);
}

#[cfg(unix)]
#[test]
fn a_killed_run_leaves_a_whole_pack() {
    let scratch = Scratch::odd();
    let edit = |round: usize| {
        (0..60)
            .for_each(|n| _ = scratch.write(&format!("skills/alpha/many/{n}"), round.to_string()))
    };
    edit(99);
    scratch.kill_at_random(PACK, ".skillbake-pack.tmp", edit, || {
        assert_eq!(skillbake::pack::verify(scratch.path("pack")).unwrap(), [])
    });
    scratch.run(PACK).ok();
    // Where folders cannot be exchanged, a kill may come between the two renames.
    fs::create_dir_all(scratch.path(".skillbake-pack.tmp/old")).unwrap();
    fs::rename(
        scratch.write("pack/notes", "mine").path("pack"),
        scratch.path(".skillbake-pack.tmp/old/pack"),
    )
    .unwrap();
    scratch.run(PACK).noted(1, &["extra: notes"]);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn verify_source_reports_what_the_installer_would_get_wrong() {
    let scratch = Scratch::odd();
    scratch.run(&format!("verify --source {ROOT}")).ok();
    scratch.skill("tests/deep/fixture", "d", "").skill(".claude/skills/alpha", "d", "").skill(
        ".agents/skills/theirs",
        "d",
        "",
    );
    scratch
        .write("skills-lock.json", r#"{"version": 1, "skills": {"theirs": {}}}"#)
        .run("verify --source .")
        .ok();

    scratch
        .skill(".claude/skills/team/review", "d", "")
        .skill("beta", "d", "")
        .skill("skills/a/b/c/deep", "d", "")
        .skill("plugin/skills/extra", "d", "");
    scratch.write(".claude-plugin/marketplace.json", r#"{"plugins": [{"source": "./plugin"}]}"#);
    let report = scratch.run("verify --source .").printed(1, &["found first"]).stdout;
    let paths: Vec<_> =
        report.lines().map(|line| line.split_once("/SKILL.md").unwrap().0).collect();
    assert_eq!(
        paths,
        [
            "beta",
            ".claude/skills/team/review",
            "plugin/skills/extra",
            "skills/a/b/c/deep",
            "skills/team/beta"
        ]
    );
    scratch
        .write("SKILL.md", "---\nname: root\ndescription: d\n---\n")
        .run("verify --source .")
        .printed(1, &["at the root ends its search"]);
}

/// These files stay as they are: what a release wrote, every later one must open.
#[test]
fn stored_formats_of_version_1_open() {
    let scratch = Scratch::with_copy("tests/fixtures/formats-1", ".");
    scratch.run("verify pack").ok();
    scratch.run("manifest --dir skills --check").ok();
    assert_eq!(
        scratch.run("usage --ledger token_usage.jsonl --json").json()["by_model"]["small"]["tokens"],
        12
    );
    scratch
        .write("skills/demo/new.md", "")
        .run("install --dir skills --to installed")
        .printed(0, &["update demo"]);
    scratch.run(PACK).ok();
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_changes_neither_pack_nor_install() {
    let scratch = Scratch::odd();
    for line in [PACK, "install --dir skills --to agent"] {
        scratch.write("skills/team/beta/large", "").run(line).ok();
        let before = scratch.write("skills/team/beta/large", vec![0; 1 << 20]).snapshot("");
        // A limit on file size stands in for a full disk, which only root could mount.
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {line}"),
            env!("CARGO_BIN_EXE_skillbake"),
        ]);
        let output = shell.current_dir(scratch.path("")).output().unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("cannot write")
        );
        assert_eq!(scratch.snapshot(""), before);
    }
}
#[cfg(unix)]
#[test]
fn only_our_own_unedited_output_is_replaced_and_it_keeps_its_permissions() {
    let scratch = Scratch::odd();
    scratch.write("alpha/SKILL.md", "A namesake.").write("skills/alpha/__pypackages__/x.py", "");
    scratch.run(PACK).noted(0, &["drops __pypackages__/x.py"]);
    Pack::new(&ODD).write(scratch.path("dist/pack")).unwrap();
    let index = scratch.read("pack/index.json");
    for (from, to) in [("0.0.0", "9.9.9"), ("\"source\"", "\"mine\": 1, \"source\"")] {
        scratch.write("pack/index.json", index.replace(from, to));
        scratch.run("verify pack").printed(1, &["changed: index.json"]);
        scratch.run(PACK).noted(1, &["changed: index.json"]);
    }
    let manifest = "manifest --dir skills --out m.json";
    for json in [
        r#"{"name": "mine", "version": "1.0.0", "skills": []}"#,
        r#"{"version": "1.0.0", "skills": ["./skills"]}"#,
    ] {
        scratch.write("m.json", json).run(manifest).noted(1, &["is no manifest"]);
    }
    scratch.write("m.json", "").write("pack/index.json", index.replace('\n', "\r\n"));
    for (line, target, mode) in [(PACK, "pack", 0o750), (manifest, "m.json", 0o600)] {
        scratch.chmod(target, mode);
        scratch.run(line).ok();
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&scratch.path(target).metadata().unwrap()) & 0o777,
            mode
        );
    }
}
#[test]
fn a_file_that_git_ignores_is_pointed_out() {
    let scratch = Scratch::odd();
    scratch.write(".gitignore", "*.log\n").write("skills/team/beta/run.log", "").git("init -q");
    assert_eq!(
        scratch
            .run(PACK)
            .noted(0, &["team/beta/run.log is in the pack"])
            .stderr
            .matches("warning")
            .count(),
        1
    );
}

#[cfg(unix)]
#[test]
fn line_ends_that_git_changed_are_named_with_their_cure() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "").write("skills/a/run.sh", "#!/bin/sh\n").git("init -q");
    scratch.run("init").printed(0, &["`skills/** -text`"]);
    scratch.run("pack --out dist/pack").noted(0, &["`dist/pack/** -text`"]);
    scratch.git("add .");
    scratch.git("commit -qm x");
    scratch.git("clone -q -c core.autocrlf=true . windows");
    scratch
        .run("verify windows/dist/pack")
        .printed(1, &["SKILL.md (line ends)"])
        .noted(1, &["core.autocrlf", "`dist/pack/** -text`"]);
    scratch.run("check windows").printed(0, &["core.autocrlf"]);
    assert_eq!(
        scratch.write(".gitattributes", "dist/pack/** -text").run("pack --out dist/pack").stderr,
        ""
    );
}
