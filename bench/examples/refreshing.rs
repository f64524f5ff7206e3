//! Installs its skills for three hosts, or prints the seconds that a first look at them takes.

use std::time::Instant;

use skills_install::{Agent, Installer};
use skills_runtime::{Catalog, include_skills};

static SKILLS: Catalog = include_skills!("$BAKED_TREE");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let agents = ["claude-code", "codex", "cursor"].into_iter().filter_map(Agent::named);
    let folders = agents.map(|agent| agent.global_folder()).collect::<Result<Vec<_>, _>>()?;
    let (job, started) = (std::env::args().nth(1), Instant::now());
    match job.as_deref() {
        Some("install") => folders
            .iter()
            .try_for_each(|folder| Installer::new(&SKILLS, folder).install_all().map(drop))?,
        Some("refresh") => {
            let done = skills_install::refresh(&SKILLS);
            assert!(done.updated().is_empty() && done.errors().is_empty());
        }
        // What an installer without receipts must do.
        _ => {
            for file in SKILLS.skills().flat_map(|skill| skill.files()) {
                for folder in &folders {
                    assert_eq!(std::fs::read(folder.join(file.to_string()))?, file.bytes());
                }
            }
        }
    }
    println!("{}", started.elapsed().as_secs_f64());
    Ok(())
}
