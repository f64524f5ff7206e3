//! `manifest`

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use skills_runtime::Catalog;

use crate::Context;
use crate::flags;
use crate::program::Passed;
use crate::{Error, ErrorKind, Result, manifest, terminal};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    pub tree: flags::Tree,
    #[command(flatten)]
    pub groups: flags::Groups,
    /// Write this file instead of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write nothing, and exit with 1 if the file is stale [default file: skills_manifest.json]
    #[arg(long)]
    check: bool,
}

pub(super) fn run(arguments: &Arguments, catalog: &Catalog) -> Passed {
    let json = manifest::render(catalog).map_err(|error| {
        error.advise(ErrorKind::NameClash, "--group picks the skills of one group")
    })?;
    match (arguments.out.clone(), arguments.check) {
        (file, true) => check(&file.unwrap_or("skills_manifest.json".into()), &json),
        (Some(file), false) => write(&skills_disk::resolve(&file)?, &json),
        (None, false) => terminal::emit(&json),
    }
    .map(|()| true)
}

/// As JSON, so that a checkout's line ends or a formatter make no difference.
fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

fn check(file: &Path, json: &str) -> Result<()> {
    let help = format!("run this again without --check, and with --out {}", file.display());
    let text = fs::read_to_string(file)
        .on("read", file)
        .map_err(|error| Error::new(ErrorKind::Stale, format!("{error}; {help}")))?;
    match parse(&text) == parse(json) {
        true => terminal::say(format_args!("{} is up to date", file.display())),
        false => Err(Error::new(ErrorKind::Stale, format!("{} is stale; {help}", file.display()))),
    }
}

fn write(file: &Path, json: &str) -> Result<()> {
    let is_replaceable = |text: String| {
        text.trim().is_empty() || parse(&text).is_some_and(|old| manifest::is_manifest(&old))
    };
    if file.exists() && !(file.is_file() && fs::read_to_string(file).is_ok_and(is_replaceable)) {
        return Err(Error::new(
            ErrorKind::WouldLoseWork,
            format!(
                "{} exists and is no manifest, or holds other data too: name another file, or delete it",
                file.display()
            ),
        ));
    }
    skills_disk::replace_file(file, json.as_bytes())
}
