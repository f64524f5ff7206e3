//! The manifests that hosts' own plugin commands read.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::{Value, json};
use skills_compiler::__private::{
    Plugin, is_anthropics, marketplace_name_fault, plugin_name_fault,
};
use skills_core::slug;
use skills_runtime::__private::view_of;
use skills_runtime::Catalog;

pub(crate) const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
pub(super) const MANIFEST: &str = ".claude-plugin/plugin.json";
pub(super) const NO_VERSION: &str = "0.0.0";

/// One plugin of a pack.
pub(super) struct Part {
    pub name: String,
    pub description: String,
    pub catalog: Catalog,
    /// That of its source plugin.
    version: Option<String>,
    /// The skills inside its skills that its source plugin lists, from the plugin's root.
    inner: Vec<String>,
}

pub(super) fn market_name(catalog: &Catalog) -> String {
    Some(slug(catalog.name())).filter(|name| !name.is_empty()).unwrap_or("skills".into())
}

fn inner_skills(catalog: &Catalog, source: &Plugin) -> Vec<String> {
    let by_folder: HashMap<_, _> = catalog
        .skills()
        .flat_map(|skill| skill.folders().map(move |folder| (folder, skill)))
        .collect();
    let mut inner = BTreeSet::new();
    for path in &source.listed {
        for (at, _) in path.match_indices('/') {
            let within = &path[at + 1..];
            if let Some(skill) = by_folder.get(&path[..at]).filter(|skill| {
                skill.files().any(|file| Path::new(file.path()).starts_with(within))
            }) {
                inner.insert(format!("./skills/{}/{within}", skill.bare_name()));
            }
        }
    }
    inner.into_iter().collect()
}

impl Part {
    fn new(name: String, catalog: Catalog, source: Option<&Plugin>) -> Self {
        let written = source.and_then(|source| source.description.clone());
        let names = Vec::from_iter(catalog.skills().map(|skill| skill.name()).take(8)).join(", ");
        let more = if catalog.skills().len() > 8 { " and more" } else { "" };
        Self {
            description: written.unwrap_or(format!("Agent Skills: {names}{more}.")),
            version: source.and_then(|source| source.version.clone()),
            inner: source.map(|source| inner_skills(&catalog, source)).unwrap_or_default(),
            name,
            catalog,
        }
    }

    /// The plugin of a catalog without groups.
    pub fn whole(catalog: &Catalog, source: Option<&Plugin>) -> Self {
        Self::new(market_name(catalog), *catalog, source)
    }

    /// One for each group, and one for any skills that none of those has.
    pub fn of_groups(catalog: &Catalog, sources: &[Plugin]) -> Vec<Self> {
        let sources: HashMap<_, _> =
            sources.iter().rev().map(|source| (source.name.as_str(), source)).collect();
        let mut members = catalog.by_group();
        let mut rest = members.remove(&None).unwrap_or_default();
        let travelling = catalog.with_siblings(members.values().flatten().copied().collect());
        rest.retain(|skill| {
            travelling.binary_search_by_key(&skill.name(), |other| other.name()).is_err()
        });

        let mut parts = Vec::new();
        for group in catalog.groups() {
            let view = view_of(catalog, members[&Some(group)].clone(), &[group.into()]);
            parts.push(Self::new(group.into(), view.leak(), sources.get(group).copied()));
        }
        if !rest.is_empty() {
            let mut name = market_name(catalog);
            while members.contains_key(&Some(name.as_str())) {
                name += "-other";
            }
            parts.push(Self::new(name, view_of(catalog, rest, &[]).leak(), None));
        }
        parts
    }

    /// The pack's, or else its own.
    pub fn version<'a>(&'a self, of_pack: &'a str) -> Option<&'a str> {
        Some(of_pack).filter(|version| *version != NO_VERSION).or(self.version.as_deref())
    }

    /// With no version, Claude Code updates a plugin at each commit. A made-up one would stop that.
    fn entry(&self, version: &str) -> Value {
        let mut entry = json!({"name": self.name, "description": self.description});
        if let Some(version) = self.version(version) {
            entry["version"] = version.into();
        }
        entry
    }

    /// Each manifest of the plugin itself, by its path. With a plugin.json at the root, Codex would cut long skills.
    pub fn manifests(&self, version: &str) -> [(&'static str, Value); 2] {
        let mut claude = self.entry(version);
        if !self.inner.is_empty() {
            claude["skills"] =
                ["./skills/"].into_iter().chain(self.inner.iter().map(String::as_str)).collect();
        }
        let mut gemini = self.entry(version);
        // It refuses an extension without one.
        gemini["version"] = self.version(version).unwrap_or(NO_VERSION).into();
        [(MANIFEST, claude), ("gemini-extension.json", gemini)]
    }
}

/// The marketplace of `parts`, each of which lies at its `source`.
pub(super) fn marketplace(
    catalog: &Catalog,
    parts: &[Part],
    version: &str,
    source: fn(&Part) -> String,
) -> Value {
    let entry = |part: &Part| {
        let mut entry = part.entry(version);
        entry["source"] = source(part).into();
        entry
    };
    json!({
        "name": market_name(catalog),
        "description": format!("The Agent Skills of {}.", catalog.name()),
        "owner": {"name": catalog.name()},
        "plugins": Vec::from_iter(parts.iter().map(entry)),
    })
}

/// The names that a host would refuse or confuse.
pub(super) fn objections(catalog: &Catalog, parts: &[Part]) -> Vec<String> {
    let market = market_name(catalog);
    let fault = marketplace_name_fault(&market)
        .or(is_anthropics(&market).then_some("is reserved for Anthropic's own"));
    let of_market =
        fault.map(|fault| format!("the marketplace's name `{market}` {fault}: set another `name`"));
    let of_part = |Part { name, .. }: &Part| {
        let fault = plugin_name_fault(name, &market)?;
        Some(format!("the plugin's name `{name}` {fault}: rename the catalog or the group"))
    };
    let namesakes = Vec::from_iter(
        catalog
            .skills()
            .filter(|skill| skill.served_id().group.is_some())
            .map(|skill| skill.name()),
    );
    let flat = "Gemini CLI keeps only one skill of a name, so its users must choose between the plugins of";
    let of_namesakes = (!namesakes.is_empty()).then(|| format!("{flat} {}", namesakes.join(", ")));
    of_market.into_iter().chain(of_namesakes).chain(parts.iter().filter_map(of_part)).collect()
}
