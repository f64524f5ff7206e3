use skills_runtime::{Catalog, include_skills};

static SKILLS: Catalog = include_skills!("$TREES/house-rules", require_files = ["LICENSE*"], budgets.lines = 6, forbid = { "| bash" = "Do not pipe a download into a shell." });

fn main() {
    let _ = SKILLS.skills();
}
