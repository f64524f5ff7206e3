//! Reads a marketplace of plugins, and holds it against the disk. Remote plugins are not fetched.

mod fields;
mod json;
mod left_out;
mod names;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jsonc_parser::ast::{Object, StringLit, Value};

use self::fields::Wanted;
use self::json::Manifest;
pub use self::names::{is_anthropics, marketplace_name_fault, plugin_name_fault};
use crate::finding::Place;
use crate::settings::Settings;
use crate::vfs::Vfs;
use crate::{Finding, Rule, paths};

const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";
const MAX_BYTES: u64 = 16 << 20;

/// A plugin that lies in the marketplace's own folder.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Plugin {
    pub name: String,
    pub folder: PathBuf,
    pub version: Option<String>,
    pub description: Option<String>,
    /// The keys of its manifests.
    pub keys: Vec<String>,
    /// The folders of skills that its manifests list, from the tree's root.
    pub listed: Vec<String>,
    /// Each skill at or below one of these is the plugin's.
    pub(crate) skills: Vec<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Marketplace {
    pub plugins: Vec<Plugin>,
    /// The manifests that were read.
    pub files: Vec<PathBuf>,
    /// Why its own file could not be parsed, so that its groups are unknown.
    pub fault: Option<Finding>,
    pub vfs: Vfs,
    /// The tree's folder, and the marketplace's. Both are canonical.
    pub tree: PathBuf,
    root: PathBuf,
    /// The names of all plugins, remote ones too.
    names: HashSet<String>,
    /// What dead paths were likely meant to reach, which then needs no finding of its own.
    meant: HashSet<PathBuf>,
    findings: Vec<Finding>,
}

/// The marketplace that the settings name for the tree at `tree`, or an empty one.
pub(crate) fn read(
    vfs: &Vfs,
    tree: &Path,
    settings: &Settings,
    findings: &mut Vec<Finding>,
) -> Marketplace {
    let mut market = Marketplace {
        vfs: vfs.clone(),
        tree: vfs.canonicalize(tree).unwrap_or_default(),
        ..Marketplace::default()
    };
    let (Some(file), Some(setting)) = (settings.marketplace_file(tree), &settings.marketplace)
    else {
        return market;
    };
    let folder = file
        .parent()
        .and_then(|folder| vfs.canonicalize(folder).ok())
        .filter(|_| vfs.is_file(&file));
    let Some(folder) = folder else {
        let what = if vfs.is_symlink(&file) && !vfs.exists(&file) {
            "a symlink whose target does not exist"
        } else {
            "no file"
        };
        let message = format!("`marketplace` names `{}`, which is {what}", setting.text);
        let help =
            r#"give its path from these settings, such as ".claude-plugin/marketplace.json""#;
        let finding =
            Finding::new(Rule::BadConfig, settings.document().at(&setting.span), message, help);
        findings.push(finding.clone());
        return Marketplace { fault: Some(finding), ..market };
    };
    market.root =
        folder.parent().filter(|_| folder.ends_with(".claude-plugin")).unwrap_or(&folder).into();
    let file = folder.join(file.file_name().unwrap_or_default());
    if market.open(&file, Marketplace::read_all).is_none() {
        market.fault = market.findings.last().cloned();
    }
    findings.append(&mut market.findings);
    market
}

impl Marketplace {
    /// Calls `read` with the manifest in `file`, unless that is no JSON object.
    fn open<T>(
        &mut self,
        file: &Path,
        read: impl FnOnce(&mut Self, &mut Manifest, &Object) -> T,
    ) -> Option<T> {
        let shown = paths::relative(&self.tree, file);
        self.files.push(file.into());
        let vfs = self.vfs.clone();
        let text =
            vfs.read(file, MAX_BYTES).ok().and_then(|(bytes, _)| String::from_utf8(bytes).ok());
        let Some(text) = text else {
            let message = "this manifest cannot be read as UTF-8 text";
            let help = "save it as UTF-8, and check its permissions";
            self.findings.push(
                Finding::new(Rule::BadManifest, Place::path(&shown), message, help).about(["json"]),
            );
            return None;
        };
        let mut manifest = Manifest::new(&vfs, &shown, text.trim_start_matches('\u{feff}'));
        let result = manifest.parse().map(|object| read(self, &mut manifest, &object));
        self.findings.append(&mut manifest.findings);
        self.meant.extend(manifest.meant);
        result
    }

    fn read_all(&mut self, manifest: &mut Manifest, market: &Object) {
        manifest.fields(market, "marketplace", &["name", "owner", "plugins"]);
        let own_name = json::string(market, "name");
        if let Some((name, fault)) =
            own_name.and_then(|name| Some((name, marketplace_name_fault(&name.value)?)))
        {
            manifest.report(
                name,
                ["marketplace", "name"],
                format!("the name `{}` {fault}", name.value),
                "rename it",
            );
        }
        let metadata = json::get(market, "metadata").and_then(Value::as_object);
        let plugin_root = metadata.and_then(|metadata| json::string(metadata, "pluginRoot"));
        let entries = json::get(market, "plugins").and_then(Value::as_array).into_iter();
        for entry in entries.flat_map(|list| &list.elements).filter_map(Value::as_object) {
            let written = json::string(entry, "name");
            let name = written.map_or("plugin", |name| &name.value);
            manifest.fields(entry, name, &["name", "source"]);
            let Some(written) = written else { continue };
            let fault = plugin_name_fault(name, own_name.map_or("", |name| &name.value));
            if let Some(fault) = fault.or((!self.names.insert(skills_core::slug(name)))
                .then_some("is used twice, apart from case and punctuation"))
            {
                manifest.report(
                    written,
                    [name, "name"],
                    format!("the name `{name}` {fault}"),
                    "rename the plugin",
                );
            }
            match json::get(entry, "source") {
                Some(Value::StringLit(source)) => {
                    if plugin_root.is_some()
                        && source.value.contains('/')
                        && !source.value.starts_with('.')
                    {
                        let help = format!("write {:?}", rooted(source, plugin_root).value);
                        manifest.report(source, [name, "pluginRoot"], "`pluginRoot` applies only to a source without a slash, so Claude Code does not load this plugin", help);
                    }
                    self.read_plugin(manifest, entry, name, &rooted(source, plugin_root))
                }
                Some(source) => check_remote(manifest, name, source),
                None => {}
            }
        }
    }

