//! The procedural macro behind `skills_runtime::include_skills!`. Depend on `skills-runtime`.

mod arguments;
mod expand;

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
