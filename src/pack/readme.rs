//! A pack's README.md. It is part of `content_digest`, so it names no version or commit.

use skills_runtime::Catalog;

pub(super) const README: &str = "README.md";

pub(super) fn render(catalog: &Catalog) -> String {
    let row = |skill: skills_runtime::Skill| {
        format!(
            "| [{0}](skills/{0}/SKILL.md) | {1} |\n",
            skill.name(),
            as_text(skill.description())
        )
    };
    let rows: String = catalog.skills().map(row).collect();
    format!(
        "# {}\n\n\
         This pack of Agent Skills is generated. Edit the skills at their source, not here.\n\n\
         To install them, name this folder, or the repository that has it at its root:\n\n\
         ```sh\nnpx skills add <folder or repository>\n```\n\n\
         | Skill | Description |\n| --- | --- |\n{rows}",
        as_text(catalog.name())
    )
}

/// One line, in which nothing is Markdown or HTML.
fn as_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        match c {
            '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '~' | '$' => {
                escaped.extend(['\\', c])
            }
            c if c.is_control() => escaped.extend(c.escape_default()),
            c => escaped.push(c),
        }
    }
    escaped
}
