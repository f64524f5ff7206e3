use skills_runtime::{Catalog, include_skills, within_budget};

static SKILLS: Catalog = include_skills!("$TREES/first", config = "$TREES/tight-instructions.toml");
const LONG: &str = match str::from_utf8(&[b'x'; 2049]) {
    Ok(text) => text,
    Err(_) => "",
};

const DESCRIPTION: &str = within_budget!(SKILLS, description = LONG);
const INSTRUCTIONS: &str = within_budget!(SKILLS, instructions = "Short, but shared.");

fn main() {}
