//! The name that each skill is served under.

use skills_core::name_fault;

use crate::finding::Finding;
use crate::parse::Parsed;
use crate::rule::Rule;
use crate::settings::Settings;
use crate::text::Located;

/// The declared name, or the folder's where that one is refused.
pub(super) fn served(skill: &Parsed, settings: &Settings, findings: &mut Vec<Finding>) -> Located {
    let folder = &skill.folder.name;
    let Some(declared) = skill.frontmatter.as_ref().and_then(|read| read.name.clone()) else {
        return Located { text: folder.clone(), span: 0..0 };
    };
    let name = &declared.text;
    if name != folder {
        let message = format!("the skill is named `{name}`, but its folder is `{folder}`");
        let help = match name_fault(folder) {
            None => format!("write `name: {folder}`, or rename the folder to `{name}`"),
            Some(_) => format!("rename the folder to `{name}`"),
        };
        let finding =
            Finding::new(Rule::NameMismatch, skill.entry().at(&declared.span), message, help)
                .about([name, folder]);
        let is_refused = settings.refuses(&finding);
        findings.push(finding);
        if is_refused {
            return Located { text: folder.clone(), ..declared };
        }
    }
    declared
}
