//! The commands that a page offers.

use skills_runtime::{CatalogRef, SkillRef};

use super::Pages;
use super::html::{Html, html};

/// Stands in a command for the address of the pages, or for their folder if they are opened from one.
pub(crate) const ADDRESS: &str = "\0";
/// The same where only the folder, or a repository, will do.
pub(crate) const FOLDER: &str = "\x01";

/// What commands are wanted for.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    All,
    /// A group, or the skills that have none.
    Group(Option<&'a str>),
    Skill(SkillRef<'a>),
}

pub(crate) struct Command {
    pub purpose: &'static str,
    pub text: String,
}

/// `text` as one word of a shell's command.
pub(crate) fn shell_word(text: &str) -> String {
    match text.chars().all(|c| c.is_alphanumeric() || "/:._-@+".contains(c)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// The flags with which `npx skills add` takes `scope`, and whether /.well-known/ has all of that.
pub(crate) fn installer_flags<'a>(catalog: &CatalogRef<'a>, scope: Scope<'a>) -> (String, bool) {
    let is_listed = |skill: &SkillRef| skill.name() == skill.bare_name();
    let Scope::Skill(skill) = scope else {
        return (String::new(), catalog.skills().all(|skill| is_listed(&skill)));
    };
    let skills = catalog.with_siblings(vec![skill]);
    (
        skills.iter().map(|skill| format!(" --skill {}", shell_word(skill.bare_name()))).collect(),
        skills.iter().all(is_listed),
    )
}

impl Pages<'_> {
    pub(super) fn command_list(&self, scope: Scope) -> Html {
        let commands = (self.commands)(scope);
        let mut rows = Html::default();
        for Command { purpose, text } in &commands {
            let parts = text.split_inclusive(['\0', '\x01']).map(|part| {
                match (part.strip_suffix(ADDRESS), part.strip_suffix(FOLDER)) {
                    (Some(before), _) => html!(
                        r#"{}<span class="address">{}</span>"#,
                        before,
                        self.address.unwrap_or("ADDRESS")
                    ),
                    (_, Some(before)) => html!(r#"{}<span class="folder">FOLDER</span>"#, before),
                    _ => html!("{}", part),
                }
            });
            rows.push(html!(
                "<dt>{}</dt><dd><code>{}</code></dd>\n",
                purpose,
                Html::from_iter(parts)
            ));
        }
        let has = |mark| commands.iter().any(|command| command.text.contains(mark));
        if has(ADDRESS) && self.address.is_none() {
            rows.push(html!(r#"<dt class="replace address">Replace</dt><dd class="replace address">ADDRESS with the address of this site.</dd>"#));
        }
        if has(FOLDER) {
            rows.push(html!(r#"<dt class="replace folder">Replace</dt><dd class="replace folder">FOLDER with the path of your copy of this pack.</dd>"#));
        }
        if rows.is_empty() { rows } else { html!(r#"<dl class="commands">{}</dl>"#, rows) }
    }
}
