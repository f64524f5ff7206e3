//! How fast search is, and how often it is right.

use bm25::{Document, Language, SearchEngine, SearchEngineBuilder};
use skills_compiler::Source;
use skills_runtime::Catalog;

use crate::{medians, time, tree};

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
}

pub fn relevance() {
    let Some(corpus) = std::env::var_os("BENCH_CORPUS") else {
        return println!(
            "NOT MEASURED: set BENCH_CORPUS to the skills of github/awesome-copilot at ab7544d0"
        );
    };
    let catalog = tree::load(
        Source::new(corpus)
            .with_config(Some(concat!(env!("CARGO_MANIFEST_DIR"), "/data/corpus.toml").into())),
    );
    let engine = peer(&catalog);
    let rows: Vec<Vec<_>> = include_str!("../../data/requests.tsv")
        .lines()
        .map(|line| line.split('\t').collect())
        .collect();
    // Tuning must not see the other half.
    for half in ["tune", "report"].into_iter().take(if std::env::var_os("BENCH_TUNING").is_some() {
        1
    } else {
        2
    }) {
        for name in ["skillbake", "the bm25 crate"] {
            let rank = |row: &Vec<&str>| {
                assert!(row[2].split(' ').all(|skill| catalog.skill(skill).is_some()), "{row:?}");
                let found: Vec<_> = match name {
                    "skillbake" => {
                        catalog.search(row[1]).iter().map(|hit| hit.skill().name()).collect()
                    }
                    _ => engine.search(row[1], 10).iter().map(|hit| hit.document.id).collect(),
                };
                found
                    .iter()
                    .position(|skill| row[2].split(' ').any(|right| right == *skill))
                    .unwrap_or(usize::MAX)
            };
            let ranks: Vec<_> = rows.iter().filter(|row| row[0] == half).map(rank).collect();
            let [first, three, ten] =
                [1, 3, 10].map(|places| ranks.iter().filter(|rank| **rank < places).count());
            println!(
                "{half}, {name}: of {}, first {first}, in three {three}, in ten {ten}",
                ranks.len()
            );
        }
    }
}
