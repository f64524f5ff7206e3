//! The floor for any start-up.

fn main() {}
