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
    let mut watched = watched_by_build_script(&out, &package)?;
    if let Some(path) = watched.named.iter().find(|path| real(&out).starts_with(real(path))) {
        let message = "which holds Cargo's own output, so every build is done again. Remove that \
                       line: a build script that names nothing has Cargo watch the crate's sources";
        return is_whole_crate.then(|| format!("build.rs watches `{}`, {message}", path.display()));
    }
    if watched.is_whole_package {
        watched.named.push(package.clone());
    }
    watched.named.push(out);
    folders.retain(|folder| {
        !watched.named.iter().any(|above| real(Path::new(folder)).starts_with(real(above)))
    });
    (!folders.is_empty()).then(|| add_lines(&folders))
}

/// What a build script has Cargo watch.
struct Watched {
    named: Vec<PathBuf>,
    /// Cargo's default, for a script that names no file and no variable.
    is_whole_package: bool,
}

/// `None` if there is nothing to say: the script runs at every build, or its output cannot be found.
fn watched_by_build_script(out: &Path, package: &Path) -> Option<Watched> {
    // Cargo keeps what the script printed in the first place, and from 1.100 in the second.
    let read = |place| fs::read_to_string(out.with_file_name(place));
    let printed = read("output").or_else(|_| read("run/stdout")).ok()?;
    let mut watched = Watched { named: Vec::new(), is_whole_package: true };
    for line in printed.lines() {
        let Some(directive) = line.trim().strip_prefix("cargo:") else { continue };
        let directive = directive.trim_start_matches(':');
        if directive.starts_with("rerun-if-") {
            watched.is_whole_package = false;
        }
        if let Some(path) = directive.strip_prefix("rerun-if-changed=") {
            if !package.join(path).exists() {
                return None;
            }
            watched.named.push(path.into());
        }
    }
    Some(watched)
}

fn add_lines(folders: &[String]) -> String {
    let mut body = String::new();
    for path in folders {
        let directive =
            format!("cargo::rerun-if-changed={path}").replace('{', "{{").replace('}', "}}");
        body += &format!("\n        println!({directive:?});");
    }
    if !body.is_empty() {
        body += "\n    ";
    }
    format!(
        "no build script watches this tree, so Cargo will not notice a file added to it. \
         Put this in build.rs, beside Cargo.toml:\n    fn main() {{{body}}}"
    )
}
