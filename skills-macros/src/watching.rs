//! Whether Cargo will notice a file that is added to the tree.

use std::path::{Path, PathBuf};
use std::{env, fs};

use skills_compiler::__private::Tables;

use crate::arguments::PathArgument;

/// What to change in build.rs, if anything.
pub fn advice(tree: &PathArgument, is_single: bool, tables: &Tables) -> Option<String> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let package = std::path::absolute(&package).unwrap_or(package);
    let real = |path: &Path| package.join(path).canonicalize().unwrap_or_else(|_| path.to_owned());
    let written = Path::new(&tree.expanded);
    let root = written.parent().filter(|_| is_single).unwrap_or(written);
    // Cargo's own output lies in the crate's folder, so watching that would rebuild every time.
    let is_whole_crate = !is_single && real(&package).starts_with(real(root));
    let below = |folder: &String| root.join(folder).display().to_string().replace('\\', "/");
    let mut folders = match is_single || is_whole_crate {
        true => tables.folders.iter().map(below).collect(),
        false => vec![tree.expanded.clone()],
    };
    folders.extend(tables.shared.iter().map(below));

    // Cargo sets OUT_DIR only for a crate with a build script.
    let Some(out) = env::var_os("OUT_DIR").map(PathBuf::from) else {
        let is_needed = is_whole_crate || !folders.is_empty();
        return is_needed.then(|| add_lines(if is_whole_crate { &[] } else { &folders }));
    };
    let named = named_by_build_script(&out, &package)?;
    if let Some(path) = named.iter().flatten().find(|path| real(&out).starts_with(real(path))) {
        let message = "which holds Cargo's own output, so every build is done again. Remove that \
                       line: a build script that names nothing has Cargo watch the crate's sources";
        return is_whole_crate.then(|| format!("build.rs watches `{}`, {message}", path.display()));
    }
    let watched = [named.unwrap_or(vec![package.clone()]), vec![out]].concat();
    folders.retain(|folder| {
        !watched.iter().any(|above| real(Path::new(folder)).starts_with(real(above)))
    });
    (!folders.is_empty()).then(|| add_lines(&folders))
}

/// The paths that the script has Cargo watch, or `Some(None)` for its whole package. `None` if
/// there is nothing to say: it runs at every build, or its output cannot be found.
fn named_by_build_script(out: &Path, package: &Path) -> Option<Option<Vec<PathBuf>>> {
    // Cargo keeps what the script printed in the first place, and from 1.100 in the second.
    let places = ["output", "run/stdout"].map(|place| out.with_file_name(place));
    let printed = places.iter().find_map(|file| fs::read_to_string(file).ok())?;
    let directives = printed
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("cargo:")?.trim_start_matches(':')));
    let named: Vec<_> = directives
        .clone()
        .filter_map(|line| line.strip_prefix("rerun-if-changed=").map(PathBuf::from))
        .collect();
    let names_any = directives.clone().any(|line| line.starts_with("rerun-if-"));
    named.iter().all(|path| package.join(path).exists()).then(|| names_any.then_some(named))
}

fn add_lines(folders: &[String]) -> String {
    let line = |path: &String| {
        let directive =
            format!("cargo::rerun-if-changed={path}").replace('{', "{{").replace('}', "}}");
        format!("\n        println!({directive:?});")
    };
    let lines: String = folders.iter().map(line).collect();
    let body = if lines.is_empty() { lines } else { lines + "\n    " };
    format!(
        "no build script watches this tree, so Cargo will not notice a file added to it. \
         Put this in build.rs, beside Cargo.toml:\n    fn main() {{{body}}}"
    )
}
