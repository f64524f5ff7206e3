//! The command line over an embedded tree.

static SKILLS: skills_runtime::Catalog = skills_runtime::include_skills!("$BAKED_TREE");

fn main() -> std::process::ExitCode {
    skillbake::main(&SKILLS)
}
