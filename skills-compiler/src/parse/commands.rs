//! Finds the scripts that commands run.

use std::ops::Range;

use skills_core::link::strip_root;
use skills_core::shell::{Word, commands};

const INTERPRETERS: [&str; 17] = [
    "python",
    "python3",
    "py",
    "bash",
    "sh",
    "zsh",
    "source",
    "node",
    "ruby",
    "perl",
    "php",
    "pwsh",
    "powershell",
    "deno",
    "bun",
    "tsx",
    "Rscript",
];
/// Words that only start the real command.
const LAUNCHERS: [&str; 13] = [
    "timeout", "uv", "uvx", "npx", "poetry", "pipx", "run", "sudo", "env", "time", "exec", "nohup",
    "ts-node",
];

/// Options of those programs whose value is the next word.
const OPTIONS_WITH_VALUE: &[&str] = &[
    "--directory",
    "-w",
    "--only-group",
    "--no-group",
    "--python-preference",
    "--extra-index-url",
    "--default-index",
    "--find-links",
    "--cache-dir",
    "--config-file",
    "--exclude-newer",
    "--python",
    "-p",
    "--with",
    "--with-editable",
    "--with-requirements",
    "--project",
    "--package",
    "--from",
    "--spec",
    "--extra",
    "--group",
    "--index",
    "--index-url",
    "--env-file",
    "--config",
    "-X",
    "-W",
    "-r",
    "--require",
    "--import",
    "--loader",
    "-ExecutionPolicy",
];

/// A script that a command runs.
pub(crate) struct Run {
    pub span: Range<usize>,
    /// From the skill's folder, if it is the skill's at all.
    pub path: String,
    /// It follows `{baseDir}/` or the like, so it is surely the skill's.
    pub is_rooted: bool,
    /// No interpreter is named, so it needs its executable bit.
    pub is_direct: bool,
}

fn is_skills_folder(folder: &Word) -> bool {
    folder.text == "."
        || folder.text.to_lowercase().contains("skill")
        || folder.text.contains("baseDir")
}

/// The scripts in `code`, which starts at `origin` in its file.
pub(super) fn runs(code: &str, origin: usize, is_inline: bool) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut has_moved = false;
    for words in commands(code) {
        has_moved |= words[0].text == "cd" && !words.get(1).is_some_and(is_skills_folder);
        let is_named = |word: &Word, names: &[&str]| {
            let name = word.text.rsplit_once("/bin/").map_or(word.text.as_str(), |(_, name)| name);
            names.contains(&name)
                || name.starts_with("python3.")
                || ["$PYTHON", "${PYTHON}"].contains(&name)
        };
        let is_preamble = |word: &&Word| {
            is_named(word, &INTERPRETERS)
                || is_named(word, &LAUNCHERS)
                || word.text.starts_with('-')
                || word.text.contains('=')
                || word.text.parse::<u32>().is_ok()
        };
        let mut preamble = 0;
        while let Some(word) = words.get(preamble).filter(is_preamble) {
            // To these programs, `-p`, `-W` and `-r` mean other things.
            let takes_value = OPTIONS_WITH_VALUE.contains(&word.text.as_str())
                && !["bash", "sh", "perl", "ruby", "php", "time"].contains(&words[0].text.as_str());
            preamble = (preamble + 1 + usize::from(takes_value)).min(words.len());
        }
        // A script cannot run without its requirements either.
        let installs =
            words.windows(2).any(|pair| pair[0].text.contains("pip") && pair[1].text == "install");
        let requirements =
            words.windows(2).find(|pair| installs && pair[0].text == "-r").map(|pair| &pair[1]);
        let Some(script) =
            requirements.or(words.get(preamble)).filter(|_| !words[0].text.starts_with('-'))
        else {
            continue;
        };
        // `uv run --directory X` runs the script from X.
        let runs_elsewhere = words[..preamble]
            .windows(2)
            .any(|pair| pair[0].text == "--directory" && !is_skills_folder(&pair[1]));
        let is_direct = requirements.is_none()
            && !words[..preamble].iter().any(|word| {
                is_named(word, &INTERPRETERS) || ["uv", "ts-node"].contains(&word.text.as_str())
            });
        let (path, is_rooted) = strip_root(&script.text);
        // A bare path in inline code names a file, and a reader knows what runs a `.py`.
        let has_flags = words.get(preamble + 1).is_some_and(|next| next.text.starts_with('-'))
            && !path.ends_with(".py");
        let is_command = !is_inline || !is_direct || has_flags || script.text.starts_with("./");
        let is_path = (path.contains('/') || is_rooted)
            && path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c))
            && !path.contains("...");
        if is_command
            && is_path
            && !path.starts_with('/')
            && (is_rooted || !(has_moved || runs_elsewhere))
        {
            let span = origin + script.span.start..origin + script.span.end;
            runs.push(Run {
                span,
                path: path.trim_start_matches("./").to_owned(),
                is_rooted,
                is_direct,
            });
        }
    }
    runs
}
