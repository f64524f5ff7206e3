//! Chooses the tree of the `baked` example.

fn main() {
    let tree = std::env::var("BENCH_BAKE").unwrap_or_else(|_| "../skills".into());
    println!("cargo::rerun-if-env-changed=BENCH_BAKE");
    println!("cargo::rerun-if-changed={tree}");
    println!("cargo::rustc-env=BAKED_TREE={tree}");
}
