use skills_runtime::{Catalog, include_skills, merge_catalogs};

static FIRST: Catalog = include_skills!("$TREES/first");
static SECOND: Catalog = include_skills!("$TREES/second");
static DESCRIPTION: Catalog = include_skills!("$TREES/first", config = "$TREES/tight-description.toml");
static SURFACE: Catalog = include_skills!("$TREES/first", config = "$TREES/tight-surface.toml");
static INSTRUCTIONS: Catalog = include_skills!("$TREES/first", config = "$TREES/tight-instructions.toml");
static NESTED: Catalog = include_skills!("$TREES/second", config = "$TREES/nested-prefix.toml");

static A: Catalog = merge_catalogs!(FIRST, SECOND, SURFACE);
static B: Catalog = merge_catalogs!(DESCRIPTION, SECOND);
static C: Catalog = merge_catalogs!(SURFACE, SECOND);
static D: Catalog = merge_catalogs!(INSTRUCTIONS, SECOND);
static E: Catalog = merge_catalogs!(FIRST, NESTED);

static LINKED: Catalog = include_skills!("$TREES/linked", summary_fallback = true);
static F: Catalog = merge_catalogs!(FIRST, (LINKED, except = ["login"]));
static G: Catalog = merge_catalogs!(FIRST, (LINKED, except = ["logon"]));

fn main() {}
