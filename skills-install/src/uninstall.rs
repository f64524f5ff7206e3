//! Removes skills from one folder.

use std::collections::BTreeSet;

use skills_core::near::did_you_mean;

use crate::plan::Plan;
use crate::receipt::{Installed, Receipt};
use crate::{Change, Error, ErrorKind, Installer, Result};

impl Installer {
    /// [`uninstall_only`](Self::uninstall_only), or **with no names** [`uninstall_all`](Self::uninstall_all).
    ///
    /// # Errors
    ///
    /// As for those.
    pub fn uninstall(&self, names: &[&str]) -> Result<Vec<Change>> {
        if names.is_empty() { self.uninstall_all() } else { self.uninstall_only(names) }
    }

    /// Removes every skill that this catalog installed, but for a library's that another program needs.
    ///
    /// # Errors
    ///
    /// If one is edited, or is referred to by a skill that stays. Nothing at all is changed then.
    pub fn uninstall_all(&self) -> Result<Vec<Change>> {
        match &self.pack_groups()[..] {
            [] => {
                let copies = self.old_copies(&Vec::from_iter(self.catalog.skills()), true)?;
                let is_recorded = |name: &&str| {
                    !self.renames.iter().any(|(earlier, _)| earlier == name)
                        || !self.target.dir.join(name).exists()
                };
                self.retiring(&copies, || {
                    self.remove(|plan| {
                        Ok(self
                            .recorded(&plan.receipt)
                            .filter(is_recorded)
                            .map(str::to_owned)
                            .collect())
                    })
                })
            }
            groups => self.uninstall_some(&[], groups),
        }
    }

    /// Removes the skills called `names`. No names is no skills.
    ///
    /// # Errors
    ///
    /// If one was not installed from this catalog, is edited, or is referred to by a skill that
    /// stays. Nothing at all is changed then. Even by force, only what the receipt names is removed.
    pub fn uninstall_only(&self, names: &[&str]) -> Result<Vec<Change>> {
        self.uninstall_some(names, &[])
    }

    /// The same for some `groups` too, with the skills that only they brought along.
    pub(crate) fn uninstall_some(&self, names: &[&str], groups: &[String]) -> Result<Vec<Change>> {
        let mut skills = self.catalog.members(groups);
        skills.extend(names.iter().filter_map(|name| self.catalog.skill(name)));
        let copies = self.old_copies(&skills, true)?;
        let has_copy =
            |name: &str| copies.iter().any(|copy| copy.is_ours && copy.skill.name() == name);
        self.retiring(&copies, || self.remove_recorded(names, groups, &has_copy))
    }

    fn remove_recorded(
        &self,
        names: &[&str],
        groups: &[String],
        has_copy: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        self.remove(|plan| {
            let mut going = BTreeSet::new();
            for name in names {
                match self.record_of(name, &plan.receipt) {
                    Some(record) => _ = going.insert(record.to_owned()),
                    None if has_copy(name) => {}
                    None => return Err(self.not_installed(name, &plan.receipt)),
                }
            }
            let mut brought_along = BTreeSet::new();
            let mut staying = Vec::new();
            for name in self.recorded_for(groups, &plan.receipt) {
                let installed = &plan.receipt.skills[name];
                let is_member = self.is_member(name, installed, groups);
                if going.contains(name) {
                    continue;
                } else if installed.wanted.has_other_than(groups)
                    || (!is_member && installed.wanted.is_by_name())
                {
                    staying.push(name.to_owned());
                } else if is_member {
                    going.insert(name.to_owned());
                } else {
                    brought_along.insert(name.to_owned());
                }
            }
            staying.extend(plan.spare_needed(&mut brought_along, &going));
            for name in staying {
                plan.release(&name, groups);
            }
            Ok(&going | &brought_along)
        })
    }

    /// The names that the receipt has for these `groups`: their members, and what they brought along.
    pub(crate) fn recorded_for<'a>(&self, groups: &[String], receipt: &'a Receipt) -> Vec<&'a str> {
        let is_for_groups = |name: &&str| {
            let installed = &receipt.skills[*name];
            installed.wanted.has_any(groups) || self.is_member(name, installed, groups)
        };
        self.recorded(receipt).filter(is_for_groups).collect()
    }

    fn is_member(&self, name: &str, installed: &Installed, groups: &[String]) -> bool {
        let Some(skill) = installed.skill(name, &self.catalog) else { return false };
        let is_asked = |group: &str| groups.iter().any(|asked| asked == group);
        if self.pack_groups().is_empty() {
            skill.groups().any(is_asked)
        } else {
            // A pack knows no other group of a skill than its home.
            !groups.is_empty() && skill.id().group.is_none_or(is_asked)
        }
    }

    fn not_installed(&self, name: &str, receipt: &Receipt) -> Error {
        let help = did_you_mean(
            name,
            receipt.skills.keys().map(String::as_str),
            "if it is there, remove it by hand",
        );
        let message = format!(
            "this program did not install `{name}` in {}; {help}",
            self.target.dir.display()
        );
        Error::new(ErrorKind::UnknownSkill, message)
    }

    fn remove(
        &self,
        choose: impl FnOnce(&mut Plan) -> Result<BTreeSet<String>>,
    ) -> Result<Vec<Change>> {
        let staging = if self.target.dir.exists() { self.stage()? } else { None };
        let mut plan = Plan::new(&self.target)?;
        let going = choose(&mut plan)?;
        plan.remove(&going)?;
        plan.carry_out(staging, "keep them, or remove them by force")
    }
}
