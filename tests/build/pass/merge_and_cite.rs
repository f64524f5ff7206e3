#![deny(warnings)]

use skills_runtime::{Catalog, File, ReadError, ReadErrorKind, include_skills, merge_catalogs, skill, within_budget};

static FIRST: Catalog = include_skills!("${TREES}/first",);
static SECOND: Catalog = include_skills!("$TREES/second");
static BOTH: Catalog = merge_catalogs!(FIRST, SECOND);
static ALL: Catalog = merge_catalogs!(BOTH, include_skills!("$TREES/../../fixtures/odd"));
const ROLLBACK: File = skill!(ALL, "deploy/references/rollback.md");

fn main() {
    let names: Vec<_> = ALL.skills().map(|skill| skill.name()).collect();
    assert_eq!(names, ["alpha", "audit", "beta", "deploy", "manual", "triage", "zoom"]);
    assert!(BOTH.tool_description().contains("first:\n- audit: Audit.\n- deploy: Deploy.\n- triage: Find the cause of an alert.\n- zoom: Zoom.\n"));
    assert!(BOTH.instructions().ends_with("for it.\n\nFrom the first.\n\nFrom the second."));
    assert_eq!(merge_catalogs!(FIRST).tool_description(), FIRST.tool_description());
    assert!(!ALL.tool_description().contains("manual"));

    assert_eq!((ROLLBACK.text(), ROLLBACK.uri()), (Some("Steps.\n"), "skill://deploy/references/rollback.md"));
    assert_eq!(ALL.read("two://skills/audit/SKILL.md").unwrap().file().uri(), skill!(ALL, "audit").uri());
    assert_eq!(ALL.read("skill://audit/SKILL.md").unwrap_err().kind(), ReadErrorKind::UnknownSkill);
    let _: Box<dyn std::error::Error + Send + Sync + 'static> = Box::<ReadError>::new(ALL.read("nope").unwrap_err());
    assert_eq!(within_budget!(ALL, description = "Fits."), "Fits.");
}
