use skills_runtime::{Catalog, include_skills};

static SKILLS: Catalog = include_skills!("$TREES/wire-budgets");

fn main() {
    let _ = SKILLS.skills();
}
