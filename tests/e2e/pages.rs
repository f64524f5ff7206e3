use serde_json::json;
use skills_core::Limits;
use skills_core::hosts::HOSTS;
use skills_runtime::tools::Tools;

use crate::client::Client;
use crate::support::{ODD, Scratch};

fn ask(tools: &Tools, request: &str) -> String {
    tools.call("read_skill", &json!({"skill_name": request}).to_string()).unwrap().text().into()
}

/// Every page without its last line, each held against `room`.
fn pages(tools: &Tools, request: &str, limits: Limits) -> Vec<String> {
    let (mut pages, mut request) = (Vec::new(), request.to_owned());
    loop {
        let page = ask(tools, &request);
        assert!(limits.after(&page).is_some(), "{limits:?}: {page}");
        let Some((kept, next)) = page.rsplit_once("\n\n[more: pass ") else {
            pages.push(page);
            return pages;
        };
        request = next.strip_suffix(" to read_skill]").unwrap().into();
        pages.push(kept.into());
    }
}

fn joined(pages: &[String]) -> String {
    pages.iter().map(|page| page.split_once("]\n\n").unwrap().1).collect()
}

#[test]
fn pages_join_to_the_file_for_any_text_and_size_and_no_offset_panics() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(11));
    let pieces =
        ["word", " ", "\n", "\r\n", "\"", "\\", "\u{1}", "查", "😀", "é", "\u{3000}", "\t"];
    let texts: Vec<String> = (0..60)
        .map(|index| {
            let chosen = random.choose_multiple(pieces, 1 + index % 6);
            (0..random.usize(..if index % 10 == 0 { 40_000 } else { 1500 }))
                .map(|_| chosen[random.usize(..chosen.len())])
                .collect()
        })
        .collect();
    for (index, text) in texts.iter().enumerate() {
        scratch.write(&format!("skills/a/{index}.txt"), text);
    }
    let (catalog, mut cut) = (scratch.skill("skills/a", "d", "").catalog(), 0);
    for (index, text) in texts.iter().enumerate() {
        let (request, bytes) = (format!("a/{index}.txt"), random.usize(256..3000));
        let hosts = HOSTS
            .iter()
            .filter_map(|host| host.mcp)
            .map(|mcp| (Tools::new(&catalog).for_client(mcp.client), mcp.result));
        for (tools, limits) in hosts
            .chain([(Tools::new(&catalog).page_bytes(bytes), Limits { bytes, ..Limits::NONE })])
        {
            let pages = pages(&tools, &request, limits);
            assert_eq!(&joined(&pages), text);
            assert_eq!(
                pages[0].contains(&format!("all {} bytes before you act", text.len())),
                pages.len() > 1
            );
            cut += usize::from(pages.len() > 1);
            for offset in [random.usize(..text.len() + 9), text.len(), usize::MAX] {
                assert!(limits.after(&ask(&tools, &format!("{request}#from={offset}"))).is_some());
            }
        }
    }
    assert!(cut > 30, "{cut}");
}

#[test]
fn a_page_ends_after_a_line_else_a_space_and_a_real_name_wins() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "").write("skills/a/lines", "one two\n".repeat(99));
    scratch
        .write("skills/a/words", "word ".repeat(200))
        .write("skills/a/words#from=5", "Named so.");
    let tools = Tools::new(&scratch.catalog()).page_bytes(300);
    for (request, end) in [("a/lines", "two\n"), ("a/words", "word ")] {
        assert!(pages(&tools, request, Limits::NONE).iter().all(|page| page.ends_with(end)));
    }
    assert!(ask(&tools, "a/words#from=5").ends_with("Named so."));
    assert!(ask(&tools, "a/lines#from=x").contains("with the number"));
    assert!(ask(&tools, "a/lines#from=793").contains("past the end"));
}

