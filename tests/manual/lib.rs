//! Compiles the Rust examples of docs/, as a reader would type them.
#![cfg(doctest)]

#[doc = include_str!("../../docs/baking.md")]
mod baking {}
#[doc = include_str!("../../docs/command-lines.md")]
mod command_lines {}
#[doc = include_str!("../../docs/embedding.md")]
mod embedding {}
#[doc = include_str!("../../docs/in-step.md")]
mod in_step {}
#[doc = include_str!("../../docs/libraries.md")]
mod libraries {}
#[doc = include_str!("../../docs/other-sdks.md")]
mod other_sdks {}
#[doc = include_str!("../../docs/recipes.md")]
mod recipes {}
#[doc = include_str!("../../docs/rmcp.md")]
mod rmcp {}
