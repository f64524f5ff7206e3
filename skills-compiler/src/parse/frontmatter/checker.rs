//! Reports the faults of one frontmatter.

use std::ops::Range;

use super::node::Node;
use crate::finding::Document;
use crate::settings::Settings;
use crate::{Finding, Rule};

/// The opening fence, where findings about absent fields point.
pub(super) const OPENING: Range<usize> = 0..3;

pub(super) struct Checker<'a> {
    pub document: &'a Document<'a>,
    pub root: &'a Node,
    pub settings: &'a Settings,
    pub findings: &'a mut Vec<Finding>,
}

impl Checker<'_> {
    pub fn report(
        &mut self,
        rule: Rule,
        span: &Range<usize>,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) {
        self.findings.push(Finding::new(rule, self.document.at(span), message, help));
    }

    /// Adds to the last finding.
    pub fn amend(&mut self, change: impl FnOnce(Finding) -> Finding) {
        let last = self.findings.pop();
        self.findings.extend(last.map(change));
    }

    pub fn mistyped<T>(&mut self, key: &str, node: &Node, wanted: &str, help: &str) -> Option<T> {
        let written = node.written().filter(|text| text.len() < 40);
        let found = written.map_or(String::new(), |text| format!(": `{text}`"));
        self.report(
            Rule::BadField,
            &node.span,
            format!("`{key}` must be {wanted}, but is {}{found}", node.noun()),
            help,
        );
        self.amend(|finding| finding.about([key].into_iter().chain(written)));
        None
    }
}
