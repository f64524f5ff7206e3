use skills_runtime::{Catalog, include_skills};

static UNSET: Catalog = include_skills!("$NO_SUCH_VARIABLE/skills");
static MISSPELT: Catalog = include_skills!("$TREES/first", confg = "skills.toml");
static NO_PATH: Catalog = include_skills!(skills);

fn main() {}
