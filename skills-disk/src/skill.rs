//! Writes a skill to disk, and says what it will lack there.

use std::path::Path;

use skills_runtime::SkillRef;

use crate::Result;
use crate::files::write_new;

/// Writes the files of `skill` into a `folder` that has none of them.
pub fn write(folder: &Path, skill: SkillRef) -> Result<()> {
    skill.files().try_for_each(|file| {
        write_new(&folder.join(file.path()), file.bytes(), file.is_executable())
    })
}

/// Says so if a script imports the `shared` package, which only `run` provides.
pub fn lacks_shared(skill: SkillRef) -> Option<String> {
    let package = skill.shared_files().next()?.0.split('/').next()?;
    let imports = |line: &str| {
        let mut words = line.split([' ', '\t', '.', ',']).filter(|word| !word.is_empty());
        matches!(words.next(), Some("import" | "from")) && words.next() == Some(package)
    };
    let mut scripts = skill.files().filter(|file| file.path().ends_with(".py"));
    let script = scripts.find(|file| file.text().unwrap_or_default().lines().any(imports))?;
    Some(format!(
        "{script} imports `{package}`, which is never installed: use `run`, or put that package on PYTHONPATH"
    ))
}
