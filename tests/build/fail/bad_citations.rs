use skills_runtime::{Catalog, include_skills, skill};

static SKILLS: Catalog = include_skills!("$TREES/first");

fn main() {
    let _ = skill!(SKILLS, "deplyo");
    let _ = skill!(SKILLS, "deploy/references/rolback.md");
}
