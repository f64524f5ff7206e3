//! Plugins and skills that lie beside those of a marketplace, but are not in it.

use std::collections::HashSet;

use skills_core::sort;

use super::{Marketplace, PLUGIN_MANIFEST};
use crate::filter::Filter;
use crate::finding::Place;
use crate::{Finding, Rule, paths};

impl Marketplace {
    /// `skills` has each skill's folder within the tree, and whether a plugin has it.
    pub fn left_out(&self, skills: &[(&str, bool)], filter: Filter) -> Vec<Finding> {
        let mut findings = self.unlisted_plugins(filter);
        findings.append(&mut self.unlisted_skills(skills));
        findings.append(&mut self.skills_in_categories(skills));
        findings
    }

    fn unlisted_plugins(&self, filter: Filter) -> Vec<Finding> {
        let mut listed = HashSet::new();
        let mut parents = Vec::new();
        for plugin in &self.plugins {
            for folder in plugin.folder.ancestors() {
                listed.insert(folder);
            }
            if plugin.folder != self.root
                && let Some(parent) = plugin.folder.parent()
            {
                parents.push(parent);
            }
        }
        let mut findings = Vec::new();
        for parent in sort::distinct(parents) {
            for name in self.vfs.names(parent) {
                let folder = parent.join(&name);
                let has_skills = parent != self.root && self.vfs.is_dir(&folder.join("skills"));
                let is_plugin = has_skills || self.vfs.is_file(&folder.join(PLUGIN_MANIFEST));
                let is_known = listed.contains(folder.as_path())
                    || self.meant.contains(&folder)
                    || self.names.contains(&skills_core::slug(&name));
                if !is_plugin || is_known {
                    continue;
                }
                let path = paths::relative(&self.tree, &folder);
                if path.starts_with("../") || filter.ships(&path) {
                    findings.push(unlisted(
                        &path,
                        "plugin",
                        "add it to `plugins`, or name it in `exclude`",
                    ));
                }
            }
        }
        findings
    }

    fn unlisted_skills(&self, skills: &[(&str, bool)]) -> Vec<Finding> {
        let mut with_listed = HashSet::new();
        for &(path, is_listed) in skills {
            if is_listed {
                with_listed.insert(paths::parent(path));
            }
        }
        let mut findings = Vec::new();
        for &(path, is_listed) in skills {
            if !is_listed
                && !self.meant.contains(&self.tree.join(path))
                && with_listed.contains(paths::parent(path))
            {
                findings.push(unlisted(path, "skill", "add it to the `skills` of a plugin"));
            }
        }
        findings
    }

    /// The host looks only at a listed folder and at those right inside it.
    fn skills_in_categories(&self, skills: &[(&str, bool)]) -> Vec<Finding> {
        let mut searched = HashSet::new();
        for plugin in &self.plugins {
            for folder in &plugin.listed {
                searched.insert(folder.as_str());
            }
        }
        let mut findings = Vec::new();
        for &(path, is_listed) in skills {
            let is_below = searched.contains("")
                || paths::prefixes(path).any(|above| searched.contains(above));
            let is_found = searched.contains(path) || searched.contains(paths::parent(path));
            if is_listed && is_below && !is_found {
                let message = "Claude Code does not load this skill, since it lies in a category folder that no manifest lists";
                let help = "add it, or its category folder, to the `skills` of its plugin";
                findings.push(
                    Finding::new(Rule::BadManifest, Place::path(path), message, help)
                        .about(["category"]),
                );
            }
        }
        findings
    }
}

fn unlisted(path: &str, what: &str, help: &str) -> Finding {
    let message = format!("the marketplace leaves out this {what}, though it has those beside it");
    Finding::new(Rule::BadManifest, Place::path(path), message, help).about([what])
}
