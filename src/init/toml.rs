//! Writes a plan as skills.toml, with a reason beside each setting.

use std::path::Path;

use super::plan::Plan;
use crate::toml::{glob, string};

impl Plan {
    pub fn to_toml(&self) -> String {
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let mut toml = format!(
            "# The settings of these skills, for skillbake. Every key is optional.\nname = {}\n\n\
             # Commands in this project use this tree without --dir.\ndefault_tree = true\n",
            string(&self.name)
        );
        if self.summary_fallback {
            toml += "\n# A skill without `metadata.summary` is listed by the start of its description.\nsummary_fallback = true\n";
        }
        toml += "\n# The tool description says as much about each skill as its budget holds.\nrouting = \"auto\"\n";
        if !self.fields.is_empty() {
            toml += &format!(
                "\n# Frontmatter keys of our own.\nfields = {}\n",
                list(self.fields.iter().map(|key| string(key)).collect())
            );
        }
        if !self.include.is_empty() || !self.examples.is_empty() {
            let lines = String::from_iter(
                self.include
                    .iter()
                    .chain(&self.examples)
                    .map(|path| format!("  {},\n", glob(path))),
            );
            toml += &format!(
                "\n# Dot-folders that hold skills, and dot-files that are examples.\ninclude = [\n{lines}]\n"
            );
        }
        if !self.link_roots.is_empty() {
            toml += &format!(
                "\n# Symlinks in skills lead to these files, which ship as copies.\nlink_roots = {}\n",
                list(self.link_roots.iter().map(|path| string(path)).collect())
            );
        }
        if !self.lacks_git {
            toml += "\n# What git ignores is not served.\ngitignore = true\n";
        }
        if let Some(file) = &self.marketplace {
            let off = if self.marketplace_fault.is_some() { "# " } else { "" };
            toml += &format!(
                "\n# Each of its local plugins is a group.\n{off}marketplace = {}\n",
                string(file)
            );
        }
        if !self.groups.is_empty() {
            toml += "\n# These folders have different skills of one name, which are served as `group:name`.\n";
            toml.extend(
                self.groups
                    .iter()
                    .map(|(name, folder)| format!("groups.{name} = [{}]\n", glob(folder))),
            );
        }
        let is_covered =
            |path: &str| self.idle.iter().any(|folder| Path::new(path).starts_with(folder));
        let left_out = self.left_out.iter().filter(|left| !is_covered(&left.path));
        let lines = (self.is_one_skill.then_some(("dist", "built, not authored")).into_iter())
            .chain(self.idle.iter().map(|folder| (folder.as_str(), "it holds no skill to serve")))
            .chain(left_out.map(|left| (left.path.as_str(), left.why.as_str())));
        let lines: String =
            lines.map(|(path, why)| format!("  {}, # {why}\n", glob(path))).collect();
        if !lines.is_empty() {
            toml += &format!(
                "\n# Not served. Take a line out once its cause is fixed.\nexclude = [\n{lines}]\n"
            );
        }
        // Dotted keys and no table, so that a setting which is added at the end is still a top-level one.
        toml += "\n# A longer list of files after a SKILL.md is folded into folders.\nbudgets.footer = 2000\n";
        if let Some((description, surface)) = self.budgets {
            toml += &format!(
                "# Raised, so that agents are told more about these skills.\nbudgets.description = {description}\nbudgets.surface = {surface}\n"
            );
        }
        if self.is_one_skill {
            toml += "\n[rules]\n# The skill's folder is the repository, which a clone may call anything.\nname-mismatch = \"allow\"\n";
        }
        toml
    }
}
