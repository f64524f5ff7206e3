//! Chooses the tree that the binary embeds, and has Cargo watch it.

use std::env;
use std::path::PathBuf;

fn main() {
    let setting = |name: &str| {
        println!("cargo::rerun-if-env-changed={name}");
        env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
    };
    let tree = setting("SKILLBAKE_SKILLS").unwrap_or_else(|| "skills".into());
    let config = setting("SKILLBAKE_CONFIG");

    println!("cargo::rustc-env=SKILLBAKE_BAKED_TREE={}", tree.display());
    println!("cargo::rustc-check-cfg=cfg(baked_config)");
    if let Some(config) = &config {
        println!("cargo::rustc-cfg=baked_config");
        println!("cargo::rustc-env=SKILLBAKE_BAKED_CONFIG={}", config.display());
    }
    // The tests embed these. The published crate has none, and a missing path would rebuild it always.
    for fixtures in ["tests/fixtures", "tests/build/trees"]
        .into_iter()
        .filter(|path| PathBuf::from(path).exists())
    {
        println!("cargo::rerun-if-changed={fixtures}");
    }
    for path in skills_compiler::Source::new(tree).with_config(config).watched_paths() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}
