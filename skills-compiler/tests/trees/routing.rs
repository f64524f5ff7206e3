//! `routing = "auto"`, and what hosts make of installed skills.

use skills_compiler::Level;
use skills_core::Size;
use skills_core::description::{Description, Routing};
use skills_core::routing::{Entry, SHORTEST_SUMMARY, Step};
use skills_core::wording::Wording;

use crate::{ENTRY, Tree};

fn auto<'a>(entries: &'a [Entry<'a>], limits: Size) -> Description<'a> {
    let wording = Wording { name: "acme", ..Wording::default() };
    Description { wording, routing: Routing::Auto, limits, entries }
}

fn units(units: usize) -> Size {
    Size { units, bytes: usize::MAX, json_bytes: usize::MAX }
}

/// Each name or family's start, and its count.
fn items(text: &str) -> Vec<(&str, usize)> {
    let list = text.lines().nth(2).unwrap().split_once(": ").unwrap().1;
    let item = |item| match str::split_once(item, "* (") {
        Some((start, count)) => (start, count.trim_end_matches(')').parse().unwrap()),
        None => (item, 1),
    };
    list.split(", ").map(item).collect()
}

#[test]
fn any_names_fit_their_budgets_and_are_all_told_of_above_the_last_step() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (count, variety) = (1 + random.usize(..1 << (seed % 10)), random.usize(1..60));
        let word = |random: &mut fastrand::Rng| {
            let number = random.usize(..variety);
            format!("{}{number}", "w".repeat(number % 9))
        };
        let mut names =
            Vec::from_iter((0..count).map(|_| {
                Vec::from_iter((0..random.usize(1..5)).map(|_| word(&mut random))).join("-")
            }));
        names.sort();
        names.dedup();
        let pieces = ["word ", "\"q\" ", "查询", "😀", "a-long-unbroken-word-", " "];
        let summaries = Vec::from_iter(names.iter().map(|_| {
            String::from_iter(
                (0..random.usize(1..30)).map(|_| pieces[random.usize(..pieces.len())]),
            )
        }));
        let entries = Vec::from_iter(names.iter().zip(&summaries).map(|(name, summary)| Entry {
            name,
            summary,
            is_fallback: random.u8(..5) > 0,
        }));
        let limits = Size {
            units: random.usize(240..4100),
            bytes: random.usize(240..9000),
            json_bytes: random.usize(1170..7000),
        };
        let description = auto(&entries, limits);
        let (step, text) = description.render();
        let unfolded = description.unfolded_step();
        let merged = skills_core::render(|text| description.write_unfolded(text, unfolded));
        for (step, text) in [(step, &text), (unfolded, &merged)] {
            let size = Size::of(text);
            let surface = Wording { step, ..description.wording }.surface(size);
            assert!(
                size.units <= limits.units
                    && size.bytes <= limits.bytes
                    && surface <= limits.json_bytes,
                "seed {seed}: {text}"
            );
        }
        seen.insert(step);
        for entry in &entries {
            let is_told = match step {
                Step::Lines => {
                    let line = text.split_once(&format!("\n- {}: ", entry.name)).unwrap().1;
                    let line = line.split('\n').next().unwrap();
                    let is_fair_cut = |kept: &str| {
                        entry.summary.starts_with(kept) && kept.chars().count() >= SHORTEST_SUMMARY
                    };
                    line == entry.summary
                        || (entry.is_fallback && line.strip_suffix("...").is_some_and(is_fair_cut))
                }
                Step::Names => items(&text).contains(&(entry.name, 1)),
                Step::Families => items(&text).iter().any(|&(label, count)| match count {
                    1 => label == entry.name,
                    _ => {
                        entry.name.starts_with(label)
                            && names.iter().filter(|name| name.starts_with(label)).count() == count
                    }
                }),
                _ => text.contains(&format!(" has {} skill", entries.len())),
            };
            assert!(is_told, "seed {seed}: {}: {text}", entry.name);
        }
        // The budgets that a report advises do reach their step.
        for (better, needs) in description.routing_status().better {
            assert!(auto(&entries, needs).render().0 <= better, "seed {seed}: {better:?}");
        }
    }
    assert_eq!(Vec::from_iter(seen), Step::ALL[..4]);
}

