//! The manifests that hosts' own plugin commands read.

use std::collections::{HashMap, HashSet};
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
const SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

/// One plugin of a pack.
pub(super) struct Part {
    pub name: String,
    pub description: String,
    pub catalog: Catalog,
}

pub(super) fn market_name(catalog: &Catalog) -> String {
    Some(slug(catalog.name())).filter(|name| !name.is_empty()).unwrap_or("skills".into())
}

impl Part {
    fn new(name: String, catalog: Catalog, source: Option<&Plugin>) -> Self {
        let written = source.and_then(|source| source.description.clone());
        let names = Vec::from_iter(catalog.skills().map(|skill| skill.name()).take(8)).join(", ");
        let more = if catalog.skills().len() > 8 { " and more" } else { "" };
        Self {
            description: written.unwrap_or(format!("Agent Skills: {names}{more}.")),
            name,
            catalog,
        }
    }

    /// The plugin of a catalog without groups.
    pub fn whole(catalog: &Catalog) -> Self {
        Self::new(market_name(catalog), *catalog, None)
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

    fn entry(&self, version: &str) -> Value {
        json!({"name": self.name, "version": version, "description": self.description})
    }

    /// Each manifest of the plugin itself, by its path.
    pub fn manifests(&self, version: &str) -> [(&'static str, Value); 3] {
        let mut portable = self.entry(version);
        portable["$schema"] = SCHEMA.into();
        [
            (MANIFEST, self.entry(version)),
            ("gemini-extension.json", self.entry(version)),
            ("plugin.json", portable),
        ]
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

/// Says what the plugins in the tree at `root` have beside the skills that a pack holds.
pub(crate) fn left_behind(catalog: &Catalog, root: &Path, sources: &[Plugin]) -> Vec<String> {
    let sentence = |name: &str, folder: &Path, declared: &[&str]| {
        let own: Value =
            serde_json::from_slice(&std::fs::read(folder.join(MANIFEST)).unwrap_or_default())
                .unwrap_or_default();
        let parts = [
            ("commands", "commands"),
            ("agents", "agents"),
            ("hooks", "hooks"),
            ("mcpServers", ".mcp.json"),
            ("lspServers", ".lsp.json"),
            ("outputStyles", "output-styles"),
        ];
        let has = |(key, path): &(&str, &str)| {
            declared.contains(key) || !own[key].is_null() || folder.join(path).exists()
        };
        let parts = Vec::from_iter(parts.into_iter().filter(has).map(|(key, _)| key));
        (!parts.is_empty()).then(|| {
            format!("a pack holds only skills, but the plugin {name} also has {}", parts.join(", "))
        })
    };
    let groups: HashSet<_> = catalog.groups().collect();
    let is_packed = |source: &&Plugin| groups.contains(source.name.as_str());
    let listed = sources.iter().filter(is_packed).filter_map(|source| {
        sentence(&format!("`{}`", source.name), &source.folder, &source.parts)
    });
    let own = [root.to_owned(), root.join("..")]
        .into_iter()
        .find(|folder| sources.is_empty() && folder.join(MANIFEST).is_file());
    listed.chain(own.and_then(|folder| sentence("of this tree", &folder, &[]))).collect()
}
