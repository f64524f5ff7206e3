//! `routing = "auto"`, from `init` to the wire.

use serde_json::json;
use skills_runtime::mcp::WithSkills;
use skills_runtime::tools::Tools;
use skills_runtime::{Catalog, include_skills, merge_catalogs};

use crate::client::Client;
use crate::support::{Scratch, each};

static AUTO: Catalog =
    include_skills!("tests/build/trees/second", config = "tests/fixtures/auto.toml");
static FIRST: Catalog = include_skills!("tests/build/trees/first");

/// A repository of skills without summaries.
pub fn repository(names: impl IntoIterator<Item = String>, description: &str) -> Scratch {
    let scratch = Scratch::new();
    for name in names {
        let entry = format!("---\nname: {name}\ndescription: {description}\n---\n");
        scratch.write(&format!("skills/{name}/SKILL.md"), entry);
    }
    scratch
}

#[test]
fn init_gives_28_skills_a_line_each_whatever_their_names_and_script() {
    for description in
        ["Short. ".to_owned() + &"some more words ".repeat(30), "查询天气".repeat(100)]
    {
        let scratch =
            repository((0..28).map(|n| format!("{}{n:02}", "n".repeat(62))), &description);
        scratch.run("init").printed(0, &["routing step: lines"]);
        let catalog = scratch.catalog();
        let lines = catalog.tool_description().lines().filter_map(|line| line.strip_prefix("- "));
        assert_eq!(lines.filter(|line| line.chars().count() > 66 + 60).count(), 28);
        assert!(!catalog.is_searched());
    }
}

#[test]
fn init_raises_the_budgets_only_for_a_better_step_and_commands_name_the_next() {
    for (count, step, is_raised) in
        [(5, "lines", false), (30, "lines", true), (100, "names", false), (250, "names", true)]
    {
        let scratch =
            repository((0..count).map(|n| format!("skill-{n}")), &"Long words. ".repeat(20));
        let said = format!("routing step: {step}");
        scratch.run("init").printed(0, &[&said]);
        assert_eq!(scratch.read("skills/skills.toml").contains("description = 4096"), is_raised);
        for command in ["check --deny-warnings", "budget"] {
            let advice = scratch.run(command).printed(0, &[&said]).stdout;
            assert_eq!(
                advice.contains("for a line for each skill, set `budgets.description = "),
                step != "lines"
            );
        }
        let report = scratch.run("budget --json").json();
        assert_eq!(report["routing"]["step"], step);
        assert_eq!(report["hosts"][0]["skills_named"], count);
        assert_eq!(report["hosts"][1]["installed_described"], 0);
        assert_eq!(report["hosts"][2]["installed_described"], count);
    }
}

#[test]
fn hiding_skills_reaches_a_better_step_and_never_names_them() {
    let names = (0..300).map(|n| format!("{}-task-{n}", ["gke", "run", "sql"][n % 3]));
    let scratch = repository(names, "Does it.");
    scratch.write("skills/skills.toml", "routing = 'auto'\nsummary_fallback = true");
    let all = Tools::new(&scratch.catalog());
    assert!(all.definitions()[0].description().contains("-task-* (100)"));
    assert!(all.instructions("").contains(": gke-task-* (100), "), "{}", all.instructions(""));
    let miss = all.call("read_skill", r#"{"skill_name":"sql-task-* (100)"}"#).unwrap();
    assert!(miss.text().lines().skip(1).take(100).all(|line| line.starts_with("- sql-task-")));

    let few = all.clone().hiding(|skill| !skill.name().ends_with("-7"));
    let [read] = &few.definitions()[..] else { panic!("search_skills is still listed") };
    assert!(read.description().contains(":\n- run-task-7: Does it.\n\n"));
    assert!(few.instructions("").contains("before a task: run-task-7. "));
    assert!(few.call("search_skills", "{}").is_none());
    assert!(!few.call("read_skill", r#"{"skill_name":"x"}"#).unwrap().text().contains("search"));
}

#[test]
fn a_merged_catalog_takes_its_own_step_at_compile_time() {
    static NAMES: Catalog = merge_catalogs!(AUTO, FIRST, crate::support::ODD);
    static COUNT: Catalog = merge_catalogs!(
        include_skills!("tests/build/trees/second", config = "tests/fixtures/auto-tight.toml"),
        FIRST
    );
    const { assert!(!AUTO.is_searched() && NAMES.is_searched()) };
    let names =
        Vec::from_iter(NAMES.skills().filter(|skill| skill.is_routed()).map(|skill| skill.name()));
    assert!(NAMES.tool_description().contains(&names.join(", ")), "{}", NAMES.tool_description());
    assert!(COUNT.tool_description().contains(" skills\n\n"), "{}", COUNT.tool_description());
}

#[test]
fn guides_that_take_a_catalog_to_names_bring_a_search_that_works() {
    let server = crate::wrapper::host().with_skills(&AUTO).with_guides(&FIRST, |_| true);
    let mut client = Client::in_process(server.with_guides(&crate::support::ODD, |_| true));
    assert!(
        each(&client.result("tools/list", json!({}))["tools"], "name").contains(&"search_skills")
    );
    assert!(
        client.call("search_skills", json!({"query": "deploy"})).unwrap().contains("- deploy: ")
    );
}

#[test]
fn a_watched_tree_steps_down_as_it_grows() {
    let scratch = Scratch::new();
    scratch.run("new first --summary One. --description One.").ok();
    let watched = skills_runtime::Source::new(scratch.path("skills"));
    let watched = skills_runtime::Watched::start(watched, |_| {}).unwrap();
    assert!(!watched.current().get().is_searched());
    (0..120).for_each(|n| _ = scratch.skill(&format!("skills/skill-{n}"), "More.", ""));
    crate::support::until(|| {
        watched.current().get().tool_description().contains("121 skills: first, ")
    });
}
