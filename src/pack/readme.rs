//! A pack's README.md. It is part of `content_digest`, so it names no version or commit.

use skills_runtime::Catalog;

use super::plugin::Part;
use crate::markdown::as_text;

pub(super) const README: &str = "README.md";

pub(super) fn render(catalog: &Catalog) -> String {
    let rows: String =
        catalog.skills().map(|skill| row(skill.name(), skill.description())).collect();
    format!(
        "# {}\n\n\
         This pack of Agent Skills is generated. Edit the skills at their source, not here.\n\n\
         To install them, name this folder, or the repository that has it at its root:\n\n\
         ```sh\nnpx skills add <folder or repository>\n```\n\n\
         | Skill | Description |\n| --- | --- |\n{rows}",
        as_text(catalog.name())
    )
}

pub(super) fn render_marketplace(catalog: &Catalog, parts: &[Part]) -> String {
    let row = |Part { name, description, catalog, .. }: &Part| {
        format!(
            "| [{name}](plugins/{name}/README.md) | {} | {} |\n",
            catalog.skills().len(),
            as_text(description)
        )
    };
    format!(
        "# {}\n\n\
         This marketplace of Agent Skills is generated. Edit the skills at their source, not here.\n\n\
         Add this folder, or the repository that has it at its root, with your agent's `plugin marketplace add`.\n\
         Gemini CLI and `npx skills add` take the folder of one plugin.\n\n\
         | Plugin | Skills | Description |\n| --- | --- | --- |\n{}",
        as_text(catalog.name()),
        String::from_iter(parts.iter().map(row))
    )
}

pub(super) fn row(name: &str, description: &str) -> String {
    format!("| [{name}](skills/{name}/SKILL.md) | {} |\n", as_text(description))
}
