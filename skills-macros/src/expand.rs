//! Turns the compiler's outcome into tokens.

use std::env;
use std::path::Path;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use skills_compiler::__private::{Embedding, Tables};
use skills_compiler::Source;

use crate::arguments::{Arguments, PathArgument};
use crate::diagnostics::{self, error, warning};
use crate::{unchanged, watching};

/// With `is_single`, the path is that of one SKILL.md.
pub fn catalog(arguments: &Arguments, is_single: bool) -> syn::Result<TokenStream> {
    let runtime = &arguments.runtime;
    let tree = PathArgument::new(&arguments.tree)?;
    tree.refuse_mistaken(is_single)?;
    let config = arguments.config.as_ref().map(PathArgument::new).transpose()?;
    let span = tree.span;
    let version = env::var("CARGO_PKG_VERSION").ok();
    let embedding =
        Embedding { arguments: arguments.toml(), crate_version: version.clone(), entry: None };
    let outcome = Source::embedded(&tree.absolute, is_single, embedding)
        .with_config(config.as_ref().map(|file| file.absolute.clone()))
        .compile();
    let (warnings, errors) = diagnostics::of(outcome.findings(), arguments);
    // The loop has every type, so that rust-analyzer adds no error. rustc never evaluates a block that has one.
    let Some(tables) = outcome.into_tables() else {
        return Ok(quote!({ #warnings #(#errors;)* loop {} }));
    };

    let embed = |path: &Path| match path.to_str() {
        Some(path) => quote!(::core::include_bytes!(#path)),
        None => error(span, "rustc cannot embed a file whose path is not UTF-8: move the crate"),
    };
    let contents = tables.files.iter().enumerate().map(|(row, (path, bytes))| {
        let literal =
            tables.stamped.binary_search(&row).map(|_| Literal::byte_string(bytes.bytes()));
        literal.map_or_else(|_| embed(path), |literal| quote!(#literal))
    });
    let stamped = tables.stamped.iter().map(|row| &tables.files[*row].0);
    let only_read = tables.settings_files.iter().chain(stamped).map(|file| embed(file));
    let variables = tree.variables.iter().chain(config.iter().flat_map(|file| &file.variables));
    let unwatched = watching::advice(&tree, is_single, &tables)
        .map(|note| warning(span, "skills_need_a_build_script", &note));
    let unchanged = unchanged::call(runtime, &tables, span);
    let origin = origin(&tree, is_single, &tables);
    let strings = &tables.strings;
    let cells = Literal::byte_string(&tables.cells);
    let version = version.unwrap_or_default();
    Ok(quote!({
        #warnings
        #unwatched
        // Naming these makes Cargo rebuild when they change.
        #(const _: &[::core::primitive::u8] = #only_read;)*
        #(const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!(#variables);)*
        static __SKILLS_PARTS: #runtime::__private::Parts = #runtime::__private::Parts::Single(
            #runtime::__private::Tree::Embedded { strings: #strings, cells: #cells, contents: &[#(#contents),*], origin: #origin, version: #version }
        );
        const _: () = #unchanged;
        __SKILLS_PARTS.catalog()
    }))
}

/// What tells the tree from others wherever it is built, so only the end of an absolute path.
fn origin(tree: &PathArgument, is_single: bool, tables: &Tables) -> String {
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    // One skill stays the same wherever its file moves.
    if is_single {
        return format!("{package}/{}", tables.first_name);
    }
    let parts: Vec<_> =
        Path::new(&tree.expanded).iter().map(|part| part.to_string_lossy()).collect();
    let is_within = |variable| {
        env::var_os(variable)
            .and_then(|top| std::path::absolute(top).ok())
            .is_some_and(|top| tree.absolute.starts_with(top))
    };
    let is_own = is_within("CARGO_MANIFEST_DIR") || is_within("OUT_DIR");
    let kept = if is_own { 1 } else { 2 };
    format!("{package}/{}", parts[parts.len().saturating_sub(kept)..].join("/"))
}
