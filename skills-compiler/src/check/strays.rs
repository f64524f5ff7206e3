//! `stray-file` and `left-out-file`: what ships and should not, and the other way round.

use skills_core::Litter;

use crate::filter::Filter;
use crate::finding::{Finding, Place};
use crate::parse::File;
use crate::paths;
use crate::resolve::Skill;
use crate::rule::Rule;

const CONTENT_FOLDERS: [&str; 8] =
    ["assets", "asset", "templates", "template", "boilerplate", "scaffold", "skeleton", "starter"];

/// Returns the files to check further: a virtual environment has one finding, whatever it holds.
/// The skill's `findings` may have named a left-out file already.
pub(super) fn check<'a>(
    skill: &'a Skill,
    filter: Filter,
    findings: &mut Vec<Finding>,
) -> Vec<&'a File> {
    let in_tree = |path: &str| paths::join(&skill.folder.path, path);
    let mut stray = |path: &str, what: &str, remedy: &str| {
        let help = format!("{remedy}, or add {:?} to `exclude` in skills.toml", in_tree(path));
        findings.push(Finding::new(
            Rule::StrayFile,
            Place::path(&in_tree(path)),
            format!("this {what} would ship"),
            help,
        ));
    };
    let markers =
        skill.folder.files.iter().filter_map(|file| file.path.strip_suffix("/pyvenv.cfg"));
    let environments: Vec<_> = markers
        .inspect(|folder| stray(folder, "virtual environment", "move it out of the skill"))
        .map(|folder| format!("{folder}/"))
        .collect();
    let authored: Vec<_> = skill
        .files
        .iter()
        .filter(|file| !environments.iter().any(|folder| file.path.starts_with(folder)))
        .collect();
    for file in &authored {
        let name = paths::file_name(&file.path);
        let litter = Litter::of(name);
        if litter == Some(Litter::Backup) {
            stray(&file.path, "backup", "delete it");
        } else if matches!(litter, Some(Litter::System | Litter::Unsaved)) {
            stray(&file.path, "file that Windows or an editor left behind", "delete it");
        } else if name == ".env" || is_private_key(file) {
            stray(
                &file.path,
                if name == ".env" { "file of secrets" } else { "private key" },
                "delete it and revoke what it holds",
            );
        }
    }

    for path in
        skill.folder.left_out.iter().filter(|path| is_content(path)).map(|path| in_tree(path))
    {
        if !filter.excludes(&path)
            && !findings
                .iter()
                .flat_map(Finding::related)
                .any(|cited| paths::is_within(cited, &path))
        {
            let message =
                format!("`{}` starts with a dot, so it is left out", paths::file_name(&path));
            let help = format!(
                "in skills.toml, add {path:?} to `include` to ship it, or to `exclude` to keep it out"
            );
            findings.push(
                Finding::new(Rule::LeftOutFile, Place::path(&path), message, help)
                    .about([paths::file_name(&path)]),
            );
        }
    }
    authored
}

/// A key with its material, and not a document's mention of the marker.
fn is_private_key(file: &File) -> bool {
    let Some(text) = file
        .text()
        .filter(|text| text.len() < 32 << 10 && text.starts_with(['-', '{', '\n', '\r', 'B']))
    else {
        return false;
    };
    let is_material = |word: &str| word.len() >= 40;
    text.split_once("PRIVATE KEY").is_some_and(|(before, after)| {
        before.contains("-----BEGIN ")
            && after.split("-----END").next().is_some_and(|key| {
                key.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c))
                    .any(is_material)
            })
    })
}

fn is_content(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_clutter = Litter::of(name).is_some() || name == ".env" || name.ends_with(".local");
    let in_template =
        paths::parent(path).split(['/', '-', '_']).any(|word| CONTENT_FOLDERS.contains(&word));
    name.starts_with('.') && !is_clutter && in_template
}
