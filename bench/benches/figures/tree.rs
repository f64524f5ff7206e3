//! Synthetic trees: each skill has a SKILL.md, four references and a script, about 52 kB in all.

use std::fs;
use std::path::{Path, PathBuf};

use skills_runtime::Catalog;

/// A tree of so many skills: `$BENCH_TREES/<skills>` if that is set, or else one of our own.
pub fn of(skills: usize) -> PathBuf {
    if let Some(trees) = std::env::var_os("BENCH_TREES") {
        return Path::new(&trees).join(skills.to_string());
    }
    let root = crate::scratch(&format!("skills-{skills}"));
    if !root.join("skills.toml").exists() {
        write(&root, skills);
    }
    root
}

/// The generated tree of 1,000 skills and, if `$BENCH_PUBLIC` names one, a real tree that compiles. Both get edited.
pub fn both() -> Vec<(&'static str, PathBuf)> {
    let public = std::env::var_os("BENCH_PUBLIC").map(|root| ("public", root.into()));
    if public.is_none() {
        println!("set BENCH_PUBLIC to measure a real tree too");
    }
    [("generated", of(1000))].into_iter().chain(public).collect()
}

pub fn load(source: skills_compiler::Source) -> Catalog {
    skills_runtime::OwnedCatalog::try_from(source.compile())
        .unwrap_or_else(|error| panic!("{error}"))
        .leak()
}

/// A heading, prose, a list, a code block and a table.
fn section(words: &mut impl FnMut(usize) -> String) -> String {
    let mut text = format!("\n### {}\n\n{}.\n{}.\n\n", words(3), words(14), words(14));
    text.extend((0..3).map(|_| format!("- **{}**: {} `{}`\n", words(1), words(7), words(1))));
    text += &format!(
        "\n```sh\n{} --{}\n{}\n```\n\n| {} | {} |\n| --- | --- |\n",
        words(4),
        words(1),
        words(6),
        words(1),
        words(1)
    );
    text.extend((0..3).map(|_| format!("| `{}` | {} |\n", words(1), words(7))));
    text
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
            entry.extend((0..2).map(|_| section(&mut words)));
            // As in public trees, about half of the references link to another file.
            let link = if part % 2 == 0 { "../SKILL.md" } else { "https://example.com/guide" };
            let sections: String = (0..14).map(|_| section(&mut words)).collect();
            let reference = format!("# {}\n\nSee [the steps]({link}).\n{sections}", words(3));
            fs::write(folder.join(format!("references/{part}.md")), reference).unwrap();
        }
        fs::write(folder.join("SKILL.md"), entry).unwrap();
        fs::write(folder.join("scripts/main.py"), format!("print({number})\n")).unwrap();
    }
    fs::write(root.join("skills.toml"), "routing = \"search\"\n").unwrap();
}
