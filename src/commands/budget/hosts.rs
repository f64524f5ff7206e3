//! What each host's model sees of a catalog.

use serde::Serialize;
use serde_json::json;
use skills_core::description::Routing;
use skills_core::first_units;
use skills_core::hosts::{HOSTS, Host, Shown};
use skills_core::wording::FROM;
use skills_runtime::__private::routing_status;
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
    let is_auto = routing_status(catalog).routing == Routing::Auto;
    let view = |host: &Host| {
        let mcp = host.mcp?;
        let tools = Tools::new(catalog).for_client(mcp.client);
        let read = tools.definitions().swap_remove(0);
        let description = shown(read.description(), mcp.description, read.is_always_loaded());
        let instructions = shown(&tools.instructions(""), mcp.instructions, true);
        let lead = instructions
            .lines()
            .next()
            .and_then(|line| line.split_once(": "))
            .map_or("", |(_, names)| names);
        let is_named = |name: &str| {
            description.contains(&format!("\n- {name}:"))
                || (is_auto && names(&description, name))
                || ((is_auto || !catalog.is_searched())
                    && lead
                        .split('.')
                        .take(1)
                        .flat_map(|names| names.split([',', ' ']))
                        .any(|word| word == name))
        };
        let counted =
            files.iter().map(|file| (pages(&tools, read.name(), *file), file.bytes().len(), file));
        let (pages, largest_file_bytes, file) =
            counted.max_by_key(|(pages, bytes, _)| (*pages, *bytes))?;
        let skills_named =
            catalog.skills().filter(|skill| skill.is_routed() && is_named(skill.name())).count();
        Some(View {
            host: host.id,
            installed: installed::view(catalog, host)?,
            description,
            instructions,
            skills_named,
            largest_file: file.to_string(),
            largest_file_bytes,
            pages,
        })
    };
    HOSTS.iter().filter_map(view).collect()
}

/// Whether `name` is in the list of names of a `description`.
pub(super) fn names(description: &str, name: &str) -> bool {
    let list = description.lines().rfind(|line| line.starts_with("Catalog "));
    list.and_then(|line| line.rsplit_once(" skills: "))
        .is_some_and(|(_, names)| names.split(", ").any(|other| other == name))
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

/// Reads on as an agent would.
fn pages(tools: &Tools, tool: &str, file: File) -> usize {
    let (more, end) = (format!("[more: pass {file}{FROM}"), format!(" to {tool}]"));
    let next = |from: &usize| {
        let request = if *from == 0 { file.to_string() } else { format!("{file}{FROM}{from}") };
        let reply = tools.call(tool, &json!({"skill_name": request}).to_string())?;
        let offset = reply.text().rsplit('\n').next()?.strip_prefix(&more)?.strip_suffix(&end)?;
        offset.parse().ok().filter(|offset| offset > from)
    };
    std::iter::successors(Some(0), next).count()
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
