//! Renders a finding the way rustc renders a diagnostic.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use skills_core::Printable;

use crate::{Finding, Level};

impl Finding {
    /// The same text as `Display` gives, with ANSI colours.
    pub fn colored(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.level {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
        };
        let path = Printable(&self.file()).to_string();
        let title = Group::with_title(level.primary_title(self.message()).id(self.rule.id()));
        let help = annotate_snippets::Level::HELP.message(self.help());
        let render =
            |group: Group| renderer.clone().term_width(400).render(&[group.element(help.clone())]);
        let Some(spot) = &self.place.spot else {
            return render(title.element(Origin::path(&path)));
        };

        // Byte for byte, so that the underline stays where it is.
        let masked = |c: char| {
            if Printable::escapes(c) && c != '\t' { "?".repeat(c.len_utf8()) } else { c.into() }
        };
        let excerpt: String = spot.excerpt.chars().map(masked).collect();
        let underline = AnnotationKind::Primary.span(spot.underline.clone());
        let text = render(title.element(
            Snippet::source(&excerpt).path(&path).line_start(spot.line).annotation(underline),
        ));
        // The library counts the column within the excerpt, which may be a window on a longer line.
        let location = |column: usize| format!("{path}:{}:{column}\n", spot.line);
        text.replacen(
            &location(excerpt[..spot.underline.start].chars().count() + 1),
            &location(spot.column),
            1,
        )
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}
