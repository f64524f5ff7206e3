//! What kind of file something is.

/// What a shipped file is for. The compiler decides, and the tables hold the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Anything else.
    Other,
    /// It is read, and may hold links.
    Markdown,
    /// It is there to be run.
    Script,
    /// A picture in a format that cannot hold a script.
    Picture,
}

const SCRIPT_ENDINGS: &[&str] =
    &["py", "sh", "bash", "zsh", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "bat", "cmd", "exe"];
const PICTURE_ENDINGS: &[&str] = &["png", "jpg", "jpeg", "gif", "webp"];

impl FileKind {
    /// Every kind, in the order of its discriminant.
    pub const ALL: [Self; 4] = [Self::Other, Self::Markdown, Self::Script, Self::Picture];

    /// The kind of the file at `path` in its skill. `text` is `None` for a binary file.
    pub fn of(path: &str, text: Option<&str>) -> Self {
        let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
        // `#![` opens an attribute in Rust.
        let has_shebang =
            text.is_some_and(|text| text.starts_with("#!") && !text.starts_with("#!["));
        if is_one_of(ending, &["md", "markdown"]) {
            Self::Markdown
        } else if text.is_none() && is_one_of(ending, PICTURE_ENDINGS) {
            Self::Picture
        } else if has_shebang || path.starts_with("scripts/") || is_one_of(ending, SCRIPT_ENDINGS) {
            Self::Script
        } else {
            Self::Other
        }
    }
}

fn is_one_of(text: &str, choices: &[&str]) -> bool {
    choices.iter().any(|choice| text.eq_ignore_ascii_case(choice))
}

/// A file or folder that a tool leaves behind, and that nobody authored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Litter {
    /// A file manager's, such as Thumbs.db.
    System,
    /// An editor's, which may hold text that was never saved.
    Unsaved,
    /// An older version of another file.
    Backup,
    /// Python's `__pycache__`.
    Bytecode,
    /// Installed packages.
    Dependencies,
    /// A tool's cache or state.
    Cache,
    /// Git's own folder.
    Repository,
    /// An empty file that keeps its folder in git.
    Placeholder,
}

impl Litter {
    /// What a file or folder of this `name` is, if it is litter.
    pub fn of(name: &str) -> Option<Self> {
        const SYSTEM: &[&str] =
            &[".DS_Store", "Thumbs.db", "ehthumbs.db", "ehthumbs_vista.db", "desktop.ini"];
        const BACKUP_ENDINGS: &[&str] =
            &[".bak", ".backup", ".orig", ".rej", ".old", ".swp", ".swo", "~"];
        let is_autosave = name.len() > 2 && name.starts_with('#') && name.ends_with('#');
        Some(match name {
            "__pycache__" => Self::Bytecode,
            "node_modules" | ".venv" | ".tox" => Self::Dependencies,
            ".git" => Self::Repository,
            ".gitkeep" | ".keep" | ".placeholder" => Self::Placeholder,
            ".cache" | ".idea" | ".next" | ".terraform" | ".ipynb_checkpoints" | ".gradle" => {
                Self::Cache
            }
            _ if name.starts_with('.') && name.ends_with("_cache") => Self::Cache,
            _ if is_one_of(name, SYSTEM) || name.starts_with("._") => Self::System,
            _ if BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
                || name.contains(".bak.") =>
            {
                Self::Backup
            }
            _ if is_autosave || ["~$", ".#", ".~"].iter().any(|start| name.starts_with(start)) => {
                Self::Unsaved
            }
            _ => return None,
        })
    }

    /// Whether running a script leaves a folder of this `name` beside it.
    pub fn is_by_product(name: &str) -> bool {
        matches!(Self::of(name), Some(Self::Bytecode | Self::Dependencies))
    }
}

#[test]
fn a_script_is_known_by_its_folder_its_ending_or_its_first_line() {
    for (path, text, kind) in [
        ("scripts/go", "", FileKind::Script),
        ("tool.MJS", "", FileKind::Script),
        ("bin/go", "#!/bin/sh", FileKind::Script),
        ("lib.rs", "#![no_std]", FileKind::Other),
        ("scripts/README.md", "", FileKind::Markdown),
        ("fake.png", "text", FileKind::Other),
    ] {
        assert_eq!(FileKind::of(path, Some(text)), kind, "{path}");
    }
    assert_eq!(FileKind::of("a.png", None), FileKind::Picture);
}
