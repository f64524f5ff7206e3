//! The macro's arguments.

use std::env;
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitStr, Token};

syn::custom_keyword!(config);

pub struct Arguments {
    /// The runtime crate, under whatever name the caller has it.
    pub runtime: TokenStream,
    pub tree: PathArgument,
    pub config: Option<PathArgument>,
}

pub struct PathArgument {
    pub span: Span,
    /// As written, with variables expanded.
    pub expanded: String,
    pub absolute: PathBuf,
    pub variables: Vec<String>,
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let runtime;
        syn::bracketed!(runtime in input);
        let mut arguments = Self { runtime: runtime.parse()?, tree: input.parse()?, config: None };
        if input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            input.parse::<config>()?;
            input.parse::<Token![=]>()?;
            arguments.config = Some(input.parse()?);
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(arguments)
    }
}

impl Parse for PathArgument {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let literal: LitStr = input.parse()?;
        let span = literal.span();
        let manifest = env::var_os("CARGO_MANIFEST_DIR").ok_or_else(|| {
            Error::new(
                span,
                "CARGO_MANIFEST_DIR is not set: build with Cargo, or set it to the crate's folder",
            )
        })?;
        let (expanded, variables) =
            skills_compiler::__private::expand_variables(&literal.value(), |name| {
                env::var(name).ok()
            })
            .map_err(|message| Error::new(span, message))?;
        Ok(Self { span, absolute: PathBuf::from(manifest).join(&expanded), expanded, variables })
    }
}
