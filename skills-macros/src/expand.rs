//! Turns the compiler's outcome into tokens.

use std::path::Path;

use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use skills_compiler::__private::Tables;
use skills_compiler::{Finding, Level, Source};

use crate::arguments::{Arguments, PathArgument};

pub fn expand(arguments: &Arguments) -> TokenStream {
    let Arguments { runtime, tree, config } = arguments;
    let span = tree.span;
    let outcome = Source::new(&tree.absolute)
        .with_config(config.as_ref().map(|file| file.absolute.clone()))
        .compile();
    let (errors, warnings): (Vec<_>, Vec<_>) =
        outcome.findings().iter().partition(|finding| finding.level() == Level::Error);
    // rustc supplies the word "error".
    let errors: Vec<_> = errors
        .iter()
        .map(|finding| error(span, finding.to_string().trim_start_matches("error")))
        .collect();
    let warnings = gathered(span, &warnings);
    // Ending in `compile_error!` gives the block the error type, which rustc says no more about.
    let Some(tables) = outcome.into_tables() else { return quote!({ #warnings #(#errors);* }) };

    let embed = |path: &Path| match path.to_str() {
        Some(path) => quote!(::core::include_bytes!(#path)),
        None => error(span, "rustc cannot embed a file whose path is not UTF-8: move the crate"),
    };
    let contents = tables.files.iter().map(|(path, _)| embed(path));
    let settings = tables.settings_files.iter().map(|file| embed(file));
    let variables = tree.variables.iter().chain(config.iter().flat_map(|file| &file.variables));
    let unwatched = unwatched(arguments, &tables);
    let (unchanged, origin) = (crate::unchanged::call(runtime, &tables, span), origin(tree));
    let version = std::env::var("CARGO_PKG_VERSION").unwrap_or_default();
    let (strings, cells) = (&tables.strings, Literal::byte_string(&tables.cells));
    quote!({
        #warnings
        #unwatched
        // Naming these makes Cargo rebuild when they change.
        #(const _: &[::core::primitive::u8] = #settings;)*
        #(const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!(#variables);)*
        static __SKILLS_PARTS: #runtime::__private::Parts = #runtime::__private::Parts::Single(
            #runtime::__private::Tree::Embedded { strings: #strings, cells: #cells, contents: &[#(#contents),*], origin: #origin, version: #version }
        );
        const _: () = #unchanged;
        __SKILLS_PARTS.catalog()
    })
}

/// What tells the tree from others wherever it is built, so only the end of an absolute path.
fn origin(tree: &PathArgument) -> String {
    let parts: Vec<_> =
        Path::new(&tree.expanded).iter().map(|part| part.to_string_lossy()).collect();
    let is_generated =
        std::env::var_os("OUT_DIR").is_some_and(|out| tree.absolute.starts_with(out));
    let is_inside = std::env::var_os("CARGO_MANIFEST_DIR")
        .is_some_and(|folder| tree.absolute.starts_with(folder));
    let kept = if is_inside || is_generated { 1 } else { 2 };
    let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
    format!("{package}/{}", parts[parts.len().saturating_sub(kept)..].join("/"))
}

fn error(span: Span, message: &str) -> TokenStream {
    quote_spanned!(span=> ::core::compile_error! { #message })
}

/// Stable macros cannot warn, but using a deprecated item shows its note.
fn warning(span: Span, name: &str, note: &str) -> TokenStream {
    let name = proc_macro2::Ident::new(name, span);
    quote!(const _: () = {
        #[deprecated(note = #note)]
        const fn #name() {}
        #name()
    };)
}

fn gathered(span: Span, warnings: &[&Finding]) -> Option<TokenStream> {
    let note: String = warnings.iter().map(|finding| format!("\n{finding}")).collect();
    (!warnings.is_empty()).then(|| warning(span, "skills_have_warnings", &note))
}

fn unwatched(Arguments { tree, .. }: &Arguments, tables: &Tables) -> Option<TokenStream> {
    let shared = tables
        .shared
        .as_ref()
        .map(|shared| Path::new(&tree.expanded).join(shared).display().to_string());
    let line = |path: &String| {
        let directive =
            format!("cargo::rerun-if-changed={path}").replace('{', "{{").replace('}', "}}");
        format!("\n        println!({directive:?});")
    };
    let lines: String =
        crate::watching::unwatched([tree.expanded.clone()].into_iter().chain(shared).collect())
            .iter()
            .map(line)
            .collect();
    let note = format!(
        "no build script watches this tree, so Cargo will not notice a file added to it. \
         Put this in build.rs, beside Cargo.toml:\n    fn main() {{{lines}\n    }}"
    );
    (!lines.is_empty()).then(|| warning(tree.span, "skills_need_a_build_script", &note))
}
