//! `install`, `uninstall` and `status`

use skills_install::__private::Job;
use skills_install::{__private as jobs, Setup};

use crate::program::Passed;
use crate::project::{Loaded, sources_in};
use crate::{flags, terminal};

#[derive(clap::Args)]
#[command(mut_arg("skills-group", |group| group.hide(false)))]
pub(super) struct Arguments<Own: clap::Args> {
    #[command(flatten)]
    pub own: Own,
    #[command(flatten)]
    pub tree: flags::Tree,
}

pub(super) type Install = Arguments<jobs::InstallArguments>;
pub(super) type Uninstall = Arguments<jobs::ChangeArguments>;
pub(super) type Status = Arguments<jobs::StatusArguments>;

pub(super) fn install(arguments: &Install, skills: &Loaded) -> Passed {
    change(arguments.own.install(&setup(skills), skills.root())?, skills)
}

pub(super) fn uninstall(arguments: &Uninstall, skills: &Loaded) -> Passed {
    change(arguments.own.uninstall(&setup(skills), skills.root())?, skills)
}

fn setup(skills: &Loaded) -> Setup {
    Setup::new(&skills.catalog).finding_sources(sources_in)
}

fn change(mut job: Job, skills: &Loaded) -> Passed {
    for folder in job.skip_refused(|folder| skills.refuse_overlap(folder))? {
        terminal::note(format_args!(
            "note: {} is the tree itself, so it is left as it is",
            folder.display()
        ));
    }
    terminal::reporting(|report| job.run(report))
}

pub(super) fn status(arguments: &Status, skills: &Loaded) -> Passed {
    let setup = setup(skills);
    terminal::reporting(|report| arguments.own.run(&setup, skills.root(), report))
}
