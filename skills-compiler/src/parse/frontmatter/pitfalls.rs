//! Frontmatter that is valid, but does not say what its author meant to every reader.

use super::checker::Checker;
use super::node::{Node, Scalar};
use crate::Rule;

/// The inside of the first XML tag in `text`.
pub(crate) fn tag_in(text: &str) -> Option<&str> {
    let mut insides = text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    insides.find(|inside| {
        inside.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic())
    })
}

impl Checker<'_> {
    pub(super) fn pitfalls(&mut self) {
        let root = self.root;
        let metadata = root.get("metadata");
        if self.document.text.starts_with('\u{feff}') {
            let message = "the file starts with a byte order mark, which hides the frontmatter from some hosts";
            self.report(Rule::Portability, &(0..0), message, "save it as UTF-8 without a BOM");
        }
        if let Some(description) = root.get("description") {
            self.comment_after("description", description);
            self.tag_in(description);
        }
        if let Some(summary) = metadata.and_then(|metadata| metadata.get("summary")) {
            self.comment_after("summary", summary);
        }
        if let Some(hint) = root.get("argument-hint").filter(|hint| hint.items().is_some()) {
            self.hint_as_list(hint);
        }
        let fields =
            [Some(root), metadata].into_iter().flatten().filter_map(Node::fields).flatten();
        // These are read as numbers, or already have a finding for being one.
        let exempt = [
            "name",
            "description",
            "summary",
            "license",
            "compatibility",
            "execution_timeout",
            "estimated_tokens",
        ];
        for field in fields.filter(|field| !exempt.contains(&field.key.as_str())) {
            self.lost_digits(&field.node);
        }
    }

    fn comment_after(&mut self, key: &str, node: &Node) {
        let rest = self
            .document
            .text
            .get(node.span.end..)
            .and_then(|rest| rest.lines().next())
            .unwrap_or_default();
        let comment = rest.trim_start_matches([' ', '\t']);
        if node.is_plain() && node.string().is_some() && comment.starts_with('#') {
            let end = node.span.end + rest.len();
            let message = format!("YAML reads the rest of this {key} as a comment");
            let help = "put the whole value in double quotes; a real comment goes on its own line";
            self.report(Rule::TruncatedValue, &(end - comment.len()..end), message, help);
            // After `# `, a comment is as likely as text.
            let is_text = comment[1..].starts_with(|c: char| !c.is_whitespace())
                && !self.document.text[..node.span.start].ends_with(['{', ',']);
            let value = node.span.start..node.span.end + rest.trim_end().len();
            let fix = is_text.then(|| super::quote::around(self.document.text, value));
            self.amend(|finding| finding.with_fix(fix));
        }
    }

    fn hint_as_list(&mut self, hint: &Node) {
        let text = self.document.text;
        let line = text
            .get(hint.span.start..)
            .and_then(|rest| rest.lines().next())
            .unwrap_or_default()
            .trim_end();
        let message = "`argument-hint` is a list here, so Copilot CLI drops the skill";
        self.report(
            Rule::Portability,
            &hint.span,
            message,
            "write it as one string in double quotes",
        );
        let is_one_line = line.starts_with('[')
            && line.ends_with(']')
            && !line.contains(" #")
            && hint.span.end <= hint.span.start + line.len();
        let fix = is_one_line
            .then(|| super::quote::around(text, hint.span.start..hint.span.start + line.len()));
        self.amend(|finding| finding.about(["argument-hint"]).with_fix(fix));
    }

    fn tag_in(&mut self, description: &Node) {
        if let Some(tag) = tag_in(description.string().unwrap_or_default()) {
            let message = format!(
                "the description holds `<{tag}>`, and some hosts refuse a description with a tag"
            );
            self.report(
                Rule::Portability,
                &description.span,
                message,
                "write it without angle brackets",
            );
            self.amend(|finding| finding.about([format!("<{tag}>")]));
        }
    }

    fn lost_digits(&mut self, node: &Node) {
        let read = match node.scalar() {
            Some(Scalar::Int(integer)) => integer.to_string(),
            Some(Scalar::Float(float)) => format!("{float:?}"),
            _ => return,
        };
        if let Some(written) = node.written().filter(|written| *written != read) {
            let message = format!("other tools read the unquoted `{written}` as the number {read}");
            self.report(Rule::Portability, &node.span, message, format!("write `\"{written}\"`"));
            self.amend(|finding| finding.about([written]));
        }
    }
}
