//! Any request gives a file of the tables, or an error of bounded size.
#![no_main]

use skills_runtime::{Catalog, include_skills};

static ODD: Catalog = include_skills!("../tests/fixtures/odd");

libfuzzer_sys::fuzz_target!(|text: &str| {
    for opening in ["", "alpha/", "odd://skills/alpha/"] {
        match ODD.read(&format!("{opening}{text}")) {
            Ok(answer) => assert!(
                ODD.file(&answer.file().to_string())
                    .is_some_and(|file| file.uri() == answer.file().uri())
            ),
            Err(miss) => assert!(miss.to_string().len() < 2000),
        }
    }
    assert!(ODD.search(text).iter().all(|hit| hit.skill().is_routed() && hit.score().is_finite()));
});
