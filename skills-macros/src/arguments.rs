//! The macros' arguments.

use std::env;
use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitStr, Token};

use crate::setting::Setting;

syn::custom_keyword!(config);

pub struct Arguments {
    /// The runtime crate, under whatever name the caller has it.
    pub runtime: TokenStream,
    pub tree: LitStr,
    pub config: Option<LitStr>,
    pub settings: Vec<Setting>,
}

impl Arguments {
    /// The settings as TOML, one on each line.
    pub fn toml(&self) -> String {
        self.settings.iter().map(|setting| format!("{}\n", setting.toml)).collect()
    }
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let runtime;
        syn::bracketed!(runtime in input);
        let runtime = runtime.parse()?;
        let tree = input.parse()?;
        let mut arguments = Self { runtime, tree, config: None, settings: Vec::new() };
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if input.peek(config) {
                let key: config = input.parse()?;
                input.parse::<Token![=]>()?;
                if arguments.config.replace(input.parse()?).is_some() {
                    return Err(Error::new(key.span, "`config` is given twice: remove one"));
                }
            } else if !input.is_empty() {
                arguments.settings.push(input.parse()?);
            }
        }
        Ok(arguments)
    }
}

pub struct PathArgument {
    pub span: Span,
    /// As written, with variables expanded.
    pub expanded: String,
    pub absolute: PathBuf,
    pub variables: Vec<String>,
}

impl PathArgument {
    pub fn new(literal: &LitStr) -> syn::Result<Self> {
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
