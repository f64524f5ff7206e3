//! Has Cargo notice added skills.

fn main() {
    println!("cargo::rerun-if-changed=skills");
}
