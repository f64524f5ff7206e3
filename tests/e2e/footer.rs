//! `budgets.footer`.

use skills_runtime::tools::Tools;

use crate::support::Scratch;

fn crowded(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    let entry = "---\nname: big\ndescription: d\nmetadata:\n  summary: s\n---\n";
    let cited = format!("See [one](<{folder}f 300.md>), then {folder}f%20007.md.\n");
    scratch.write("skills/big/SKILL.md", entry.to_owned() + &cited);
    (0..412).for_each(|n| _ = scratch.write(&format!("skills/big/{folder}f {n:03}.md"), "x"));
    for other in ["references/api.md", "scripts/a.sh", "scripts/b.sh"] {
        scratch.write(&format!("skills/big/{other}"), "other");
    }
    scratch
}

/// Follows every page.
fn listed(tools: &Tools, request: &str) -> Vec<String> {
    let reply =
        tools.call("read_skill", &serde_json::json!({"skill_name": request}).to_string()).unwrap();
    assert!(!reply.is_error(), "{}", reply.text());
    let lines = reply.text().lines().filter_map(|line| line.strip_prefix("- ")).map(String::from);
    let next =
        reply.text().split_once("[more: pass ").and_then(|(_, rest)| rest.split_once(" to read"));
    lines.chain(next.map(|(next, _)| listed(tools, next)).unwrap_or_default()).collect()
}

#[test]
fn the_largest_folder_is_folded_and_can_be_listed() {
    let scratch = crowded("references/api/");
    assert_eq!(listed(&Tools::new(&scratch.catalog()), "big").len(), 415);
    scratch.run("read big/references/api --dir skills").printed(0, &["other"]);
    scratch.run("read big/scripts/ --dir skills").noted(1, &["Unknown document"]);

    scratch.write("skills/skills.toml", "[budgets]\nfooter = 2000");
    for tools in [Tools::new(&scratch.catalog()), Tools::new(&scratch.catalog()).page_bytes(420)] {
        let folded = [
            "references/api.md",
            "references/api/ (412 files)",
            "references/api/f 007.md",
            "references/api/f 300.md",
            "scripts/a.sh",
            "scripts/b.sh",
        ];
        assert_eq!(listed(&tools, "big"), folded.map(|path| format!("big/{path}")));
        let all = Vec::from_iter((0..412).map(|n| format!("big/references/api/f {n:03}.md")));
        for request in [
            "big/references/api/",
            "big/references/api/ (412 files)",
            "skill://big/references/api/",
        ] {
            assert_eq!(listed(&tools, request), all, "{request}");
        }
    }
    scratch.run("read big/references/api --dir skills").printed(0, &["other"]);
    scratch
        .run("read big/scripts --dir skills")
        .printed(0, &["- big/scripts/a.sh\n- big/scripts/b.sh\n"]);
}

#[test]
fn a_footer_keeps_to_its_budget_even_with_files_beside_skill_md() {
    for (folder, limit) in [("", 2000), ("", 230), ("references/api/", 260), ("a/b/c/", 300)] {
        let scratch = crowded(folder);
        scratch.write("skills/skills.toml", format!("[budgets]\nfooter = {limit}"));
        let row = &scratch.run("budget --json --dir skills").json()["budgets"][6];
        assert!(row["name"] == "footer" && row["left"].as_i64().unwrap() >= 0, "{row}");
        let tools = Tools::new(&scratch.catalog());
        let unfold = |line: String| {
            if line.ends_with(" files)") { listed(&tools, &line) } else { vec![line] }
        };
        let reached = listed(&tools, "big").into_iter().flat_map(unfold);
        assert_eq!(std::collections::BTreeSet::from_iter(reached).len(), 415);
    }
}
