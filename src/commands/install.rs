//! `install`, `uninstall` and `status`

use skills_install::__private::Job;
use skills_install::{__private as jobs, Setup};

use crate::program::Passed;
use crate::project::Loaded;
use crate::{flags, terminal};

#[derive(clap::Args)]
#[command(mut_arg("skills-group", |group| group.hide(false)))]
pub(super) struct Arguments<Own: clap::Args> {
    #[command(flatten)]
    own: Own,
    #[command(flatten)]
    pub tree: flags::Tree,
}

pub(super) type Install = Arguments<jobs::InstallArguments>;
pub(super) type Uninstall = Arguments<jobs::ChangeArguments>;
pub(super) type Status = Arguments<jobs::StatusArguments>;

pub(super) fn install(arguments: &Install, skills: &Loaded) -> Passed {
    change(&arguments.own.install(&Setup::new(&skills.catalog), skills.root())?, skills)
}

pub(super) fn uninstall(arguments: &Uninstall, skills: &Loaded) -> Passed {
    change(&arguments.own.uninstall(&Setup::new(&skills.catalog), skills.root())?, skills)
}

fn change(job: &Job, skills: &Loaded) -> Passed {
    job.folders().try_for_each(|folder| skills.refuse_overlap(folder))?;
    terminal::reporting(|report| job.run(report))
}

pub(super) fn status(arguments: &Status, skills: &Loaded) -> Passed {
    let setup = Setup::new(&skills.catalog);
    terminal::reporting(|report| arguments.own.run(&setup, skills.root(), report))
}
