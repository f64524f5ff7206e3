use skills_runtime::{Catalog, include_skill, include_skills};

static WRONG: Catalog = include_skills!("$TREES/first", routing = "atuo", version = "1.2");
static NESTED: Catalog = include_skills!("$TREES/first", rules = { broken-lnk = "allow" });
static TWICE: Catalog = include_skills!("$TREES/first", name = "a", name = "b");
static COMPUTED: Catalog = include_skills!("$TREES/first", version = env!("CARGO_PKG_VERSION"));
static TREE_FILES: Catalog = include_skills!("$TREES/first", files = ["a"]);
static NO_FILE: Catalog = include_skill!("$TREES/../../fixtures/drop-in/two.md", files = ["mor.md"]);
static ABOVE: Catalog = include_skill!("$TREES/../../fixtures/drop-in/two.md", files = ["../a"]);

fn main() {}