#[test]
fn footers_misses_and_results_fit_a_page_and_lead_to_the_rest() {
    let scratch = Scratch::new();
    let paths: Vec<_> = (100..611).map(|n| format!("a/references/file-{n}.md")).collect();
    paths.iter().for_each(|path| _ = scratch.write(&format!("skills/{path}"), ""));
    (0..40).for_each(|n| _ = scratch.skill(&format!("skills/skill-number-{n}"), "d", ""));
    scratch
        .skill("skills/a", "d", "")
        .write("skills/skills.toml", "routing = 'search'\npage_bytes = 600");
    let (tools, limits) = (Tools::new(&scratch.catalog()), Limits { bytes: 600, ..Limits::NONE });
    let listed = |request: &str| {
        let text = pages(&tools, request, limits).join("\n");
        let mut lines: Vec<_> =
            text.lines().filter_map(|line| line.strip_prefix("- ")).map(str::to_owned).collect();
        lines.sort();
        lines
    };
    assert_eq!(listed("a"), paths);
    assert_eq!(listed("a/none")[1..], paths);
    assert_eq!(listed("nobody").len(), 41);
    let results =
        tools.call("search_skills", r#"{"query": "", "limit": "100", "offset": 2.0}"#).unwrap();
    let shown = results.text().matches("\n- ").count();
    assert!(
        results.text().len() <= 600 && results.text().ends_with(&format!("offset {}.", shown + 2))
    );
    assert!(tools.call("search_skills", r#"{"limit": 2.5}"#).unwrap().is_error());
    scratch
        .write("skills/skills.toml", "page_bytes = 256\nrouting = 'search'")
        .write(&format!("skills/skill-number-1/{}", "x".repeat(99)), "");
    scratch.run("check").printed(1, &["leaves no room", "write at least"]);
}

#[test]
fn only_hosts_that_we_know_get_pages() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "").write("skills/a/big.md", "A line.\n".repeat(9000));
    let whole = scratch.run("read a/big.md --dir skills").ok();
    let mut client = Client::spawn(&mut scratch.command("serve --dir skills"));
    let list = client.result("tools/list", json!({}));
    assert_eq!(list["tools"][0]["_meta"]["anthropic/alwaysLoad"], true);
    assert_eq!(client.read_skill("a/big.md").unwrap(), whole);
    client.meta["io.modelcontextprotocol/clientInfo"]["name"] = "copilot-cli".into();
    assert!(client.read_skill("a/big.md").unwrap().len() <= 20_000);
    assert_eq!(client.result("tools/list", json!({})), list);
    client.close();
    let views = scratch.run("budget --dir skills --json").json()["hosts"].clone();
    let pages: Vec<_> = views
        .as_array()
        .unwrap()
        .iter()
        .map(|view| (view["pages"].as_u64().unwrap(), view["skills_named"].as_u64().unwrap()))
        .collect();
    assert_eq!(pages, [(1, 1), (3, 1), (2, 1), (4, 1), (5, 1)]);
}

#[test]
fn a_prefix_is_in_all_wording() {
    let scratch = Scratch::odd();
    scratch.write(
        "skills/skills.toml",
        "tool_prefix = 'acme'\nrouting = 'search'\npage_bytes = 400\nalways_load = false",
    );
    let tools = Tools::new(&scratch.catalog());
    let call = |tool: &str, arguments: &str| tools.call(tool, arguments).unwrap().text().to_owned();
    let mut all: String = tools.definitions().iter().map(|tool| tool.to_json()).collect();
    for request in ["alpha", "beta", "gone", "alpha#from=300"] {
        all += &call("acme_read_skill", &json!({"skill_name": request}).to_string());
    }
    all += &(call("acme_search_skills", "") + &tools.instructions(""));
    for tool in ["read_skill", "search_skills"] {
        assert_eq!(
            all.matches(tool).count(),
            all.matches(&format!("acme_{tool}")).count(),
            "{all}"
        );
        assert!(tools.call(tool, "{}").is_none());
    }
    assert!(!all.contains("alwaysLoad"));
}

#[test]
fn the_first_line_names_the_skills_within_the_budget() {
    let scratch = Scratch::new();
    (10..40).for_each(|n| _ = scratch.skill(&format!("skills/billing-task-{n}"), "d", ""));
    let start = |own: &str| {
        Tools::new(&scratch.catalog())
            .instructions(own)
            .lines()
            .next()
            .unwrap()
            .chars()
            .take(250)
            .collect::<String>()
    };
    assert!(
        start("").starts_with("Skills to read with read_skill before a task: billing-task-10, ")
            && start("").contains(" and 19 more.")
    );
    let wordy = format!("Acme's own words. {}", "More. ".repeat(99));
    assert!(start(&wordy).contains("billing-task-10") && start(&wordy).contains(&wordy[..120]));
    scratch.write("skills/skills.toml", "routing = 'search'\nintro = 'Runbooks of Acme.'");
    assert!(start("").contains("search_skills and read_skill on the 30 skills of the catalog skills: Runbooks of Acme, billing, task."));
    for spare in 0..90 {
        let own = "x".repeat(2048 - ODD.instructions().len() - 2 - spare);
        let served = Tools::new(&ODD).instructions(&own);
        assert!(
            served.len() <= 2048 && served.contains(&own) && served.ends_with(ODD.instructions())
        );
    }
}