#[test]
fn the_largest_family_is_folded_and_the_others_keep_their_names() {
    let names = (0..28).map(|n| format!("gke-task-{n:02}"));
    let names = Vec::from_iter(["bq-load", "bq-query"].map(String::from).into_iter().chain(names));
    let entries =
        Vec::from_iter(names.iter().map(|name| Entry { name, summary: "", is_fallback: false }));
    let (step, text) = auto(&entries, units(270)).render();
    assert_eq!(step, Step::Families);
    assert_eq!(items(&text), [("bq-load", 1), ("bq-query", 1), ("gke-task-", 28)]);
    assert!(text.starts_with("Before you start a task, call search_skills"), "{text}");
}

#[test]
fn a_fallback_summary_is_cut_at_a_word_in_any_script_that_has_them() {
    for word in ["internationalisation", "générale", "презентацию"] {
        let summary = format!("{word} ").repeat(12);
        for cut in SHORTEST_SUMMARY..90 {
            let entry = Entry { name: "a", summary: &summary, is_fallback: true };
            let line = skills_core::render(|text| entry.write_line(text, cut));
            assert!(line.ends_with(&format!(" {word}...")), "{line}");
        }
    }
}

#[test]
fn an_oversized_list_still_fails_and_is_offered_auto() {
    let tree = (0..150).fold(Tree::demo(), |tree, n| tree.skill(&format!("s{n}")));
    tree.says("description-budget", "routing = \"auto\"");
    let tree = tree.settings("routing = 'auto'");
    tree.gives(&[]);
    tree.settings(&format!("routing = 'auto'\nintro = '{}'", "x".repeat(2000)))
        .says("description-budget", "shorten `intro`");
}

#[test]
fn taking_out_the_characters_that_listing_budget_names_is_just_enough() {
    for host in ["claude-code", "copilot-cli"] {
        let with = |spare: usize| {
            let skill = |tree: Tree, n: usize| {
                let length = 900 - spare / 30 - usize::from(n < spare % 30);
                let entry = crate::entry(&format!("s{n}"), "", "");
                tree.file(
                    &format!("s{n}/SKILL.md"),
                    entry.replace("Use for demos.", &"x".repeat(length)),
                )
            };
            (0..30).fold(Tree::empty(), skill).settings(&format!("hosts = ['{host}']"))
        };
        let help = with(0).findings()[0].help().to_owned();
        let excess: usize = help.split(' ').nth(1).unwrap().parse().unwrap();
        with(excess - 1).says("listing-budget", "only 29 of these 30 skills");
        with(excess).gives(&[]);
    }
}

#[test]
fn a_file_that_hosts_cut_once_installed_gets_one_finding() {
    let hosts = "hosts = ['codex', 'opencode', 'copilot-cli']";
    let tree = Tree::demo().body(&"word\n".repeat(8100)).settings(hosts);
    tree.says(
        "host-limit",
        "`codex` reads 40000 of its 40577 bytes; `opencode` reads 2000 of its 8106 lines",
    );
    assert_eq!((tree.findings()[0].path(), tree.findings()[0].level()), (ENTRY, Level::Error));

    Tree::demo().body(&"x".repeat(60_000)).settings(hosts).gives(&["host-limit"]);
    Tree::demo()
        .edited("Use for demos.", &"x".repeat(1500))
        .settings(hosts)
        .gives(&["long-description"]);

    let tree = Tree::demo()
        .file("demo/a.md", "x".repeat(20_481))
        .file("demo/assets/b.js", "x".repeat(99_000));
    tree.gives(&[]);
    let tree = tree.settings(hosts);
    tree.says("host-limit", "`copilot-cli` reads 20480 of its 20481 bytes");
    assert_eq!(tree.findings()[0].level(), Level::Warning);
}