    fn read_plugin(
        &mut self,
        manifest: &mut Manifest,
        entry: &Object,
        name: &str,
        source: &StringLit,
    ) {
        let Some(folder) = manifest.path(source, name, &self.root, Wanted::Folder) else { return };
        let mut plugin = Plugin { name: skills_core::slug(name), folder, ..Plugin::default() };
        plugin.take(manifest, entry, name);
        // Several plugins may share the root, and then each has only the skills that it lists.
        if plugin.folder != self.root || json::strings(entry, "skills").is_empty() {
            let is_one_skill = self.vfs.is_file(&plugin.folder.join(skills_core::ENTRY));
            plugin.skills.push(if is_one_skill {
                plugin.folder.clone()
            } else {
                plugin.folder.join("skills")
            });
        }
        let own = plugin.folder.join(PLUGIN_MANIFEST);
        if let Some(hooks) = json::string(entry, "hooks") {
            manifest.report(
                hooks,
                [name, "hooks"],
                "Claude Code does not load hooks that an entry gives as a path",
                "write them here as an object, or name the file in the plugin's own manifest",
            );
        }
        if self.vfs.is_file(&own) {
            let is_lax = json::get(entry, "strict")
                .and_then(Value::as_boolean_lit)
                .is_some_and(|strict| !strict.value);
            if let Some(skills) = json::get(entry, "skills").filter(|_| is_lax) {
                let message = format!(
                    "`{name}` has a manifest of its own too, so with `\"strict\": false` Claude Code does not load it"
                );
                manifest.report(
                    skills,
                    [name, "strict"],
                    message,
                    "remove `strict`, or list the skills in only one of the two",
                );
            }
            self.open(&own, |_, manifest, object| {
                manifest.fields(object, "plugin.json", &["name"]);
                if let Some(name) =
                    json::string(object, "name").filter(|name| name.value.contains(' '))
                {
                    manifest.report(
                        name,
                        ["plugin.json", "name"],
                        "Claude Code does not load a plugin whose name has a space",
                        "write hyphens in place of the spaces",
                    );
                }
                plugin.take(manifest, object, "plugin.json");
            });
        }
        // Other hosts read this one.
        let portable = plugin.folder.join("plugin.json");
        if self.vfs.is_file(&portable) && !self.files.contains(&portable) {
            self.open(&portable, |_, manifest, object| {
                manifest.fields(object, "plugin.json", &["name"]);
                if plugin.version.is_none() {
                    plugin.version =
                        json::string(object, "version").map(|version| version.value.to_string());
                }
            });
        }
        plugin.listed =
            plugin.skills.iter().map(|folder| paths::relative(&self.tree, folder)).collect();
        if let Some((listed, own)) = json::string(entry, "version").zip(plugin.version.as_ref())
            && listed.value != *own
        {
            let message =
                format!("`{name}` has version {own} in its own manifest, which hosts go by");
            manifest.report(
                listed,
                [name, "version"],
                message,
                "make the two agree, or remove this one",
            );
        }
        self.plugins.push(plugin);
    }
}

impl Plugin {
    /// What a later manifest says wins.
    fn take(&mut self, manifest: &mut Manifest, object: &Object, whose: &str) {
        let text = |key| json::string(object, key).map(|text| text.value.to_string());
        self.version = text("version").or(self.version.take());
        self.description = text("description").or(self.description.take());
        for property in &object.properties {
            self.keys.push(property.name.as_str().into());
        }
        self.skills.extend(manifest.paths(object, whose, &self.folder));
    }
}

/// `metadata.pluginRoot` is where a source that is a bare name lies.
fn rooted<'a>(source: &StringLit<'a>, plugin_root: Option<&StringLit>) -> StringLit<'a> {
    match plugin_root.filter(|_| !source.value.starts_with('.')) {
        Some(root) => {
            let value =
                format!("./{}", paths::normalize(&format!("{}/{}", root.value, source.value)));
            StringLit { range: source.range, value: value.into() }
        }
        None => source.clone(),
    }
}

/// Hosts keep adding kinds of source, so one that we do not know passes.
fn check_remote(manifest: &mut Manifest, name: &str, source: &Value) {
    let field = |key| json::string(source.as_object()?, key).map(|text| &*text.value);
    let needed: &[&str] = match field("source") {
        None => &["source"],
        Some("github") => &["repo"],
        Some("url") => &["url"],
        Some("git-subdir") => &["url", "path"],
        Some("npm") => &["package"],
        Some(_) => &[],
    };
    if let Some(key) = needed.iter().find(|key| field(key).is_none()) {
        let help = r#"write a path such as "./plugins/a", or { "source": "github", "repo": "owner/name" }"#;
        manifest.report(source, [name, "source"], format!("this source has no `{key}`"), help);
    }
}
