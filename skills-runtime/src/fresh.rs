//! Holds an embedded catalog against its tree on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_compiler::__private::{Embedding, expand_variables};
use skills_compiler::Source;

use crate::{Catalog, CatalogRef, OwnedCatalog};

/// The tree's path, that of any `config`, and the settings as TOML.
pub(crate) type Arguments<'a> = (&'a str, &'a [&'a str], &'a str);

/// See `assert_fresh!`.
#[track_caller]
pub fn assert_fresh(embedded: &Catalog, manifest_dir: &str, arguments: Arguments) {
    if let Err(why) = compare(embedded, Path::new(manifest_dir), arguments) {
        panic!("{why}");
    }
}

/// What the macro read, and the path that it was given.
pub(crate) fn source_of(
    embedded: &Catalog,
    manifest_dir: &Path,
    (tree, config, settings): Arguments,
) -> Result<(Source, PathBuf), String> {
    if embedded.0.tree_count() > 1 {
        return Err("this catalog is merged: pass each one that include_skills! made".into());
    }
    let locate = |path| {
        expand_variables(path, |name| std::env::var(name).ok())
            .map(|(path, _)| manifest_dir.join(path))
    };
    let path = locate(tree)?;
    let crate_version = embedded.crate_version().map(str::to_owned);
    let embedding = Embedding { arguments: settings.into(), crate_version, entry: None };
    let source = Source::embedded(&path, path.is_file(), embedding)
        .with_config(config.first().copied().map(locate).transpose()?);
    Ok((source, path))
}

fn compare(embedded: &Catalog, manifest_dir: &Path, arguments: Arguments) -> Result<(), String> {
    let tree = arguments.0;
    let outcome = source_of(embedded, manifest_dir, arguments)?.0.compile();
    let loaded = OwnedCatalog::try_from(outcome)
        .map_err(|error| format!("`{tree}` no longer compiles: {error}"))?;
    let on_disk = loaded.get();
    if on_disk == *embedded {
        return Ok(());
    }
    let files = |catalog: &CatalogRef| -> BTreeSet<_> {
        let files = catalog.skills().flat_map(|skill| skill.files());
        files
            .map(|file| (file.to_string(), file.sha256().to_owned(), file.is_executable()))
            .collect()
    };
    let old = files(embedded);
    let new = files(&on_disk);
    let paths: BTreeSet<_> =
        old.symmetric_difference(&new).map(|(path, ..)| path.as_str()).collect();
    let (what, or_config) = match paths.is_empty() {
        true => (
            "its settings or its shared package".into(),
            " Pass every argument that its macro was given.",
        ),
        false => (Vec::from_iter(paths).join(", "), ""),
    };
    Err(format!(
        "the embedded catalog differs from `{tree}` in {what}.{or_config} \
         Name the tree in build.rs with `cargo::rerun-if-changed`; after a bare chmod, touch the file."
    ))
}
