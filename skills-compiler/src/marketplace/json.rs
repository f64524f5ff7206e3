//! One manifest: its strict JSON, and the findings about it.

use std::ops::Range;

use jsonc_parser::ast::{Object, StringLit, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::finding::Document;
use crate::vfs::Vfs;
use crate::{Finding, Rule};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct Manifest<'a> {
    pub vfs: &'a Vfs,
    pub document: Document<'a>,
    pub findings: Vec<Finding>,
    /// What its dead paths were likely meant to reach.
    pub meant: Vec<std::path::PathBuf>,
}

/// Of two equal keys hosts take the last.
pub(super) fn get<'o, 'a>(object: &'o Object<'a>, key: &str) -> Option<&'o Value<'a>> {
    object
        .properties
        .iter()
        .rfind(|property| property.name.as_str() == key)
        .map(|property| &property.value)
}

pub(super) fn string<'o, 'a>(object: &'o Object<'a>, key: &str) -> Option<&'o StringLit<'a>> {
    get(object, key)?.as_string_lit()
}

/// A string, or the strings of a list.
pub(super) fn strings<'o, 'a>(object: &'o Object<'a>, key: &str) -> Vec<&'o StringLit<'a>> {
    let items = get(object, key)
        .map(|value| value.as_array().map_or(std::slice::from_ref(value), |list| &list.elements));
    items.into_iter().flatten().filter_map(Value::as_string_lit).collect()
}

/// The parser lets a string hold a line break or a tab, which JSON forbids.
fn raw_control(text: &str) -> Option<usize> {
    let mut is_string = false;
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        is_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_string && byte < b' '
    })
}

impl<'a> Manifest<'a> {
    pub fn new(vfs: &'a Vfs, path: &'a str, text: &'a str) -> Self {
        Self { vfs, document: Document::new(path, text), findings: Vec::new(), meant: Vec::new() }
    }

    pub fn parse(&mut self) -> Option<Object<'a>> {
        let text = self.document.text;
        let (span, why): (Range<usize>, _) =
            match parse_to_ast(text, &CollectOptions::default(), &STRICT) {
                Err(error) => (
                    error.range().start..error.range().end,
                    error.kind().to_string().to_lowercase(),
                ),
                Ok(parsed) => match (raw_control(text), parsed.value) {
                    (Some(at), _) => (at..at + 1, "a string holds a line break or a tab".into()),
                    (None, Some(Value::Object(object))) => return Some(object),
                    _ => (0..1, "it is no object".into()),
                },
            };
        let help = "write one JSON object, with double quotes and no comments or trailing commas";
        let message = format!("this manifest is not valid: {why}");
        self.findings.push(
            Finding::new(Rule::BadManifest, self.document.at(&span), message, help).about(["json"]),
        );
        None
    }

    pub fn report(
        &mut self,
        at: &impl Ranged,
        subjects: [&str; 2],
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) {
        let place = self.document.at(&(at.start()..at.end()));
        self.findings.push(Finding::new(Rule::BadManifest, place, message, help).about(subjects));
    }
}
