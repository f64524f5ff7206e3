//! How fast search is, and how often it is right.

use std::path::Path;
use std::process::Command;

use bm25::{Document, Language, SearchEngine, SearchEngineBuilder};
use serde_json::Value;
use skills_compiler::Source;
use skills_runtime::Catalog;

use crate::serve::Session;
use crate::{example, medians, time, tree};

/// Stemmed BM25 without stop words, over name and description.
fn peer(catalog: &Catalog) -> SearchEngine<&'static str> {
    let documents = catalog.skills().map(|skill| {
        Document::new(
            skill.name(),
            format!("{} {}", skill.name().replace('-', " "), skill.description()),
        )
    });
    SearchEngineBuilder::with_documents(Language::English, documents).build()
}

pub fn speed() {
    let times = medians(7, 2, |contestant| {
        // A catalog's index is kept, so each round needs a catalog of its own.
        let catalog = tree::load(Source::new(tree::of(1000)));
        let queries: Vec<_> =
            catalog.skills().take(200).map(|skill| format!("demo {}", skill.summary())).collect();
        let mut engine = None;
        let mut search = |query: &str| match contestant {
            0 => assert!(!catalog.search(query).is_empty()),
            _ => {
                assert!(!engine.get_or_insert_with(|| peer(&catalog)).search(query, 10).is_empty())
            }
        };
        [
            time(|| search(&queries[0])) * 1e3,
            time(|| queries.iter().for_each(|query| search(query))) * 1e3 / 200.0,
        ]
    });
    for (name, [first, later]) in ["skillbake", "the bm25 crate"].iter().zip(times) {
        println!("{name}: first query {first:.1} ms, later ones {later:.3} ms");
    }
    let server = example("baked", 1000);
    let [first, memory] =
        medians(11, 1, |_| Session::start(Command::new(&server).arg("serve")).0.search())[0];
    println!(
        "a new server: first query {first:.1} ms, which adds {memory:.1} MB of private memory"
    );
}

/// Each request of a skill's own `evals/evals.json` that is meant for it.
fn publishers_requests(root: &Path, catalog: &Catalog) -> Vec<(String, Vec<&'static str>)> {
    let mut requests = Vec::new();
    for skill in catalog.skills() {
        let Ok(text) = std::fs::read_to_string(root.join(skill.folder()).join("evals/evals.json"))
        else {
            continue;
        };
        let file: Value = serde_json::from_str(&text).unwrap();
        for case in file.as_array().or(file["evals"].as_array()).into_iter().flatten() {
            if case.get("expected_skill").is_none_or(|name| name == skill.name())
                && case["should_trigger"] != false
            {
                let phrase = case["prompt"].as_str().or(case["question"].as_str()).unwrap();
                requests.push((phrase.to_owned(), vec![skill.name()]));
            }
        }
    }
    requests
}

/// Ours, for github/awesome-copilot.
fn labelled_requests() -> Vec<(String, Vec<&'static str>)> {
    let rows =
        include_str!("../../data/requests.tsv").lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split_once('\t').unwrap())
        .map(|(phrase, right)| (phrase.into(), right.split(' ').collect()))
        .collect()
}

pub fn relevance() {
    let trees = std::env::var_os("BENCH_CORPUS")
        .expect("set BENCH_CORPUS to trees of skills, as docs/performance.md says");
    std::env::split_paths(&trees).for_each(|root| rank_all(&root));
}

fn rank_all(root: &Path) {
    let catalog = tree::load(Source::new(root));
    let engine = peer(&catalog);
    let own = Some(publishers_requests(root, &catalog)).filter(|own| !own.is_empty());
    let requests = own.unwrap_or_else(labelled_requests);
    for name in ["skillbake", "the bm25 crate"] {
        let rank = |(phrase, right): &(String, Vec<&str>)| {
            assert!(
                right.iter().all(|skill| catalog.skill(skill).is_some()),
                "the tree lacks {right:?}"
            );
            let found: Vec<_> = match name {
                "skillbake" => {
                    catalog.search(phrase).iter().map(|hit| hit.skill().name()).collect()
                }
                _ => engine.search(phrase, 10).iter().map(|hit| hit.document.id).collect(),
            };
            found.iter().position(|skill| right.contains(skill)).unwrap_or(usize::MAX)
        };
        let ranks: Vec<_> = requests.iter().map(rank).collect();
        let [first, three] =
            [1, 3].map(|places| ranks.iter().filter(|rank| **rank < places).count());
        let skills = catalog.skills().len();
        println!(
            "{}, {skills} skills, {name}: of {}, first {first}, in three {three}",
            root.display(),
            ranks.len()
        );
    }
}
