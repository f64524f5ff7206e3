//! The `skillbake` binary: the command line over the tree that build.rs chose.

use skills_runtime::{Catalog, include_skills};

#[cfg(not(baked_config))]
static SKILLS: Catalog = include_skills!("$SKILLBAKE_BAKED_TREE");
#[cfg(baked_config)]
static SKILLS: Catalog =
    include_skills!("$SKILLBAKE_BAKED_TREE", config = "$SKILLBAKE_BAKED_CONFIG");

fn main() -> std::process::ExitCode {
    skillbake::stock_main(&SKILLS, env!("SKILLBAKE_BAKED_TREE") == "skills")
}
