//! The procedural macro behind `skills_runtime::include_skills!`. Depend on `skills-runtime`.

mod arguments;
mod expand;
mod unchanged;
mod watching;

use proc_macro::TokenStream;

/// Takes `[$crate] "tree"`, optionally followed by `, config = "file"`.
#[doc(hidden)]
#[proc_macro]
pub fn include_skills(input: TokenStream) -> TokenStream {
    match syn::parse(input) {
        Ok(arguments) => expand::expand(&arguments),
        Err(error) => error.into_compile_error(),
    }
    .into()
}
/// Takes a fingerprint and the paths that it was taken of. `include_skills!` expands to it.
#[doc(hidden)]
#[proc_macro]
pub fn assert_unchanged(input: TokenStream) -> TokenStream {
    unchanged::check(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
