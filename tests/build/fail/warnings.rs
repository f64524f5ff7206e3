#![deny(warnings)]

pub static SKILLS: skills_runtime::Catalog = skills_runtime::include_skills!("$TREES/warnings");

fn main() {}
