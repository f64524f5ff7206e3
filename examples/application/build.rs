//! Has Cargo notice added skills.

fn main() {
    println!("cargo::rerun-if-changed=skills");
    println!("cargo::rerun-if-changed=guides");
}
