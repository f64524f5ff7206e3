//! A catalog of some groups only.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use skills_core::SkillId;
use skills_core::routing::Entry;
use skills_core::tables::{At, FileCell, SkillCell, Tree, TreeCell};
use skills_core::writer::Writer;

use crate::loaded::{Bytes, Loaded, Views};
use crate::owned::Storage;
use crate::request::uri_prefix;
use crate::{Catalog, CatalogRef, OwnedCatalog, Skill, SkillRef};

impl OwnedCatalog {
    /// The skills of these `groups`, and those that they refer to. Needs the feature `disk`.
    ///
    /// The result is a catalog of its own: it takes its own routing step, and a name that is unique
    /// in it is bare. A group that does not exist adds no skill. Each view is built once and then kept.
    #[must_use]
    pub fn only_groups(&self, groups: &[impl AsRef<str>]) -> Self {
        static OF_EMBEDDED: Views = Mutex::new(BTreeMap::new());
        let catalog = self.get();
        let views = match &self.0 {
            Storage::Loaded(loaded) => &loaded.views,
            Storage::Embedded(_) => &OF_EMBEDDED,
        };
        let known =
            catalog.groups().filter(|group| groups.iter().any(|wanted| wanted.as_ref() == *group));
        let key = (std::ptr::from_ref(catalog.0).addr(), known.map(str::to_owned).collect());
        let mut views = views.lock().unwrap_or_else(PoisonError::into_inner);
        let view = views.entry(key).or_insert_with_key(|(_, groups)| match &self.0 {
            Storage::Embedded(catalog) => {
                build(catalog, catalog.members(groups), groups, static_bytes)
            }
            Storage::Loaded(loaded) => {
                let files = loaded.tables.borrow_owner();
                build(&catalog, catalog.members(groups), groups, |_, row| files[row].clone())
            }
        });
        Self(Storage::Loaded(view.clone()))
    }
}

/// A catalog with only these `groups`, of these `skills` and those that they refer to.
pub fn view_of(catalog: &Catalog, skills: Vec<Skill>, groups: &[String]) -> OwnedCatalog {
    OwnedCatalog(Storage::Loaded(build(catalog, skills, groups, static_bytes)))
}

fn static_bytes(tree: &'static Tree<'static>, row: usize) -> Bytes {
    Bytes::Static(tree.contents(row))
}

/// By the name that the whole catalog serves: the bare one, if that is unique among `skills`.
fn names_in_view<'a>(skills: &[SkillRef<'a>]) -> HashMap<&'a str, &'a str> {
    let mut bearers = HashMap::<&str, usize>::new();
    for skill in skills {
        *bearers.entry(skill.bare_name()).or_default() += 1;
    }
    let in_view = |skill: &SkillRef<'a>| {
        if bearers[skill.bare_name()] == 1 { skill.bare_name() } else { skill.name() }
    };
    skills.iter().map(|skill| (skill.name(), in_view(skill))).collect()
}

/// `share` gives the bytes of a file row.
fn build<'a>(
    catalog: &CatalogRef<'a>,
    skills: Vec<SkillRef<'a>>,
    groups: &[String],
    share: impl Fn(&'a Tree<'a>, usize) -> Bytes,
) -> Arc<Loaded> {
    let mut skills = catalog.with_siblings(skills);
    let renamed = names_in_view(&skills);
    skills.sort_by_key(|skill| renamed[skill.name()]);

    let lead = catalog.lead();
    let mut writer = Writer::default();
    let mut contents = Vec::new();
    let mut copy_file = |writer: &mut Writer, tree: &'a Tree<'a>, from: usize| {
        let first = |skills, row| At::file(skills, row, FileCell::Path);
        writer.copy_file(tree, first(tree.skills(), from), first(skills.len(), contents.len()));
        contents.push(share(tree, from));
    };
    let mut files = 0;
    for (row, skill) in skills.iter().enumerate() {
        let at = |cell| At::skill(row, cell);
        let name = renamed[skill.name()];
        writer.copy_skill(skill.tree, At::skill(skill.row, SkillCell::Name), at(SkillCell::Name));
        writer.text(at(SkillCell::Name), name);
        writer.list(
            at(SkillCell::Siblings),
            &Vec::from_iter(skill.siblings().filter_map(|name| renamed.get(name))),
        );
        writer.number(at(SkillCell::FirstFile), files as u64);
        for file in skill.files() {
            copy_file(&mut writer, skill.tree, file.row);
            let within = &file.uri()[uri_prefix(skill.tree).len() + skill.name().len()..];
            let uri = format!("{}{}{within}", uri_prefix(lead), SkillId::parse(name).path());
            writer.text(At::file(skills.len(), files, FileCell::Uri), &uri);
            files += 1;
        }
    }
    for tree in catalog.trees() {
        for row in tree.count(At::tree(TreeCell::ServedFiles))..tree.files() {
            copy_file(&mut writer, tree, row);
        }
    }

    let routed = skills.iter().filter(|skill| skill.is_routed());
    let entries = Vec::from_iter(
        routed.map(|skill| Entry { name: renamed[skill.name()], ..skill.routing() }),
    );
    let (step, description) = lead.description(&entries).render();
    writer.copy_tree(lead);
    writer.text(At::tree(TreeCell::Description), &description);
    writer.text(At::tree(TreeCell::Instructions), catalog.instructions());
    writer.list(At::tree(TreeCell::Groups), groups);
    writer.number(At::tree(TreeCell::Step), step as u64);
    writer.number(At::tree(TreeCell::Skills), skills.len() as u64);
    writer.number(At::tree(TreeCell::ServedFiles), files as u64);
    Loaded::new(writer.strings, writer.cells, contents)
}
