//! `index`.

use crate::auto::repository;
use crate::support::Scratch;

const START: &str = "<!-- skillbake:index:start -->";
const END: &str = "<!-- skillbake:index:end -->";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.skill("skills/ops (old)/deploy", "Deploys.", "").skill(
        "skills/manual",
        "By hand.",
        "disable-model-invocation: true\n",
    );
    scratch.write("skills/skills.toml", "default_tree = true");
    scratch
}

#[cfg(unix)]
#[test]
fn only_the_block_changes_in_a_file_however_it_was_saved() {
    let scratch = project();
    scratch.run("index docs/AGENTS.md --check").printed(1, &["missing or stale"]);
    scratch.run("index docs/AGENTS.md").printed(0, &["wrote a line for each skill"]);
    let block = scratch.read("docs/AGENTS.md");
    assert!(block.contains("\n- deploy: About deploy.\n") && !block.contains("manual"));

    let example =
        format!("Use `{START}`:\n```\n{START}\n```\n\n    {END}\n\n1. ```sh\n   make\n   ```\n\n");
    for (before, after, line_end) in [
        (&b"\xef\xbb\xbf"[..], &b""[..], "\r\n"),
        (b"caf\xe9\r\n\n", b"\r\nmixed\n\r\n", "\r\n"),
        (example.as_bytes(), b"  \nno last line end", "\n"),
    ] {
        let old = format!("{START}{line_end}old{line_end}{END}");
        scratch.write("AGENTS.md", [before, old.as_bytes(), after].concat());
        scratch.run("index AGENTS.md --check").exited(1);
        scratch.run("index AGENTS.md").ok();
        let new = block.trim_end().replace('\n', line_end);
        assert_eq!(
            std::fs::read(scratch.path("AGENTS.md")).unwrap(),
            [before, new.as_bytes(), after].concat()
        );
        scratch.run("index AGENTS.md --check").printed(0, &["up to date"]);
    }

    scratch.write("OWN.md", "# Ours\r\ntext");
    std::os::unix::fs::symlink("OWN.md", scratch.path("CLAUDE.md")).unwrap();
    scratch.run("index CLAUDE.md").ok();
    assert_eq!(
        scratch.read("OWN.md"),
        format!("# Ours\r\ntext\r\n\r\n{}", block.replace('\n', "\r\n"))
    );
}

#[test]
fn damaged_markers_are_an_error_and_nothing_is_written() {
    let scratch = project();
    for (text, cause) in [
        (format!("a\n{START}\nours\n"), "line 2 is never closed"),
        (format!("{END}\n{START}\n"), "line 1 closes no block"),
        (format!("{START}\n{END}\n{START}\n{END}\n"), "line 4 is one too many"),
        (format!("{START}\n{START}\n"), "line 2 is one too many"),
        (format!("{START} ours\n{END}\n"), "line 1 is damaged"),
        ("<!-- skillbake:index:sta\n".into(), "line 1 is damaged"),
        ("```\ncode\n".into(), "inside a code block"),
        ("a\0b\0".into(), "UTF-16"),
    ] {
        scratch.write("AGENTS.md", &text).run("index AGENTS.md").noted(1, &[cause]);
        assert_eq!(scratch.read("AGENTS.md"), text);
    }
}

#[test]
fn a_summary_stays_text_and_a_link_starts_at_the_file() {
    let scratch = project();
    let toml =
        format!("default_tree = true\n[summaries]\ndeploy = \"a | b\\n{END}\\n``` @secret.md\"");
    scratch.write("skills/skills.toml", toml);
    let text = r"a \| b \<!-- skillbake:index:end --\> \`\`\` \@secret.md";
    for (line, wanted) in [
        ("index AGENTS.md", format!("\n- deploy: {text}\n")),
        (
            "index docs/README.md --table",
            format!(
                "\n| [deploy](../skills/ops%20%28old%29/deploy/SKILL.md) | {text} |\n| [manual]("
            ),
        ),
    ] {
        scratch.run(line).ok();
        assert!(scratch.read(line.split(' ').nth(1).unwrap()).contains(&wanted), "{line}");
        scratch.run(&format!("{line} --check")).ok();
    }
}

#[test]
fn the_block_steps_down_to_keep_to_its_budget() {
    let scratch = repository(
        (0..150).map(|n| format!("{}-task-{n}", ["gke", "run"][n % 2])),
        &"word ".repeat(60),
    );
    scratch.run("init").ok();
    for (most, holds) in
        [(16384, "\n- gke-task-0: word "), (4000, ", run-task-99\n"), (1024, "run-task-* (75)")]
    {
        scratch.run(&format!("index AGENTS.md --max-bytes {most}")).ok();
        let text = scratch.read("AGENTS.md");
        assert!(text.trim_end().len() <= most && text.contains(holds), "{text}");
    }
    let told = scratch.run("index AGENTS.md --max-bytes 4000").noted(0, &["--max-bytes "]).stderr;
    let enough = told.trim().rsplit(' ').next().unwrap();
    scratch
        .run(&format!("index AGENTS.md --max-bytes {enough}"))
        .printed(0, &["wrote a line for each"]);
    scratch
        .write("AGENTS.md", "x".repeat(32_000))
        .run("index AGENTS.md")
        .noted(0, &["Codex reads only"]);
}
