//! Real Cargo builds of crates outside the workspace, which share one target folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const BUILD_SCRIPT: &str = r#"fn main() { println!("cargo::rerun-if-changed=skills"); }"#;
const PRINT_ALL: &str = r#"
    static SKILLS: renamed::Catalog = renamed::include_skills!("skills");
    fn main() {
        println!("{}", SKILLS.tool_description());
        for skill in SKILLS.skills() {
            println!("{}", skill.description());
            skill.files().for_each(|file| println!("{file} {} {}", file.sha256(), file.text().unwrap()));
        }
    }"#;

struct Crate(PathBuf);

impl Crate {
    fn new(name: &str, more_manifest: &str) -> Self {
        let krate = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        let _ = fs::remove_dir_all(&krate.0);
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let dependency = format!(
            "renamed = {{ package = 'skills-runtime', path = {:?} }}",
            workspace.join("skills-runtime")
        );
        let more = more_manifest.replace("DEPENDENCY", dependency.trim_end_matches('}'));
        krate.write("Cargo.toml", &format!("[workspace]\n[package]\nname = '{name}'\nedition = '2021'\n[dependencies]\n{dependency}\n{more}"));
        krate.write("Cargo.lock", &fs::read_to_string(workspace.join("Cargo.lock")).unwrap());
        krate.skill("one");
        krate
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.0.join(path).parent().unwrap()).unwrap();
        fs::write(self.0.join(path), text).unwrap();
    }

    fn skill(&self, name: &str) {
        self.write(
            &format!("skills/{name}/SKILL.md"),
            &format!("---\nname: {name}\ndescription: d\nmetadata:\n  summary: s\n---\n"),
        );
    }

    fn try_cargo(&self, command: &str) -> (bool, String) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(command.split(' ').chain(["--offline", "--color=never"]))
            .current_dir(&self.0)
            .env_remove("OUT_DIR");
        let output =
            cargo.env("CARGO_TARGET_DIR", self.0.with_file_name("downstream")).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    fn cargo(&self, command: &str) -> String {
        let (succeeded, printed) = self.try_cargo(command);
        assert!(succeeded, "{printed}");
        printed
    }

    #[track_caller]
    fn assert_builds_nothing(&self) {
        let printed = self.cargo("build --verbose");
        assert!(!printed.contains("Compiling"), "{printed}");
    }
}

#[test]
fn every_change_shows_in_the_next_build_and_no_change_compiles_nothing() {
    let krate = Crate::new("fresh", "");
    krate.write("build.rs", BUILD_SCRIPT);
    krate.write("src/main.rs", PRINT_ALL);
    assert!(!krate.cargo("run").contains("warning"));
    krate.assert_builds_nothing();

    krate.write("skills/one/deep/a.md", "first");
    assert!(krate.cargo("run").contains(
        "one/deep/a.md a7937b64b8caa58f03721bb6bacf5c78cb235febe0e70b1b84cd99541461a08e first"
    ));
    krate.write("skills/one/deep/a.md", "later");
    let edited = krate.cargo("run");
    assert!(edited.contains(" later") && !edited.contains("a7937b64"));
    fs::rename(krate.0.join("skills/one/deep/a.md"), krate.0.join("skills/one/deep/b.md")).unwrap();
    assert!(krate.cargo("run").contains("one/deep/b.md"));
    fs::remove_file(krate.0.join("skills/one/deep/b.md")).unwrap();
    assert!(!krate.cargo("run").contains("deep/"));
    krate.skill("two");
    assert!(krate.cargo("run").contains("- two: s"));
    for name in ["added", "edited"] {
        krate.write("skills/skills.toml", &format!("name = '{name}'"));
        assert!(krate.cargo("run").contains(&format!("Catalog {name}:")));
    }
    krate.assert_builds_nothing();
}

