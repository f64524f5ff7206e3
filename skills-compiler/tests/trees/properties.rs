//! Seeded, so that a failure repeats.

use crate::{ENTRY, Tree, entry};

const PIECES: &[&str] = &[
    "---\n", "\n", "\r\n", "\r", ": ", " #", "\"", "'", "[", "]", "{", "}", "&a ", "*a", "- ",
    "? ", "|\n", ">-\n", "\t", "  ", "查", "😀", "\u{feff}", "\u{202e}", "\u{85}", "\0", "](",
    "../", "`", "%2", "= ", "1.10", "**", "name", "metadata", "[rules]", "\\", "!!", "...\n",
];

fn mutated(random: &mut fastrand::Rng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=bytes.len());
        let end = (start + random.usize(..4)).min(bytes.len());
        let piece = if random.u8(..20) == 0 {
            vec![random.u8(..)]
        } else {
            PIECES[random.usize(..PIECES.len())].into()
        };
        bytes.splice(start..end, piece);
    }
    bytes
}

fn survives(path: &str, clean: &str) {
    let (mut random, mut tree, mut located) =
        (fastrand::Rng::with_seed(1), Tree::demo().file("demo/r/a.md", ""), 0);
    let mut compiled = 0;
    for _ in 0..2500 {
        let bytes = mutated(&mut random, clean);
        tree = tree.file(path, &bytes);
        let (outcome, text) = (tree.source().compile(), String::from_utf8_lossy(&bytes));
        for finding in outcome.findings() {
            assert!(
                !finding.to_string().contains(|c: char| c.is_control() && c != '\n'),
                "{finding}"
            );
            if let (Some(line), Some(column), true) =
                (finding.line(), finding.column(), finding.path() == path)
            {
                let width = text
                    .split('\n')
                    .nth(line - 1)
                    .unwrap_or_else(|| panic!("{text:?}\n{finding}"))
                    .chars()
                    .count();
                assert!((1..=width + 1).contains(&column), "{text:?}\n{finding}");
                located += 1;
            }
        }
        if let Some(tables) = outcome.into_tables() {
            let entry = &tables.files[0].1;
            assert_eq!(entry.bytes(), std::fs::read(tree.path(ENTRY)).unwrap());
            assert!(tables.strings.contains(&skills_core::sha256_hex(entry.bytes())));
            compiled += 1;
        }
    }
    assert!(located > 1000 && compiled > 20, "{located} {compiled}");
}

#[test]
fn no_skill_md_panics_or_points_outside_its_file() {
    let fields =
        "license: |\n  查询\nruntime_requirements: [a, 'b']\nparameters: &a {type: object}\n";
    survives(
        ENTRY,
        &entry("demo", fields, "# 查 `r/a.md`\n[a](r/a.md#x) ![b][c]\n\n[c]: ../demo/r/\n"),
    );
}

#[test]
fn no_skills_toml_panics_or_points_outside_its_file() {
    let clean = "name = '查'\nintro = \"x\"\nexclude = ['a/**', '*.[ch]']\nrequire = ['metadata.summary']\nsummary_fallback = true\n\
                 [budgets]\nsummary = 20\n[summaries]\ndemo = 'x'\n[rules]\nportability = 'deny'\n";
    survives("skills.toml", clean);
}
#[test]
fn a_file_that_is_being_saved_ships_as_one_whole_version_or_not_at_all() {
    let versions = ["a", "b"].map(|letter| letter.repeat(3 * 4096 + 7));
    let tree = Tree::demo().file("demo/r.md", &versions[0]);
    let shipped = std::thread::scope(|scope| {
        let compiling = scope.spawn(|| {
            let read = || tree.source().compile().into_tables()?.files.pop();
            std::iter::repeat_with(read)
                .flatten()
                .map(|(_, bytes)| bytes)
                .take(40)
                .collect::<Vec<_>>()
        });
        // In place, as most editors save: the file is emptied, and then written a block at a time.
        for text in versions.iter().cycle().take_while(|_| !compiling.is_finished()) {
            let mut file = std::fs::File::create(tree.path("demo/r.md")).unwrap();
            for block in text.as_bytes().chunks(4096) {
                std::thread::sleep(std::time::Duration::from_micros(300));
                std::io::Write::write_all(&mut file, block).unwrap();
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        compiling.join().unwrap()
    });
    assert!(
        shipped.iter().all(|bytes| versions.iter().any(|text| text.as_bytes() == bytes.bytes()))
    );
}

#[cfg(unix)]
#[test]
fn symlinks_cannot_multiply_left_out_entries_without_end() {
    let tree = (0..320).fold(Tree::demo(), |tree, n| {
        tree.file(&format!("demo/dots/.{n}"), "").link(&format!("demo/l{n}"), "dots")
    });
    tree.says("tree-too-large", "behind its symlinks");
}
