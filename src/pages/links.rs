//! Where a skill's links lead among the pages.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use skills_compiler::__private::Anchors;
use skills_core::FileKind;
use skills_core::link::{self, Route};
use skills_runtime::{CatalogRef, FileRef};

use super::layout::up;
use super::path;

const WEB: [&str; 3] = ["https://", "http://", "mailto:"];
const LARGEST_IMAGE: usize = 1 << 20;

/// The link from the page at `here` to that of `file`.
pub(super) fn href(here: &str, file: FileRef) -> String {
    format!("{}{}", up(here), crate::address::encode_path(&path(file)))
}

/// The picture as a `data:` URL, if it is one that a page may show.
pub(super) fn image(file: FileRef) -> Option<String> {
    let is_shown = file.kind() == FileKind::Picture && file.bytes().len() <= LARGEST_IMAGE;
    is_shown.then(|| {
        format!("data:{};base64,{}", file.media_type(), BASE64_STANDARD.encode(file.bytes()))
    })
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
    let (written, is_rooted) = link::strip_root(written);
    let folder = from.path().rsplit_once('/').map_or("", |(folder, _)| folder);
    // Authors also write from the skill's folder without saying so.
    [if is_rooted { "" } else { folder }, ""].into_iter().find_map(|base| {
        let (skill, path) = match link::follow(base, written) {
            Route::Within(parts) => (from.skill(), parts.join("/")),
            Route::Beside(parts) => {
                (catalog.sibling(from.skill(), parts.first()?)?, parts[1..].join("/"))
            }
            Route::Outside(_) => return None,
        };
        if path.is_empty() {
            return Some((skill.entry(), false));
        }
        let is_below = |file: FileRef| {
            file.path().strip_prefix(&path).is_some_and(|rest| rest.starts_with('/'))
        };
        skill
            .file(&path)
            .map(|file| (file, false))
            .or_else(|| skill.files().any(is_below).then(|| (skill.entry(), true)))
    })
}

pub(super) fn decoded_path(destination: &str) -> String {
    percent_decode_str(link::path_of(destination)).decode_utf8_lossy().into_owned()
}

/// The anchors of the files that one page links to, by their URI.
#[derive(Default)]
pub(super) struct Fragments(HashMap<String, Anchors>);

impl Fragments {
    /// The fragment that lands where `check` takes the one in `destination` to point.
    fn of(&mut self, file: FileRef, destination: &str) -> String {
        let Some((_, written)) = destination.split_once('#') else { return String::new() };
        let text = file.text().filter(|_| file.kind() == FileKind::Markdown).unwrap_or_default();
        let anchors = self.0.entry(file.uri().into()).or_insert_with(|| Anchors::of(text));
        let id = anchors.find(&percent_decode_str(written).decode_utf8_lossy());
        format!("#{}", id.map_or(written.into(), crate::address::encode_path))
    }
}

/// Where a link in `from` leads. `None` for any other scheme than the web's, and for a file that does not ship.
pub(super) fn target(
    catalog: &CatalogRef,
    from: FileRef,
    destination: &str,
    fragments: &mut Fragments,
) -> Option<String> {
    let is_web = |scheme: &&str| {
        destination.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    if WEB.iter().any(is_web) {
        return Some(destination.into());
    }
    if destination.starts_with('#') {
        return Some(fragments.of(from, destination));
    }
    let (file, is_folder) = find(catalog, from, &decoded_path(destination))?;
    let fragment = if is_folder { "#page:files".into() } else { fragments.of(file, destination) };
    Some(href(&path(from), file) + &fragment)
}
