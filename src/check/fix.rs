//! Writes a fixed file, or shows it as a patch.

use std::fmt::Write;

use skills_compiler::FixedFile;

use crate::Result;

/// The unchanged lines on either side of a change.
const CONTEXT: usize = 3;

pub(crate) fn write(file: &FixedFile) -> Result<()> {
    let path = file.path();
    if file.after() != file.before() {
        skills_disk::edit_file(path, file.before(), file.after())?;
    }
    #[cfg(unix)]
    if file.sets_executable() {
        use std::fs;
        use std::os::unix::fs::PermissionsExt;

        use crate::Context;
        let mode = fs::metadata(path).on("read", path)?.permissions().mode();
        // Whoever may read it may run it.
        fs::set_permissions(path, PermissionsExt::from_mode(mode | 0o100 | (mode & 0o044) >> 2))
            .on("write", path)?;
    }
    Ok(())
}

/// Each line with its sign. A fix changes lines or deletes them, so one pass lines the two texts
/// up, where a general diff takes quadratic time.
fn signed<'a>(before: &'a str, after: &'a str) -> Vec<(char, &'a str)> {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut deleted = old.len().saturating_sub(new.len());
    let mut new = new.into_iter().peekable();
    let mut lines = Vec::new();
    let mut added = Vec::new();
    for line in old {
        if new.next_if_eq(&line).is_some() {
            lines.append(&mut added);
            lines.push((' ', line));
            continue;
        }
        lines.push(('-', line));
        match deleted {
            0 => added.extend(new.next().map(|line| ('+', line))),
            _ => deleted -= 1,
        }
    }
    lines.into_iter().chain(added).chain(new.map(|line| ('+', line))).collect()
}

/// As `git apply` takes it, for the file at `path` in the repository.
pub(crate) fn diff(file: &FixedFile, path: &str) -> String {
    let quoted = |side: &str| match format!("{side}/{path}") {
        path if path.contains([' ', '"']) => format!("\"{}\"", path.replace('"', "\\\"")),
        path => path,
    };
    let old = quoted("a");
    let new = quoted("b");
    let mode = if file.sets_executable() { "old mode 100644\nnew mode 100755\n" } else { "" };
    let mut patch = format!("diff --git {old} {new}\n{mode}");
    let [before, after] = [file.before(), file.after()].map(String::from_utf8_lossy);
    let lines = signed(&before, &after);
    let changed = Vec::from_iter((0..lines.len()).filter(|at| lines[*at].0 != ' '));
    if !changed.is_empty() {
        patch += &format!("--- {old}\n+++ {new}\n");
    }
    let mut done = 0;
    let mut passed = [0, 0];
    let counts = |lines: &[(char, &str)]| {
        ['+', '-'].map(|other| lines.iter().filter(|line| line.0 != other).count())
    };
    for hunk in changed.chunk_by(|a, b| b - a <= 2 * CONTEXT + 1) {
        let start = hunk[0].saturating_sub(CONTEXT);
        let end = (hunk[hunk.len() - 1] + 1 + CONTEXT).min(lines.len());
        let skipped = counts(&lines[done..start]);
        let shown = counts(&lines[start..end]);
        let [from, to] = [0, 1].map(|side| {
            let first = passed[side] + skipped[side] + usize::from(shown[side] > 0);
            passed[side] += skipped[side] + shown[side];
            format!("{first},{}", shown[side])
        });
        // Writing to a string cannot fail.
        let _ = writeln!(patch, "@@ -{from} +{to} @@");
        for (sign, line) in &lines[start..end] {
            let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(patch, "{sign}{line}{ending}");
        }
        done = end;
    }
    patch
}
