//! `verify`

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::program::{Passed, Program};
use crate::project::{Request, Tree};
use crate::{line_ends, pack, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder that `pack` wrote
    #[arg(required_unless_present = "source", conflicts_with_all = ["source", "dir", "config"])]
    pack: Option<PathBuf>,
    /// Instead, compare what `npx skills add` takes from this repository with its authored skills
    #[arg(long, value_name = "REPO")]
    source: Option<PathBuf>,
    /// The authored tree [default: the repository's default tree, or else REPO/skills]
    #[arg(long, requires = "source")]
    dir: Option<PathBuf>,
    /// The tree's settings, if not its own skills.toml
    #[arg(long, value_name = "FILE", requires = "source")]
    config: Option<PathBuf>,
}

impl Arguments {
    /// With --source, the repository and which of its trees is the authored one.
    pub fn request(&self, program: &Program) -> Option<(&Path, Request)> {
        let dir = self.dir.clone();
        let config = self.config.clone();
        let project = self.source.clone();
        let request =
            Request { dir, config, project, needs_sources: true, ..Request::new(program) };
        Some((self.source.as_deref()?, request))
    }
}

pub(super) fn source(repository: &Path, tree: &Tree) -> Passed {
    let settings = tree.has_named_settings.then(|| tree.source.settings_path());
    let found = pack::verify_source(repository, tree.source.root(), settings.as_deref())
        .map_err(|error| error.advise(crate::ErrorKind::BadTree, "--dir names another folder"))?;
    report(&found, "the installer finds exactly the authored skills")
}

pub(super) fn pack(arguments: &Arguments) -> Passed {
    let folder = arguments.pack.clone().unwrap_or_default();
    let differences = pack::verify(&folder)?;
    let has_passed = report(&differences, "every file matches index.json")?;
    if differences.iter().any(pack::Difference::is_in_line_ends) {
        let cause = "line ends were changed, most likely by git's core.autocrlf";
        terminal::note(format_args!(
            "help: {cause}; {}, and check it out again",
            line_ends::advice(&folder)
        ));
    }
    Ok(has_passed)
}

fn report(faults: &[impl Display], all_is_well: &str) -> Passed {
    faults.iter().try_for_each(terminal::say)?;
    if faults.is_empty() {
        terminal::say(all_is_well)?;
    }
    Ok(faults.is_empty())
}
