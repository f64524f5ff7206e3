//! A clap program that installs its own skills: `cargo run -p acme-cli -- skills install --agent codex`.

use std::process::ExitCode;

use clap::Parser;
use skills_runtime::{Catalog, include_skills};

static SKILLS: Catalog = include_skills!("skills");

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
        Cli::Skills(skills) => skills.run(&SKILLS),
        Cli::Deploy { service, dry_run } => {
            for folder in skills_install::stale_folders(&SKILLS) {
                eprintln!(
                    "note: the skills in {} are stale; `acme skills install` updates them",
                    folder.display()
                );
            }
            println!("{} {service}", if dry_run { "would deploy" } else { "deploying" });
            ExitCode::SUCCESS
        }
    }
}

#[test]
fn skills_match_the_program() {
    skills_install::assert_commands(&SKILLS, &<Cli as clap::CommandFactory>::command());
}
