//! Where a skill's links lead among the pages.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use skills_core::ROOT_PLACEHOLDERS;
use skills_runtime::{CatalogRef, FileRef};

use super::layout::up;
use super::path;

const WEB: [&str; 3] = ["https://", "http://", "mailto:"];
/// None of these can hold a script.
const IMAGES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const LARGEST_IMAGE: usize = 1 << 20;

/// The link from the page at `here` to that of `file`.
pub(super) fn href(here: &str, file: FileRef) -> String {
    format!("{}{}", up(here), crate::address::encode_path(&path(file)))
}

/// The picture as a `data:` URL, if it is one that a page may show.
pub(super) fn image(file: FileRef) -> Option<String> {
    let is_shown = IMAGES.contains(&file.media_type()) && file.bytes().len() <= LARGEST_IMAGE;
    is_shown.then(|| {
        format!("data:{};base64,{}", file.media_type(), BASE64_STANDARD.encode(file.bytes()))
    })
}

/// `written` as a path that starts with the name of a skill's folder.
fn join(from: FileRef, written: &str, is_from_root: bool) -> String {
    let mut parts = vec![from.skill().folder_name()];
    if !is_from_root {
        parts.extend(from.path().split('/'));
        parts.pop();
    }
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

/// The file that `written` names in `from`. For a folder it is the skill's SKILL.md, with `true`.
pub(super) fn find<'a>(
    catalog: &CatalogRef<'a>,
    from: FileRef<'a>,
    written: &str,
) -> Option<(FileRef<'a>, bool)> {
    if written.contains("://") {
        return Some((catalog.read(written).ok()?.file(), false));
    }
    let rooted = ROOT_PLACEHOLDERS.iter().find_map(|root| written.strip_prefix(root));
    [rooted.is_some(), true].into_iter().find_map(|is_from_root| {
        let joined = join(from, rooted.unwrap_or(written), is_from_root);
        let (folder, path) = joined.split_once('/').unwrap_or((&joined, skills_core::ENTRY));
        let skill = match from.skill() {
            own if own.folder_name() == folder => own,
            own => catalog
                .beside(own)
                .into_iter()
                .find(|other| other.folder_name() == folder)
                .or_else(|| catalog.skill(folder))?,
        };
        let is_below = |file: FileRef| {
            file.path().strip_prefix(path).is_some_and(|rest| rest.starts_with('/'))
        };
        skill
            .file(path)
            .map(|file| (file, false))
            .or_else(|| skill.files().any(is_below).then(|| (skill.entry(), true)))
    })
}

pub(super) fn decoded_path(destination: &str) -> String {
    percent_decode_str(destination.split(['#', '?']).next().unwrap_or_default())
        .decode_utf8_lossy()
        .into_owned()
}

/// Where a link in `from` leads. `None` for any other scheme than the web's, and for a file that does not ship.
pub(super) fn target(catalog: &CatalogRef, from: FileRef, destination: &str) -> Option<String> {
    let is_web = |scheme: &&str| {
        destination.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    if destination.starts_with('#') || WEB.iter().any(is_web) {
        return Some(destination.into());
    }
    let (file, is_folder) = find(catalog, from, &decoded_path(destination))?;
    let fragment = if is_folder {
        "#page:files"
    } else {
        destination.find('#').map_or("", |at| &destination[at..])
    };
    Some(href(&path(from), file) + fragment)
}
