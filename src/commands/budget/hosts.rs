//! What each host's model sees of a catalog.

use std::collections::HashSet;

use serde::Serialize;
use skills_core::hosts::{HOSTS, Host, Shown};
use skills_core::routing::Mention;
use skills_core::{Size, first_units};
use skills_runtime::__private::{description_opening, mentions};
use skills_runtime::tools::Tools;
use skills_runtime::{Catalog, File};

use super::installed;
use crate::terminal;

#[derive(Serialize)]
pub(super) struct View {
    host: &'static str,
    /// What the model's first request has of the tool's description and of the instructions.
    description: String,
    instructions: String,
    /// How many routed skills it names.
    skills_named: usize,
    /// The text file that takes the most pages.
    largest_file: String,
    largest_file_bytes: usize,
    pages: usize,
    #[serde(flatten)]
    installed: installed::View,
}

pub(super) fn views(catalog: &Catalog) -> Vec<View> {
    let files: Vec<File> = catalog
        .skills()
        .flat_map(|skill| skill.files())
        .filter(|file| file.text().is_some())
        .collect();
    let mentions = mentions(catalog);
    let view = |host: &Host| {
        let mcp = host.mcp?;
        let tools = Tools::new(catalog).for_client(mcp.client);
        let read = tools.definitions().swap_remove(0);
        let description = shown(read.description(), mcp.description, read.is_always_loaded());
        let instructions = shown(&tools.instructions(""), mcp.instructions, true);
        let mut named: HashSet<_> = tools
            .named_in_instructions()
            .into_iter()
            .filter(|_| !instructions.is_empty())
            .collect();
        // A host may show only the start of the description.
        let mut used = description_opening(catalog);
        for (name, mention) in &mentions {
            let (to_name_end, whole) = match mention {
                Mention::Line(size) => ("\n- :".len() + name.len(), size.units),
                Mention::Name => (", ".len() + name.len(), ", ".len() + name.len()),
                Mention::Nothing => continue,
            };
            if used + to_name_end <= Size::of(&description).units {
                named.insert(name);
            }
            used += whole;
        }
        let counted = files.iter().map(|file| (tools.page_count(*file), file.bytes().len(), file));
        let (pages, largest_file_bytes, file) =
            counted.max_by_key(|(pages, bytes, _)| (*pages, *bytes))?;
        Some(View {
            host: host.id,
            installed: installed::view(catalog, host)?,
            description,
            instructions,
            skills_named: named.len(),
            largest_file: file.to_string(),
            largest_file_bytes,
            pages,
        })
    };
    HOSTS.iter().filter_map(view).collect()
}

fn shown(text: &str, shown: Shown, has_asked: bool) -> String {
    let (text, units) = match shown {
        Shown::Whole => (text, usize::MAX),
        Shown::IfAsked(units) if has_asked => (text, units),
        Shown::UpTo(units) => (text, units),
        Shown::FirstLine(units) => (text.lines().next().unwrap_or_default(), units),
        Shown::IfAsked(_) | Shown::Never => ("", 0),
    };
    first_units(text, units).to_owned()
}

pub(super) fn text(views: &[View], catalog: &Catalog) -> String {
    let routed = catalog.skills().filter(|skill| skill.is_routed()).count();
    let instructions = Tools::new(catalog).instructions("");
    let share = |shown: &str, whole: &str| match shown.len() {
        0 => "nothing".into(),
        length if length == whole.len() => "all".into(),
        _ => format!("its first {} characters", shown.chars().count()),
    };
    let heading = [
        "host",
        "at first, of the description",
        "of the instructions",
        "skills named",
        "pages",
        "for the largest file",
    ];
    let row = |view: &View| {
        vec![
            view.host.into(),
            share(&view.description, catalog.tool_description()),
            share(&view.instructions, &instructions),
            format!("{} of {routed}", view.skills_named),
            view.pages.to_string(),
            format!("{} ({} bytes)", view.largest_file, view.largest_file_bytes),
        ]
    };
    let rows: Vec<_> =
        [heading.map(String::from).to_vec()].into_iter().chain(views.iter().map(row)).collect();
    let first_line = shown(&instructions, Shown::FirstLine(skills_core::hosts::FIRST_LINE), true);
    let installed = installed::text(views.iter().map(|view| (view.host, &view.installed)), routed);
    format!("{}\n\nThe instructions start: {first_line}\n\n{installed}", terminal::table(&rows))
}
