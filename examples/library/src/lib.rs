//! A library that ships the skills for using it.
#![no_std]

use skills_runtime::{Catalog, include_skills};

/// For applications to serve, alone or merged with their own.
pub static SKILLS: Catalog = include_skills!("skills");

#[test]
fn skills_are_fresh() {
    skills_runtime::assert_fresh!(SKILLS, "skills");
}
