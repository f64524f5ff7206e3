//! Turns a `key = value` argument into TOML, so that the compiler reads it as it reads skills.toml.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, Lit, LitStr, Token, token};

pub struct Setting {
    /// One line.
    pub toml: String,
    /// Where each key and value starts in that line, and where the caller wrote it.
    spans: Vec<(usize, Span)>,
}

impl Setting {
    /// What the caller wrote for the character of the line in `column`, counted from 1.
    pub fn span_at(&self, column: usize) -> Option<Span> {
        let (at, _) = self.toml.char_indices().nth(column.checked_sub(1)?)?;
        self.spans.iter().rev().find(|(start, _)| *start <= at).map(|(_, span)| *span)
    }

    fn push(&mut self, text: &str, span: Span) {
        self.spans.push((self.toml.len(), span));
        self.toml += text;
    }

    fn push_string(&mut self, text: &str, span: Span) {
        self.push(&skills_compiler::__private::toml_string(text), span);
    }

    /// A key may have dots and hyphens, as `rules.broken-link` has.
    fn pair(&mut self, input: ParseStream) -> syn::Result<()> {
        loop {
            let span = input.span();
            let mut key = match input.parse::<Option<LitStr>>()? {
                Some(key) => key.value(),
                None => Ident::parse_any(input)
                    .map_err(|_| Error::new(span, "expected a setting, such as `name = \"acme\"`"))?
                    .to_string(),
            };
            while input.parse::<Option<Token![-]>>()?.is_some() {
                key = format!("{key}-{}", Ident::parse_any(input)?);
            }
            self.push_string(&key, span);
            if input.parse::<Option<Token![.]>>()?.is_none() {
                break;
            }
            self.toml += ".";
        }
        input.parse::<Token![=]>()?;
        self.toml += " = ";
        self.value(input)
    }

    fn value(&mut self, input: ParseStream) -> syn::Result<()> {
        let (span, inner);
        if input.peek(token::Bracket) {
            span = syn::bracketed!(inner in input).span.join();
            return self.items(&inner, ["[", "]"], span, Self::value);
        } else if input.peek(token::Brace) {
            span = syn::braced!(inner in input).span.join();
            return self.items(&inner, ["{", "}"], span, Self::pair);
        }
        span = input.span();
        match input.parse() {
            Ok(Lit::Str(text)) => self.push_string(&text.value(), span),
            Ok(Lit::Bool(flag)) => self.push(&flag.value.to_string(), span),
            Ok(Lit::Int(number)) => self.push(number.base10_digits(), span),
            _ => {
                let message = "expected a literal, as in skills.toml: a string, a whole number, \
                               `true`, `false`, `[a list]` or `{ key = value }`";
                return Err(Error::new(span, message));
            }
        }
        Ok(())
    }

    fn items(
        &mut self,
        input: ParseStream,
        [opening, closing]: [&str; 2],
        span: Span,
        item: fn(&mut Self, ParseStream) -> syn::Result<()>,
    ) -> syn::Result<()> {
        self.push(opening, span);
        while !input.is_empty() {
            item(self, input)?;
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
                self.toml += if input.is_empty() { "" } else { ", " };
            }
        }
        self.toml += closing;
        Ok(())
    }
}

impl Parse for Setting {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut setting = Self { toml: String::new(), spans: Vec::new() };
        setting.pair(input).map(|()| setting)
    }
}
