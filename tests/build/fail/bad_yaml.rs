use skills_runtime::{Catalog, include_skills};

static SKILLS: Catalog = include_skills!("$TREES/bad-yaml");

fn main() {
    let _ = SKILLS.skills();
}
