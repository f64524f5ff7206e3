//! Holds what the bundled skills and the docs say against the product.

use std::collections::BTreeSet;
use std::path::Path;

use skills_compiler::__private::{Anchors, KEYS};

use crate::support::{ROOT, Scratch, snapshot};

fn flags(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words
        .filter(|word| {
            word.starts_with("--")
                && !matches!(*word, "--dir" | "--config" | "--builtin" | "--group" | "--help")
        })
        .collect()
}

#[test]
fn the_reference_has_every_command_with_exactly_its_flags() {
    let scratch = Scratch::with_copy("skills", "skills");
    scratch.run("check --deny-warnings").ok();
    let (reference, help) =
        (scratch.read("skills/skillbake/references/commands.md"), scratch.run("--help").ok());
    let rows = help.split_once("Options:").unwrap().0.lines().filter(|line| line.starts_with("  "));
    let listed = Vec::from_iter(rows.filter_map(|line| line.split_whitespace().next()));
    assert!(listed.contains(&"check"));
    for command in listed {
        let own = scratch.run(&format!("{command} -h")).ok();
        let is_listed =
            |line: &str| line.trim().strip_prefix(command).map(str::trim) == own.lines().next();
        assert!(help.lines().any(is_listed), "{command}: {own}");
        let row = reference
            .lines()
            .find(|row| row.starts_with('|') && row.split([' ', '`']).nth(2) == Some(command))
            .expect(command);
        assert_eq!(flags(row), flags(&scratch.run(&format!("{command} --help")).ok()), "{command}");
    }
    scratch.run("completions bash").printed(0, &["--deny-warnings"]);
}

#[test]
fn the_documented_settings_are_the_defaults() {
    let scratch = Scratch::new();
    scratch.skill("skills/demo", "d", "");
    let compiled = || scratch.catalog();
    let defaults = compiled();
    for page in ["skills/skillbake/references/settings.md", "docs/settings.md"] {
        let text = std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
        scratch.write(
            "skills/skills.toml",
            text.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0,
        );
        assert_eq!(compiled(), defaults, "{page}");
        let words = BTreeSet::from_iter(text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        for key in KEYS {
            assert!(words.contains(key), "{page} lacks {key}");
        }
    }
}

#[test]
fn the_readme_shows_a_real_compile_error() {
    let snapshots = snapshot(&Path::new(ROOT).join("tests/build/fail"));
    let real = String::from_utf8(snapshots["broken_link.stderr"].0.clone()).unwrap();
    let (finding, _) = real.split_once("\n --> fail/").unwrap();
    // The README's tree is `skills`, and trybuild erases the position after an absolute path.
    let shown = |line: &str| {
        line.contains("--> ") || include_str!("../../README.md").contains(line.trim_start())
    };
    assert!(finding.lines().count() > 5 && finding.lines().all(shown), "{finding}");
}

#[test]
fn every_link_in_the_docs_leads_somewhere_and_the_readme_has_every_page() {
    let root = Path::new(ROOT);
    let pages: Vec<_> = snapshot(&root.join("docs"))
        .into_keys()
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"))
        .collect();
    for page in pages.iter().map(String::as_str).chain(["README.md"]) {
        assert!(
            page == "README.md" || include_str!("../../README.md").contains(&format!("({page})")),
            "{page}"
        );
        let text = std::fs::read_to_string(root.join(page)).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (path, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() {
                root.join(page)
            } else {
                root.join(page).with_file_name(path)
            };
            let has_heading = || {
                let anchors = Anchors::of(&std::fs::read_to_string(&target).unwrap());
                anchors.all().iter().any(|anchor| anchor.id == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{page}: {link}");
        }
    }
}

#[test]
fn the_documented_cases_pass_for_a_new_skill() {
    let scratch = Scratch::new();
    scratch.run("new deploy --description Deploys~a~service.~Use~when~asked~to~ship.").ok();
    let (_, cases) = include_str!("../../docs/eval.md").split_once("```yaml\n").unwrap();
    scratch.write("skills/deploy/evals/cases.yaml", cases.split_once("```").unwrap().0);
    scratch.run("eval --min-accuracy 0.9").printed(0, &["2/2"]);
}

/// What `budget` prints after `init`, for skills with descriptions of 500 characters.
fn budget_of(skills: usize, name_length: usize) -> String {
    let scratch = Scratch::new();
    let description = "Does work. ".repeat(46);
    for number in 0..skills {
        let name = format!("{number:a<name_length$}");
        let entry = format!("---\nname: {name}\ndescription: {}\n---\n", &description[..500]);
        scratch.write(&format!("skills/{name}/SKILL.md"), entry);
    }
    scratch.run("init").ok();
    scratch.run("budget").ok()
}

#[test]
fn each_routing_step_takes_as_many_skills_as_the_docs_say() {
    let (_, table) =
        include_str!("../../docs/protocol.md").split_once("| Characters in a name").unwrap();
    let rows = Vec::from_iter(table.lines().skip(2).take_while(|row| row.starts_with('|')));
    assert_eq!(rows.len(), 3);
    for row in rows {
        let cells = Vec::from_iter(row.split('|').filter_map(|cell| cell.trim().parse().ok()));
        for (step, most) in [("step: lines", cells[1]), ("step: names", cells[2])] {
            // The docs round, since the catalog's name and the words of a description count too.
            assert!(budget_of(most * 95 / 100, cells[0]).contains(step), "{row}: {step}");
            assert!(!budget_of(most * 105 / 100 + 1, cells[0]).contains(step), "{row}: {step}");
        }
    }
}

#[test]
fn claude_code_describes_the_30_installed_skills_of_the_readme() {
    let budget = budget_of(30, 20);
    assert!(budget.contains("claude-code   30 of 30      30 of 30"), "{budget}");
}
