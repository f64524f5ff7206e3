use skills_runtime::{Catalog, include_skills, merge_catalogs, skill, within_budget};

static BAD: Catalog = include_skills!("$TREES/bad-yaml");
static GOOD: Catalog = include_skills!("$TREES/second");
static ALL: Catalog = merge_catalogs!(GOOD, BAD);

fn main() {
    let _ = (skill!(ALL, "deploy"), within_budget!(BAD, description = "Fine."));
}
