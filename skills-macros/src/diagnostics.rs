//! Turns findings into rustc's errors and warnings.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use skills_compiler::__private::ARGUMENTS;
use skills_compiler::{Finding, Level};

use crate::arguments::Arguments;

pub fn error(span: Span, message: &str) -> TokenStream {
    quote_spanned!(span=> ::core::compile_error! { #message })
}

/// Stable macros cannot warn, but using a deprecated item shows its note.
pub fn warning(span: Span, name: &str, note: &str) -> TokenStream {
    let name = proc_macro2::Ident::new(name, span);
    quote!(const _: () = {
        #[deprecated(note = #note)]
        const fn #name() {}
        #name()
    };)
}

/// The warnings, and each error. A finding about an argument stands at that argument.
pub fn of(findings: &[Finding], arguments: &Arguments) -> (TokenStream, Vec<TokenStream>) {
    let mut warnings = TokenStream::new();
    let mut errors = Vec::new();
    let mut gathered = String::new();
    let at_tree = arguments.tree.span();
    for finding in findings {
        let argument = || arguments.settings.get(finding.line()? - 1)?.span_at(finding.column()?);
        let span = (finding.path() == ARGUMENTS).then(|| argument().unwrap_or(at_tree));
        let text = || format!("{}\nhelp: {}", finding.message(), finding.help());
        match (finding.level() == Level::Error, span) {
            (true, Some(span)) => errors.push(error(span, &text())),
            // rustc supplies the word "error".
            (true, None) => {
                errors.push(error(at_tree, finding.to_string().trim_start_matches("error")))
            }
            (false, Some(span)) => warnings.extend(warning(span, "skills_have_warnings", &text())),
            (false, None) => gathered += &format!("\n{finding}"),
        }
    }
    warnings.extend(
        (!gathered.is_empty()).then(|| warning(at_tree, "skills_have_warnings", &gathered)),
    );
    (warnings, errors)
}
