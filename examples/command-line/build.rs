//! Has Cargo notice a file that is added to the tree.

fn main() {
    println!("cargo::rerun-if-changed=skills");
}
