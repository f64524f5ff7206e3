//! `install` and `uninstall`

use std::path::PathBuf;

use skills_runtime::Catalog;

use super::Passed;
use super::tree::Tree;
use crate::install::{Change, Installer};
use crate::{Error, Result, terminal};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["to", "agent"]).required(true))]
pub(super) struct Arguments {
    /// The skills [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The folder that holds an agent's skills
    #[arg(long, value_name = "DIR", conflicts_with = "global")]
    to: Option<PathBuf>,
    /// Instead of --to, this host's folder in the current project
    #[arg(long, value_enum)]
    agent: Option<Agent>,
    /// With --agent, its folder for all of the user's projects
    #[arg(long, requires = "agent")]
    global: bool,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Go ahead even where edits, or a skill from elsewhere, would be lost
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    tree: Tree,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Agent {
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
    Cursor,
    #[value(alias = "gemini")]
    GeminiCli,
    #[value(alias = "copilot")]
    GithubCopilot,
    Opencode,
    Windsurf,
}

impl Agent {
    /// The folders that `npx skills` uses.
    fn folder(self, global: bool) -> Result<PathBuf> {
        let (in_project, in_home, variable) = match self {
            Self::ClaudeCode => (".claude", ".claude", Some(("CLAUDE_CONFIG_DIR", ""))),
            Self::Codex => (".agents", ".agents", None),
            Self::Cursor => (".agents", ".cursor", None),
            Self::GeminiCli => (".agents", ".gemini", None),
            Self::GithubCopilot => (".agents", ".copilot", None),
            Self::Opencode => {
                (".agents", ".config/opencode", Some(("XDG_CONFIG_HOME", "opencode")))
            }
            Self::Windsurf => (".windsurf", ".codeium/windsurf", None),
        };
        let moved = variable.and_then(|(name, below)| {
            Some(PathBuf::from(std::env::var_os(name).filter(|path| !path.is_empty())?).join(below))
        });
        let base = if global {
            moved.or_else(|| Some(dirs::home_dir()?.join(in_home)))
        } else {
            Some(in_project.into())
        };
        base.map(|base| base.join("skills"))
            .ok_or_else(|| Error::new("this user has no home folder: name one with --to"))
    }
}

pub(super) fn run(
    arguments: Arguments,
    embedded: &Catalog,
    job: fn(&Installer, &[&str]) -> Result<Vec<Change>>,
) -> Passed {
    let dir = match arguments.agent {
        Some(agent) => agent.folder(arguments.global)?,
        None => arguments.to.unwrap_or_default(),
    };
    let catalog = arguments.tree.catalog(embedded)?;
    arguments.tree.refuse_overlap(&dir)?;
    let installer =
        Installer::new(&catalog, &dir).force(arguments.force).dry_run(arguments.dry_run);
    let changes = job(&installer, &arguments.names.iter().map(String::as_str).collect::<Vec<_>>())?;
    changes.iter().try_for_each(terminal::say)?;
    for warning in installer.warnings(&changes)? {
        terminal::note(format_args!("warning: {warning}"));
    }
    let ending = if arguments.dry_run { " (a dry run: nothing was changed)" } else { "" };
    terminal::say(format_args!(
        "{} in {}{ending}",
        terminal::count(changes.len(), "skill"),
        dir.display()
    ))
    .map(|()| true)
}
