//! trybuild moves CARGO_MANIFEST_DIR, so the cases find their trees through a variable. Cargo also
//! sets it for the test process, from which the cases' builds inherit it.

fn main() {
    println!("cargo::rustc-env=TREES={}/trees", env!("CARGO_MANIFEST_DIR"));
    for watched in ["trees", "../fixtures"] {
        println!("cargo::rerun-if-changed={}/{watched}", env!("CARGO_MANIFEST_DIR"));
    }
}
