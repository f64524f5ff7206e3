//! `--fix` and `--diff`

use std::fs;

use skills_compiler::Mended;

use crate::{Context, Error, ErrorKind, Result};

pub(super) fn write(file: &Mended) -> Result<()> {
    let path = file.path();
    if fs::read(path).on("read", path)? != file.before() {
        return Err(Error::new(
            ErrorKind::ChangedMeanwhile,
            format!("{} was saved meanwhile, and is left as it is: run this again", file.file()),
        ));
    }
    if file.after() != file.before() {
        skills_disk::replace_file(path, file.after())?;
    }
    #[cfg(unix)]
    if file.sets_executable() {
        use std::os::unix::fs::PermissionsExt;
        let mode = fs::metadata(path).on("read", path)?.permissions().mode();
        // Whoever may read it may run it.
        fs::set_permissions(path, PermissionsExt::from_mode(mode | 0o100 | (mode & 0o044) >> 2))
            .on("write", path)?;
    }
    Ok(())
}

/// As `git apply` takes it.
pub(super) fn diff(file: &Mended) -> String {
    let quoted = |side: &str| match format!("{side}/{}", file.file()) {
        path if path.contains([' ', '"']) => format!("\"{}\"", path.replace('"', "\\\"")),
        path => path,
    };
    let (old, new) = (quoted("a"), quoted("b"));
    let mode = if file.sets_executable() { "old mode 100644\nnew mode 100755\n" } else { "" };
    let (before, after) =
        (String::from_utf8_lossy(file.before()), String::from_utf8_lossy(file.after()));
    format!(
        "diff --git {old} {new}\n{mode}{}",
        similar::TextDiff::from_lines(&*before, &*after).unified_diff().header(&old, &new)
    )
}
