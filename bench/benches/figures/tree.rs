//! Synthetic trees: each skill has a SKILL.md, four references and a script, about 52 kB in all.

use std::fs;
use std::path::{Path, PathBuf};

use skills_runtime::Catalog;

/// A tree of so many skills: `$BENCH_TREES/<skills>` if that is set, or else one of our own.
pub fn of(skills: usize) -> PathBuf {
    if let Some(trees) = std::env::var_os("BENCH_TREES") {
        return Path::new(&trees).join(skills.to_string());
    }
    let root = crate::scratch(&format!("tree-{skills}"));
    if !root.join("skills.toml").exists() {
        write(&root, skills);
    }
    root
}

pub fn load(source: skills_compiler::Source) -> Catalog {
    skills_runtime::OwnedCatalog::try_from(source.compile())
        .unwrap_or_else(|error| panic!("{error}"))
        .leak()
}

fn write(root: &Path, skills: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    let lexicon: Vec<String> =
        (0..5000).map(|n| (0..3 + n % 7).map(|_| random.lowercase()).collect()).collect();
    let mut words = |count: usize| {
        (0..count)
            .map(|_| lexicon[random.usize(..lexicon.len())].as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    for number in 0..skills {
        let name = format!("demo-{number:05}");
        let folder = root.join(&name);
        fs::create_dir_all(folder.join("references")).unwrap();
        fs::create_dir_all(folder.join("scripts")).unwrap();
        let mut entry = format!(
            "---\nname: {name}\ndescription: {}.\nmetadata:\n  summary: {}.\n---\n",
            words(32),
            words(8)
        );
        for part in 0..4 {
            entry += &format!(
                "\n## {}\n\nRun `scripts/main.py`, then see [more](references/{part}.md).\n",
                words(3)
            );
            entry.extend((0..19).map(|_| words(11) + ".\n"));
            let reference: String = (0..142).map(|_| words(11) + ".\n").collect();
            fs::write(folder.join(format!("references/{part}.md")), reference).unwrap();
        }
        fs::write(folder.join("SKILL.md"), entry).unwrap();
        fs::write(folder.join("scripts/main.py"), format!("print({number})\n")).unwrap();
    }
    fs::write(root.join("skills.toml"), "routing = \"search\"\n").unwrap();
}
