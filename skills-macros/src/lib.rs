//! The procedural macros behind `skills_runtime::include_skills!`. Depend on `skills-runtime`.

mod arguments;
mod diagnostics;
mod expand;
mod setting;
mod unchanged;
mod watching;

use proc_macro::TokenStream;

use self::arguments::Arguments;

fn with_arguments(
    input: TokenStream,
    expand: impl FnOnce(&Arguments) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let expanded = syn::parse(input).and_then(|arguments| expand(&arguments));
    expanded.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Takes `[$crate] "tree"`, optionally followed by `config = "file"` and by settings.
#[doc(hidden)]
#[proc_macro]
pub fn include_skills(input: TokenStream) -> TokenStream {
    with_arguments(input, |arguments| expand::catalog(arguments, false))
}

/// The same for the path of one SKILL.md.
#[doc(hidden)]
#[proc_macro]
pub fn include_skill(input: TokenStream) -> TokenStream {
    with_arguments(input, |arguments| expand::catalog(arguments, true))
}

/// Takes the same, and gives the tree, `config` and the settings as strings, for `assert_fresh!`.
#[doc(hidden)]
#[proc_macro]
pub fn quote_arguments(input: TokenStream) -> TokenStream {
    with_arguments(input, |arguments| {
        let tree = &arguments.tree;
        let config = arguments.config.iter();
        let toml = arguments.toml();
        let tree = tree.value();
        let config = config.map(syn::LitStr::value);
        Ok(quote::quote!((#tree, &[#(#config)*], #toml)))
    })
}

/// Takes a fingerprint and the paths that it was taken of. `include_skills!` expands to it.
#[doc(hidden)]
#[proc_macro]
pub fn assert_unchanged(input: TokenStream) -> TokenStream {
    unchanged::check(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
