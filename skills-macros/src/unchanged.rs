//! rustc reads each file again to embed it, after we have hashed it. It expands macros in order, so
//! one that follows the last `include_bytes!` can tell whether any file was saved in between.

use std::path::Path;

use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use skills_compiler::__private::{Tables, fingerprint};
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitInt, LitStr};

/// No path holds a zero.
const SEPARATOR: &str = "\0";

pub fn call(runtime: &TokenStream, tables: &Tables, span: Span) -> TokenStream {
    let paths: Vec<_> = tables.files.iter().filter_map(|(path, _)| path.to_str()).collect();
    let paths = paths.join(SEPARATOR);
    let mut fingerprint = Literal::u64_unsuffixed(tables.fingerprint);
    fingerprint.set_span(span);
    quote!(#runtime::__private::assert_unchanged!(#fingerprint #paths))
}

pub fn check(input: TokenStream) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream| Ok((input.parse::<LitInt>()?, input.parse::<LitStr>()?));
    let (hashed, paths) = parse.parse2(input)?;
    if fingerprint(paths.value().split(SEPARATOR).map(Path::new)) != hashed.base10_parse::<u64>()? {
        return Err(Error::new(
            hashed.span(),
            "a file of this tree was saved while it was being embedded: build again",
        ));
    }
    Ok(quote!(()))
}
