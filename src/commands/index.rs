//! `index`

use std::path::PathBuf;

use crate::flags;
use crate::index::{self, CODEX_READS, DEFAULT_BYTES, block};
use crate::program::Passed;
use crate::project::Loaded;
use crate::{Context, Error, ErrorKind, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The file, such as AGENTS.md, CLAUDE.md or GEMINI.md. Only its marked block is changed
    file: PathBuf,
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    pub groups: flags::Groups,
    /// Write nothing, and exit with 1 if the block is missing or stale
    #[arg(long)]
    check: bool,
    /// Write a table of links to the skills, for a README
    #[arg(long, conflicts_with = "builtin")]
    table: bool,
    /// The most that the block may take; it says less of each skill to stay under it
    #[arg(long, value_name = "BYTES", default_value_t = DEFAULT_BYTES as u32, conflicts_with = "table",
        value_parser = clap::value_parser!(u32).range(1024..))]
    max_bytes: u32,
}

pub(super) fn run(arguments: &Arguments, skills: &Loaded) -> Passed {
    let file = &arguments.file;
    let catalog = &skills.catalog;
    let name = file.display();
    let (holds, text) = match (arguments.table, skills.root()) {
        (false, _) => {
            let most = arguments.max_bytes as usize - block::FRAME_BYTES;
            let (step, text, for_lines) = index::routing_lines(catalog, most);
            if for_lines > most {
                let enough = for_lines + block::FRAME_BYTES;
                terminal::note(format_args!(
                    "note: a line for each skill needs --max-bytes {enough}"
                ));
            }
            (crate::routing::holds(step), text)
        }
        (true, Some(root)) => ("a row for each skill", index::table(catalog, root, file)?),
        (true, None) => {
            let message = "--table links to a tree on disk: name one with --dir";
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
    };
    let old = match std::fs::read(file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        read => read.on("read", file)?,
    };
    let new = block::update(&old, &text).map_err(|why| {
        Error::new(ErrorKind::WouldLoseWork, format!("{name} was left as it is, because {why}"))
    })?;
    if new.end > CODEX_READS && file.ends_with("AGENTS.md") {
        terminal::note(format_args!(
            "warning: Codex reads only the first {CODEX_READS} bytes of {name}, and the block ends at {}: move it up, or lower --max-bytes",
            new.end
        ));
    }
    if new.bytes == old {
        return terminal::say(format_args!("{name} is up to date")).map(|()| true);
    }
    if arguments.check {
        let stale =
            format!("the block in {name} is missing or stale: run this again without --check");
        return terminal::say(stale).map(|()| false);
    }
    skills_disk::edit_file(file, &old, &new.bytes)?;
    terminal::say(format_args!("wrote {holds} in {name}")).map(|()| true)
}
