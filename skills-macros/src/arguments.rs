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
        if input.peek(syn::Ident) && input.peek2(Token![!]) {
            return Err(input.error("expected a string literal, since a macro such as `concat!` cannot be expanded here: the path starts at Cargo.toml already, and a variable is written as in \"$OUT_DIR/skills\""));
        }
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
        // `include_bytes!` would take a relative path from the source file.
        let absolute = std::path::absolute(PathBuf::from(manifest).join(&expanded))
            .map_err(|error| Error::new(span, error))?;
        Ok(Self { span, absolute, expanded, variables })
    }

    /// Refuses a path that is meant as for `include_str!`, or for the other macro.
    pub fn refuse_mistaken(&self, is_single: bool) -> syn::Result<()> {
        let written = &self.expanded;
        if !is_single && self.absolute.is_file() {
            return Err(Error::new(
                self.span,
                format!(
                    "`{written}` is a file, and this macro takes a folder\nhelp: for one skill, use `include_skill!`"
                ),
            ));
        }
        let source = self.span.unwrap().local_file().filter(|_| !self.absolute.exists());
        let meant = source.and_then(|source| source.parent()?.join(written).canonicalize().ok());
        let package = env::var_os("CARGO_MANIFEST_DIR")
            .and_then(|folder| PathBuf::from(folder).canonicalize().ok());
        let Some((meant, package)) = meant.zip(package) else { return Ok(()) };
        let way =
            meant.strip_prefix(package).unwrap_or(&meant).to_string_lossy().replace('\\', "/");
        Err(Error::new(
            self.span,
            format!(
                "there is no `{written}`, since this path starts at Cargo.toml and not at the source file\nhelp: write {way:?}"
            ),
        ))
    }
}
