//! `install`, `uninstall` and `status`

use skills_install::__private::{ChangeArguments, Job, Places};

use crate::program::Passed;
use crate::project::Loaded;
use crate::{flags, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    change: ChangeArguments,
    #[command(flatten)]
    pub tree: flags::Tree,
}

#[derive(clap::Args)]
pub(super) struct StatusArguments {
    #[command(flatten)]
    places: Places,
    #[command(flatten)]
    pub tree: flags::Tree,
}

pub(super) fn run(Arguments { change, .. }: &Arguments, skills: &Loaded, job: Job) -> Passed {
    change.places().folders()?.iter().try_for_each(|folder| skills.refuse_overlap(folder))?;
    terminal::reporting(|report| change.run(job, &skills.catalog, skills.root(), report))
}

pub(super) fn status(StatusArguments { places, .. }: &StatusArguments, skills: &Loaded) -> Passed {
    terminal::reporting(|report| places.status(&skills.catalog, skills.root(), report))
}
