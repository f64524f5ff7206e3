//! A clap program that installs its own skill: `cargo run -p acme-cli -- skills install --dry-run`.

use std::process::ExitCode;

use clap::Parser;
use skills_install::Setup;
use skills_runtime::{Catalog, include_skill};

static SKILLS: Catalog = include_skill!("SKILL.md", name = "acme", stamp = "metadata.version");

#[derive(Parser)]
#[command(name = "acme", version)]
enum Cli {
    /// Deploy a service
    Deploy {
        service: String,
        /// Only say what would happen
        #[arg(long)]
        dry_run: bool,
    },
    Skills(skills_install::SkillsCommand),
}

fn main() -> ExitCode {
    match Cli::parse() {
        Cli::Skills(skills) => skills.run_with(&Setup::new(&SKILLS).take_over("acme deploy")),
        Cli::Deploy { service, dry_run } => {
            skills_install::refresh(&SKILLS);
            println!("{} {service}", if dry_run { "would deploy" } else { "deploying" });
            ExitCode::SUCCESS
        }
    }
}

#[test]
fn skills_match_the_program() {
    skills_install::assert_commands(&SKILLS, &<Cli as clap::CommandFactory>::command());
}