#[test]
fn settings_and_a_shared_package_outside_the_tree_are_tracked() {
    let krate = Crate::new("outside", "");
    krate.write(
        "src/main.rs",
        &PRINT_ALL.replace(r#""skills""#, r#""skills", config = "own.toml""#),
    );
    krate.write("shared/x.py", "");
    for name in ["before", "after"] {
        krate.write("own.toml", &format!("name = '{name}'\nshared = '../shared'"));
        let printed = krate.cargo("run");
        assert!(
            printed.contains(name) && printed.contains("rerun-if-changed=skills/../shared"),
            "{printed}"
        );
    }
    krate.write("shared/x.py", "edited = True");
    assert!(krate.cargo("build").contains("Compiling outside"));
}

#[test]
fn without_a_build_script_a_warning_gives_the_line_and_the_test_catches_staleness() {
    let krate = Crate::new("unwatched", "[dev-dependencies]\nDEPENDENCY, features = ['disk'] }");
    krate.write(
        "src/main.rs",
        &format!(
            r#"{PRINT_ALL} #[test] fn fresh() {{ renamed::assert_fresh!(SKILLS, "skills"); }}"#
        ),
    );
    assert!(krate.cargo("test").contains(r#"println!("cargo::rerun-if-changed=skills");"#));

    krate.write("skills/one/added.md", "");
    let (succeeded, printed) = krate.try_cargo("test");
    assert!(!succeeded && printed.contains("differs from `skills` in one/added.md"), "{printed}");

    #[cfg(unix)]
    {
        fs::remove_file(krate.0.join("skills/one/added.md")).unwrap();
        fs::set_permissions(
            krate.0.join("skills/one/SKILL.md"),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        assert!(krate.try_cargo("test").1.contains("differs from `skills` in one/SKILL.md"));
    }
}

/// With its own panic handler and no allocator, this links only if nothing uses `std` or `alloc`.
#[test]
fn lookups_need_neither_std_nor_an_allocator() {
    let krate =
        Crate::new("bare", "[lib]\ncrate-type = ['staticlib']\n[profile.dev]\npanic = 'abort'");
    krate.write("build.rs", BUILD_SCRIPT);
    krate.write(
        "src/lib.rs",
        r#"#![no_std]
        static SKILLS: renamed::Catalog = renamed::merge_catalogs!(renamed::include_skills!("skills"));
        pub fn answer(request: &str, to: &mut dyn core::fmt::Write) -> core::fmt::Result {
            match SKILLS.read(request) { Ok(hit) => write!(to, "{hit}"), Err(miss) => write!(to, "{miss}") }
        }
        #[panic_handler] fn halt(_: &core::panic::PanicInfo) -> ! { loop {} }"#,
    );
    assert!(krate.cargo("build").contains("Finished"));
}

#[cfg(unix)]
#[test]
fn any_text_survives_into_the_generated_rust() {
    let pieces = [
        "\"", "\\", "'", "\u{202e}", "\u{2066}", "\u{200f}", "{}", "$x", "#", "r#\"", "*/",
        "\\u{0}", "é", "😀", "\u{301}", "%", "a",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = |banned: &str| {
        (0..12)
            .filter_map(|_| random.choice(pieces))
            .filter(|piece| !piece.contains(banned))
            .collect::<String>()
    };
    let krate = Crate::new("escapes", "");
    krate.write("build.rs", BUILD_SCRIPT);
    krate.write("src/main.rs", PRINT_ALL);
    krate.write("skills/skills.toml", "[budgets]\ndescription = 9999\nsurface = 9999");
    let samples: Vec<_> =
        (0..40).map(|_| [text("/"), text("/"), text("\\").replace('/', "")]).collect();
    for (index, [summary, description, file]) in samples.iter().enumerate() {
        let [summary, description] = [summary, description].map(|text| text.replace('\'', "''"));
        let entry = format!(
            "---\nname: s{index}\ndescription: '{description}'\nmetadata:\n  summary: '{summary}'\n---\n"
        );
        krate.write(&format!("skills/s{index}/SKILL.md"), &entry);
        krate.write(&format!("skills/s{index}/{file}"), "");
    }
    let printed = krate.cargo("run");
    for (index, [summary, description, file]) in samples.iter().enumerate() {
        for line in [
            format!("\n- s{index}: {summary}\n"),
            format!("\n{description}\ns{index}/SKILL.md "),
            format!("\ns{index}/{file} e3b0"),
        ] {
            assert!(printed.contains(&line), "{line:?}");
        }
    }
}
#[test]
fn an_error_points_from_where_cargo_runs_and_a_baseline_accepts_it() {
    let krate = Crate::new("known", "");
    krate.write("build.rs", BUILD_SCRIPT);
    krate.write("src/main.rs", PRINT_ALL);
    krate.write(
        "skills/one/SKILL.md",
        "---\nname: one\ndescription: d\nmetadata:\n  summary: s\n---\n[a](gone.md)",
    );
    assert!(krate.try_cargo("build").1.contains("--> skills/one/SKILL.md:7:1"));
    krate.write("skills/skills.baseline", "broken-link | one/SKILL.md | gone.md, one");
    assert!(!krate.cargo("build").contains("warning"));
}

#[test]
fn only_a_build_script_that_watches_the_tree_silences_the_warning() {
    let krate = Crate::new("watchers", "");
    krate.write("src/main.rs", PRINT_ALL);
    for (printed, warns) in [
        ("cargo:rerun-if-changed=build.rs", true),
        ("", false),
        ("cargo::rerun-if-env-changed=A", true),
        ("cargo:rerun-if-changed=./skills/", false),
    ] {
        krate.write("build.rs", &format!("fn main() {{ println!({printed:?}); }}"));
        assert_eq!(krate.cargo("check").contains("no build script watches"), warns, "{printed}");
    }
}

/// The recipes of docs/embedding.md.
#[cfg(unix)]
#[test]
fn skills_behind_a_symlink_or_a_feature() {
    let krate = Crate::new("recipes", "[features]\ncloud = []\n[workspace.package]");
    let above = Crate::new("recipes-root", "");
    fs::remove_dir_all(above.0.join("skills/one")).unwrap();
    above.skill("shared");
    std::os::unix::fs::symlink("../recipes-root/skills", krate.0.join("linked")).unwrap();
    krate.write(
        "build.rs",
        &BUILD_SCRIPT.replace("=skills", "=skills\\ncargo::rerun-if-changed=linked"),
    );
    krate.write("src/main.rs", r#"use renamed::{Catalog, include_skills};
        static BASE: Catalog = include_skills!("skills");
        #[cfg(feature = "cloud")] static SKILLS: Catalog = renamed::merge_catalogs!(BASE, include_skills!("linked"));
        #[cfg(not(feature = "cloud"))] static SKILLS: Catalog = BASE;
        fn main() { println!("{}", SKILLS.tool_description()); }"#);
    for (command, has_more) in [("run", false), ("run --features cloud", true)] {
        let printed = krate.cargo(command);
        assert!(
            printed.contains("- one: s")
                && printed.contains("- shared:") == has_more
                && !printed.contains("warning"),
            "{printed}"
        );
    }
    krate.write("Cargo.toml", "[workspace]\n[package]\nname = 'recipes'\nversion = '0.1.0'\ninclude = ['/src', '/linked', '../recipes-root/skills']");
    let listed = krate.cargo("package --list --allow-dirty");
    assert!(
        listed.contains("linked/shared/SKILL.md") && !listed.contains("recipes-root"),
        "{listed}"
    );
    krate.write(
        "Cargo.toml",
        &fs::read_to_string(above.0.join("Cargo.toml"))
            .unwrap()
            .replace("edition", "version = '0.1.0'\nedition"),
    );
    assert!(
        krate
            .try_cargo("package --no-verify --allow-dirty")
            .1
            .contains("must have a version requirement")
    );
}

/// A macro of the crate's own saves the file between our reading it and rustc's.
#[test]
fn a_file_saved_after_it_was_hashed_fails_the_build() {
    let krate = Crate::new("saved", "saver = { path = 'saver' }");
    krate.write("build.rs", BUILD_SCRIPT);
    krate.write("skills/one/a.md", "first");
    krate.write(
        "saver/Cargo.toml",
        "[package]\nname = 'saver'\nedition = '2021'\n[lib]\nproc-macro = true",
    );
    let file = krate.0.join("skills/one/a.md");
    krate.write("saver/src/lib.rs", &format!(
        "use proc_macro::TokenStream; #[proc_macro] pub fn include_bytes(_: TokenStream) -> TokenStream {{
            std::fs::write({file:?}, \"later\").unwrap(); \"b\\\"later\\\"\".parse().unwrap() }}"
    ));
    let stand_in =
        "extern crate self as core; pub use {saver::include_bytes, std::{compile_error, prelude}};";
    krate.write("src/main.rs", &format!("{stand_in}{PRINT_ALL}"));
    let (succeeded, printed) = krate.try_cargo("build");
    assert!(!succeeded && printed.contains("was saved while it was being embedded"), "{printed}");
}

#[test]
fn one_file_needs_no_build_script_and_a_second_build_does_nothing() {
    let krate = Crate::new("single", "");
    let program = |arguments: &str| {
        let call = format!(
            r#"include_skill!("SKILL.md", summary_fallback = true, stamp = "version", {arguments})"#
        );
        krate.write("src/main.rs", &PRINT_ALL.replace(r#"include_skills!("skills")"#, &call));
    };
    krate.write("skills.toml", "name = 'file'\nintro = 'From the file.'");
    krate.write("docs/a.md", "");
    program(r#"name = "argument", files = ["docs/a.md"]"#);
    for word in ["first", "later"] {
        krate.write(
            "SKILL.md",
            &format!("---\nname: alone\ndescription: d\n---\n[{word}](docs/a.md)"),
        );
        let printed = krate.cargo("run");
        for text in [
            "From the file.",
            "Catalog argument:",
            "version: \"0.0.0\"\n---",
            word,
            "alone/docs/a.md",
        ] {
            assert!(printed.contains(text), "{text}: {printed}");
        }
        assert!(!printed.contains("warning") && !printed.contains("Cargo.toml"), "{printed}");
    }
    krate.assert_builds_nothing();
    program(r#"files = ["docs"]"#);
    assert!(krate.cargo("build").contains("rerun-if-changed=docs\""));
    program("");
    assert!(krate.try_cargo("build").1.contains("add \"docs/a.md\" to the macro's `files"));
}

#[test]
fn a_whole_crate_as_the_tree_leaves_out_cargos_output() {
    let krate = Crate::new("whole", "");
    krate.write("src/main.rs", &PRINT_ALL.replace(r#""skills""#, r#"".""#));
    krate.write("target/CACHEDIR.TAG", "");
    krate.write("target/package/whole/skills/one/SKILL.md", "A copy.");
    assert!(krate.cargo("build").contains("fn main() {}"));
    krate.write("build.rs", "fn main() {}");
    // Cargo remembers what the last run's build script watched, and then builds once too often.
    krate.cargo("clean -p whole");
    assert!(!krate.cargo("build").contains("warning"));
    krate.write("target/debug/output", "");
    krate.assert_builds_nothing();
    krate.skill("two");
    assert!(krate.cargo("run").contains("- two: s"));
    // The shared target folder lies beside the crate.
    krate.write("build.rs", &BUILD_SCRIPT.replace("=skills", "=.."));
    assert!(krate.cargo("build").contains("every build is done again"));
}

/// Cargo 1.100 keeps what a build script printed in `run/stdout`, beside `out`.
#[test]
fn the_warning_reads_a_newer_cargos_layout_too() {
    let krate = Crate::new("layout", "");
    // Set for this crate alone, since a change for all would rebuild what the other tests share.
    let out = format!("cargo::rustc-env=OUT_DIR={}", krate.0.join("build/out").display());
    krate.write("build.rs", &format!("fn main() {{ println!(\"{{}}\", {out:?}) }}"));
    krate.write("build/out/.keep", "");
    for (watched, warns) in [("src", true), ("skills", false)] {
        krate.write("build/run/stdout", &format!("cargo::rerun-if-changed={watched}\n"));
        krate.write("src/main.rs", PRINT_ALL);
        assert_eq!(krate.cargo("check").contains("no build script watches"), warns);
    }
}

#[test]
fn a_mistaken_path_gets_a_hint() {
    let krate = Crate::new("hints", "");
    let calls = ["\"../skills\"", "concat!(\"a\", \"b\")", "\"skills/one/SKILL.md\""];
    let items = calls
        .map(|call| format!("const _: renamed::Catalog = renamed::include_skills!({call});\n"));
    krate.write("src/lib.rs", &items.concat());
    let (_, printed) = krate.try_cargo("check");
    for hint in ["help: write \"skills\"", "`concat!` cannot be expanded", "use `include_skill!`"] {
        assert!(printed.contains(hint), "{printed}");
    }
}

#[test]
fn assert_packaged_names_what_cargo_would_leave_out() {
    let krate = Crate::new("packaged", "[dev-dependencies]\nDEPENDENCY, features = ['disk'] }");
    krate.write("build.rs", BUILD_SCRIPT);
    krate.write("src/lib.rs", "pub static SKILLS: renamed::Catalog = renamed::include_skills!(\"skills\");\n#[test] fn whole() { renamed::assert_packaged!(SKILLS, \"skills\"); }");
    krate.cargo("test --lib");
    krate.write("skills/one/template/Cargo.toml", "");
    let (has_passed, printed) = krate.try_cargo("test --lib");
    assert!(
        !has_passed && printed.contains("would leave out:\n  skills/one/template/Cargo.toml\n"),
        "{printed}"
    );
    krate.write("Cargo.toml.orig", "");
    krate.cargo("test --lib");
}
