//! What each host's model gets of a catalog's skills once they are installed.

use serde::Serialize;
use skills_core::hosts::Host;
use skills_runtime::{Catalog, File};

use crate::terminal;

#[derive(Serialize)]
pub(super) struct View {
    /// How many routed skills the model's first request names, and how many it describes.
    installed_named: usize,
    installed_described: usize,
    /// The files that the host's own tools do not give the model at once.
    installed_cut: Vec<String>,
}

pub(super) fn view(catalog: &Catalog, host: &Host) -> Option<View> {
    let told = crate::routing::installed(catalog, host.listing?);
    let is_cut = |file: &File| {
        let cuts = |text| host.limits.iter().any(|limit| limit.cut(file.path(), text).is_some());
        file.text().is_some_and(cuts)
    };
    let cut = catalog.skills().flat_map(|skill| skill.files()).filter(is_cut);
    Some(View {
        installed_named: told.named,
        installed_described: told.described,
        installed_cut: cut.map(|file| file.to_string()).collect(),
    })
}

pub(super) fn text<'a>(views: impl Iterator<Item = (&'a str, &'a View)>, routed: usize) -> String {
    let heading = ["installed in", "skills named", "described", "files that its own tools cut"];
    let row = |(host, view): (&str, &View)| {
        let cut = match view.installed_cut.as_slice() {
            [] => "none".into(),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} and {} more", rest.len()),
        };
        let of_all = |count| format!("{count} of {routed}");
        vec![host.into(), of_all(view.installed_named), of_all(view.installed_described), cut]
    };
    let rows = [heading.map(String::from).to_vec()].into_iter().chain(views.map(row));
    terminal::table(&Vec::from_iter(rows))
}
