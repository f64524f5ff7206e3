//! A catalog of some groups only.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};

use skills_core::tables::{At, FileCell, SkillCell, Tree, TreeCell};
use skills_core::writer::Writer;

use crate::catalog::{Parts, Views};
use crate::owned::Storage;
use crate::request::uri_prefix;
use crate::{CatalogRef, OwnedCatalog, SkillRef};

impl OwnedCatalog {
    /// The skills of these `groups`, and those that they refer to. Needs the feature `disk`.
    ///
    /// The result is a catalog of its own: it takes its own routing step, and a name that is unique
    /// in it is bare. A group that does not exist adds no skill. Each view is built once and then kept.
    #[must_use]
    pub fn only_groups(&self, groups: &[impl AsRef<str>]) -> Self {
        static OF_EMBEDDED: Views = Mutex::new(BTreeMap::new());
        let catalog = self.get();
        let views =
            if let Parts::Loaded(_, derived) = catalog.0 { &derived.views } else { &OF_EMBEDDED };
        let known =
            catalog.groups().filter(|group| groups.iter().any(|wanted| wanted.as_ref() == *group));
        let key = (std::ptr::from_ref(catalog.0).addr(), known.map(str::to_owned).collect());
        let mut views = views.lock().unwrap_or_else(PoisonError::into_inner);
        let view = views.entry(key).or_insert_with_key(|(_, groups)| {
            let is_member = |skill: &SkillRef| {
                skill.groups().any(|own| groups.iter().any(|group| group == own))
            };
            Parts::Loaded(
                build(&catalog, catalog.skills().filter(is_member).collect(), groups),
                Box::default(),
            )
            .into()
        });
        Self(Storage::Loaded(view.clone()))
    }
}

/// A catalog without groups, of these `skills` and those that they refer to.
pub fn view_of<'a>(catalog: &CatalogRef<'a>, skills: Vec<SkillRef<'a>>) -> OwnedCatalog {
    OwnedCatalog::of(build(catalog, skills, &[]))
}

fn build<'a>(catalog: &CatalogRef<'a>, skills: Vec<SkillRef<'a>>, groups: &[String]) -> Tree {
    let mut skills = catalog.with_siblings(skills);
    let mut bearers = HashMap::<&str, usize>::new();
    skills.iter().for_each(|skill| *bearers.entry(skill.bare_name()).or_default() += 1);
    let renamed: HashMap<_, _> = skills
        .iter()
        .map(|skill| {
            (
                skill.name(),
                if bearers[skill.bare_name()] == 1 { skill.bare_name() } else { skill.name() },
            )
        })
        .collect();
    skills.sort_by_key(|skill| renamed[skill.name()]);

    let (lead, mut writer) = (catalog.lead(), Writer::default());
    let mut contents = Vec::new();
    let mut copy_file = |writer: &mut Writer, tree: &Tree, from: usize| {
        let first = |skills, row| At::file(skills, row, FileCell::Path);
        writer.copy_file(tree, first(tree.skills(), from), first(skills.len(), contents.len()));
        contents.push(tree.contents(from).to_vec());
    };
    let mut files = 0;
    for (row, skill) in skills.iter().enumerate() {
        let (at, name) = (|cell| At::skill(row, cell), renamed[skill.name()]);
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
            let uri = [uri_prefix(lead), &name.replace(':', "/"), within].concat();
            writer.text(At::file(skills.len(), files, FileCell::Uri), &uri);
            files += 1;
        }
    }
    for tree in catalog.trees() {
        (tree.count(At::tree(TreeCell::ServedFiles))..tree.files())
            .for_each(|row| copy_file(&mut writer, tree, row));
    }

    let routed = skills.iter().filter(|skill| skill.is_routed());
    let entries: Vec<_> = routed
        .map(|skill| skills_core::routing::Entry { name: renamed[skill.name()], ..skill.routing() })
        .collect();
    let (step, description) = lead.description(&entries).render();
    writer.copy_tree(lead);
    writer.text(At::tree(TreeCell::Description), &description);
    writer.text(At::tree(TreeCell::Instructions), catalog.instructions());
    writer.list(At::tree(TreeCell::Groups), groups);
    writer.number(At::tree(TreeCell::Step), step as u64);
    writer.number(At::tree(TreeCell::Skills), skills.len() as u64);
    writer.number(At::tree(TreeCell::ServedFiles), files as u64);
    Tree::Owned { strings: writer.strings, cells: writer.cells, contents }
}
