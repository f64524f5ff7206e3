//! The flags that say which skills, and where.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use skills_core::near::did_you_mean;
use skills_runtime::Catalog;

use crate::places::{Project, distinct};
use crate::{Agent, Error, ErrorKind, Installer, Result, Setup};

// clap mixes up arguments of one id, so ours differ from any that a program would give its own.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub(super) struct Places {
    /// The skills [default: all]
    #[arg(id = "skills-names", value_name = "NAME")]
    names: Vec<String>,
    /// The folder that holds an agent's skills
    #[arg(id = "skills-to", long = "to", value_name = "DIR", conflicts_with_all = ["skills-global", "skills-agent"])]
    to: Option<PathBuf>,
    /// This host's folder in the current project; repeatable [default: wherever the skills are installed]
    #[arg(id = "skills-agent", long = "agent", value_name = "AGENT", value_parser = AgentName(&[]), value_delimiter = ',')]
    agents: Vec<String>,
    /// The hosts' folders for all of the user's projects
    #[arg(id = "skills-global", long = "global")]
    pub global: bool,
    /// The hosts' folders in the current project
    #[arg(id = "skills-project", long = "project", hide = true, conflicts_with_all = ["skills-global", "skills-to"])]
    project: bool,
    /// Only the skills of this group; repeatable
    #[arg(id = "skills-group", long = "group", value_name = "GROUP", hide = true)]
    pub groups: Vec<String>,
}

/// Shows the known hosts, but takes any name, since the program may add its own.
#[derive(Clone)]
struct AgentName(&'static [Agent]);

impl TypedValueParser for AgentName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            Agent::all_with(self.0)
                .map(|agent| PossibleValue::new(agent.name()).aliases(agent.aliases())),
        ))
    }
}

impl Setup {
    /// Has the `--help` of your program's `command` list the added hosts, and `--project` if installs are global by default.
    /// Needs the feature `clap`.
    #[must_use]
    pub fn describe(&self, command: clap::Command) -> clap::Command {
        let command = command.mut_args(|flag| match flag.get_id().as_str() {
            "skills-agent" if self.is_global => flag.value_parser(AgentName(self.agents)).help("This host's folder in your home; repeatable [default: wherever the skills are installed]"),
            "skills-agent" => flag.value_parser(AgentName(self.agents)),
            "skills-project" => flag.hide(!self.is_global),
            _ => flag,
        });
        command.mut_subcommands(|inner| self.describe(inner))
    }
}

/// `tree` is where a catalog from disk lies.
fn installer(setup: &Setup, tree: Option<&Path>) -> Installer {
    let installer = setup.installer("");
    let Some(tree) = tree else { return installer };
    // The plugins of one pack are one catalog.
    let real = tree.canonicalize().unwrap_or_default();
    let pack = real.ancestors().take(4).filter(|folder| folder.join("index.json").is_file()).last();
    installer
        .loaded_from(pack.filter(|pack| real.starts_with(pack.join("plugins"))).unwrap_or(tree))
}

impl Places {
    /// The skills that were named.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    pub(crate) fn groups(&self, catalog: &Catalog) -> Result<Vec<String>> {
        skills_disk::select::groups(catalog, &self.groups)
    }

    /// Whether the user typed which folders are meant.
    pub(crate) fn names_folders(&self) -> bool {
        self.to.is_some() || !self.agents.is_empty()
    }

    fn is_global(&self, setup: &Setup) -> bool {
        self.global || (setup.is_global && !self.project)
    }

    /// For the folders that the flags name, or else those that have the skills. With `or_copied`,
    /// copies without a receipt count.
    pub(crate) fn installers(
        &self,
        setup: &Setup,
        tree: Option<&Path>,
        or_copied: bool,
    ) -> Result<Vec<Installer>> {
        let installer = installer(setup, tree);
        if !self.names_folders() {
            let [mut folders, global] = setup.existing_folders();
            if self.is_global(setup) {
                folders.clear();
            }
            if !self.project {
                // Our folder need not exist yet for a host to have old copies in its other one.
                let with_other = setup
                    .all_agents()
                    .filter(|agent| agent.other_folder().is_some_and(|other| other.is_dir()));
                folders.extend(
                    global.into_iter().chain(with_other.flat_map(|agent| agent.global_folder())),
                );
            }
            let mut installers = Vec::new();
            for folder in distinct(folders) {
                let one = installer.at(folder);
                if one.is_installed(or_copied)? {
                    installers.push(one);
                }
            }
            return Ok(installers);
        }
        let agents =
            self.agents.iter().map(|name| find(setup, name)).collect::<Result<Vec<_>>>()?;
        let folders = folders_of(&agents, self.is_global(setup))?;
        Ok(distinct(self.to.clone().into_iter().chain(folders))
            .into_iter()
            .map(|folder| installer.at(folder))
            .collect())
    }

    /// For a first install: the hosts that the user has.
    pub(crate) fn in_use(&self, setup: &Setup, tree: Option<&Path>) -> Result<Vec<Installer>> {
        let agents: Vec<_> = setup.all_agents().filter(Agent::is_in_use).collect();
        if agents.is_empty() {
            let message = "no agent was found in your home folder: name one with --agent, or a folder with --to";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        let folders = folders_of(
            &agents,
            self.is_global(setup) || !(self.project || Project::here().is_repository()),
        )?;
        let installer = installer(setup, tree);
        Ok(distinct(folders).into_iter().map(|folder| installer.at(folder)).collect())
    }
}

impl Places {
    /// A sentence on the hosts that the user has, and that none of `installers` serves.
    pub(crate) fn lacking(&self, setup: &Setup, installers: &[Installer]) -> Option<String> {
        let real = |folder: &Path| skills_disk::resolve(folder).ok();
        let served = Vec::from_iter(installers.iter().map(|installer| real(&installer.target.dir)));
        let project = Project::here();
        let has_global = |agent: &Agent| {
            agent.global_folder().is_ok_and(|folder| served.contains(&real(&folder)))
        };
        let is_lacking = |agent: &Agent| {
            agent.is_in_use()
                && !has_global(agent)
                && !served.contains(&real(&project.folder(agent)))
        };
        let names = Vec::from_iter(setup.all_agents().filter(is_lacking).map(|agent| agent.name()));
        let place = match (setup.all_agents().any(|agent| has_global(&agent)), setup.is_global) {
            (true, false) => " --global",
            (false, true) => " --project",
            _ => "",
        };
        (!self.names_folders() && !self.project && !installers.is_empty() && !names.is_empty())
            .then(|| {
                format!(
                    "these skills are not installed for {}: `--agent {}{place}` adds them",
                    names.join(", "),
                    names.join(",")
                )
            })
    }
}

fn find(setup: &Setup, name: &str) -> Result<Agent> {
    setup.all_agents().find(|agent| agent.is_called(name)).ok_or_else(|| {
        let names: Vec<_> = setup.all_agents().map(|agent| agent.name()).collect();
        let help = did_you_mean(
            name,
            names.iter().copied(),
            &format!("--agent takes {}", names.join(", ")),
        );
        Error::new(ErrorKind::InvalidInput, format!("no agent is called `{name}`; {help}"))
    })
}

fn folders_of(agents: &[Agent], is_global: bool) -> Result<Vec<PathBuf>> {
    let project = Project::here();
    let folder =
        |agent: &Agent| if is_global { agent.global_folder() } else { Ok(project.folder(agent)) };
    let folders = agents.iter().map(folder).collect::<Result<_>>();
    folders.map_err(|error| error.advise(ErrorKind::NoHome, "--to names a folder"))
}
