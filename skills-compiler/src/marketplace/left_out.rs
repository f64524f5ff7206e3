//! Plugins and skills that lie beside those of a marketplace, but are not in it.

use std::collections::HashSet;
use std::path::Path;

use skills_core::sort;

use super::{Marketplace, PLUGIN_MANIFEST};
use crate::filter::Filter;
use crate::finding::Place;
use crate::{Finding, Rule, paths};

impl Marketplace {
    /// `skills` has each skill's folder within the tree, and whether a plugin has it.
    pub fn left_out(&self, skills: &[(&str, bool)], filter: Filter) -> Vec<Finding> {
        let finding = |path: &str, what: &str, help: &str| {
            let message =
                format!("the marketplace leaves out this {what}, though it has those beside it");
            Finding::new(Rule::BadManifest, Place::path(path), message, help).about([what])
        };
        let listed: HashSet<_> =
            self.plugins.iter().flat_map(|plugin| plugin.folder.ancestors()).collect();
        let inner = self.plugins.iter().filter(|plugin| plugin.folder != self.root);
        let parents = sort::distinct(inner.filter_map(|plugin| plugin.folder.parent()).collect());
        let is_unlisted_plugin = |folder: &Path| {
            let has_skills =
                folder.parent() != Some(&self.root) && self.vfs.is_dir(&folder.join("skills"));
            (has_skills || self.vfs.is_file(&folder.join(PLUGIN_MANIFEST)))
                && !listed.contains(folder)
                && !self.meant.contains(folder)
                && !self.names.contains(&skills_core::slug(
                    &folder.file_name().unwrap_or_default().to_string_lossy(),
                ))
        };
        let beside = parents
            .into_iter()
            .flat_map(|parent| self.vfs.names(parent).into_iter().map(|name| parent.join(name)));
        let plugins = beside.filter(|folder| is_unlisted_plugin(folder));
        let plugins = plugins.map(|folder| paths::relative(&self.tree, &folder));
        let plugins = plugins.filter(|path| path.starts_with("../") || filter.ships(path));

        let shelves: HashSet<_> = skills
            .iter()
            .filter(|(_, is_listed)| *is_listed)
            .map(|(path, _)| paths::parent(path))
            .collect();
        // The host looks at a listed folder and at those right inside it.
        let searched: HashSet<_> =
            self.plugins.iter().flat_map(|plugin| &plugin.listed).map(String::as_str).collect();
        let mut too_deep = Vec::new();
        for (path, _) in skills.iter().filter(|(path, is_listed)| {
            *is_listed
                && paths::prefixes(path).chain([""]).any(|above| searched.contains(above))
                && !searched.contains(path)
                && !searched.contains(paths::parent(path))
        }) {
            let message = "Claude Code does not load this skill, since it lies in a category folder that no manifest lists";
            too_deep.push(
                Finding::new(
                    Rule::BadManifest,
                    Place::path(path),
                    message,
                    "add it, or its category folder, to the `skills` of its plugin",
                )
                .about(["category"]),
            );
        }
        let skills = skills.iter().filter(|(path, is_listed)| {
            !is_listed
                && !self.meant.contains(&self.tree.join(path))
                && shelves.contains(paths::parent(path))
        });
        let skills =
            skills.map(|(path, _)| finding(path, "skill", "add it to the `skills` of a plugin"));
        plugins
            .map(|path| finding(&path, "plugin", "add it to `plugins`, or name it in `exclude`"))
            .chain(skills)
            .chain(too_deep)
            .collect()
    }
}
