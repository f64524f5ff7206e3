//! Compiles the Rust examples of docs/, as a reader would type them.
#![cfg(doctest)]

#[doc = include_str!("../../docs/command-lines.md")]
mod command_lines {}
#[doc = include_str!("../../docs/embedding.md")]
mod embedding {}
#[doc = include_str!("../../docs/servers.md")]
mod servers {}
