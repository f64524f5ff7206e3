//! What embedding costs a build, in Cargo's default dev profile.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::serve::Session;
use crate::{WORKSPACE, example, medians, run, scratch, time, time_and_peak, tree};

/// The SKILL.md of the eighth skill.
fn edited_file(root: &Path) -> PathBuf {
    let files = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    files.filter(|file| file.file_name() == "SKILL.md").nth(7).unwrap().into_path()
}

const EMPTY_TARGET: &str = "empty-target";
const EMBEDDING: &str = "static S: skills_runtime::Catalog = skills_runtime::include_skills!(TREE); fn find(path: &str) -> bool { S.read(path).is_ok() }";
/// Each one's name, its dependency, and a program that uses it on TREE.
const USERS: [(&str, &str, &str); 3] = [
    ("skillbake", "skills-runtime = { path = 'WORKSPACE/skills-runtime' }", EMBEDDING),
    (
        "rust-embed",
        "rust-embed = { version = '8', features = ['debug-embed'] }",
        "#[derive(rust_embed::Embed)] #[folder = TREE] struct S; fn find(path: &str) -> bool { S::get(path).is_some() }",
    ),
    (
        "include_dir",
        "include_dir = '0.7'",
        "static S: include_dir::Dir = include_dir::include_dir!(TREE); fn find(path: &str) -> bool { S.get_file(path).is_some() }",
    ),
];

/// Writes a crate, and returns the command that builds it.
fn user(index: usize, root: &Path, target: &Path) -> Command {
    let (name, dependency, program) = USERS[index];
    let folder: PathBuf = scratch(&format!("user-{name}"));
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = 'user-{name}'\nedition = '2024'\n[dependencies]\n{dependency}"
    );
    fs::write(folder.join("Cargo.toml"), manifest.replace("WORKSPACE", WORKSPACE)).unwrap();
    fs::copy(Path::new(WORKSPACE).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(
        folder.join("build.rs"),
        format!("fn main() {{ println!(\"cargo::rerun-if-changed={}\"); }}", root.display()),
    )
    .unwrap();
    let main = "fn main() { std::env::args().for_each(|path| println!(\"{}\", find(&path))) }";
    fs::write(folder.join("src/main.rs"), program.replace("TREE", &format!("{root:?}")) + main)
        .unwrap();
    build(&folder, target)
}

fn build(folder: &Path, target: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--manifest-path"]).arg(folder.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(target);
    cargo
}

/// Adds a line to one skill, or takes it away again.
pub fn edit(root: &Path) {
    let file = edited_file(root);
    let text = fs::read_to_string(&file).unwrap();
    fs::write(
        &file,
        text.strip_suffix("Edited.\n").map_or(format!("{text}Edited.\n"), str::to_owned),
    )
    .unwrap();
}

/// Takes that line away, since other sections compare the tree with a binary that has it baked in.
pub fn restore(root: &Path) {
    if fs::read_to_string(edited_file(root)).unwrap().ends_with("Edited.\n") {
        edit(root);
    }
}

pub fn rebuild() {
    for (kind, root) in tree::both() {
        let mut builds = [0, 1, 2].map(|index| user(index, &root, &scratch("target")));
        builds.iter_mut().for_each(|build| _ = run(build));
        let times = medians(5, builds.len(), |index| {
            edit(&root);
            let cpu = crate::children_cpu();
            [time(|| run(&mut builds[index])), crate::children_cpu() - cpu]
        });
        restore(&root);
        for ((name, ..), [seconds, cpu]) in USERS.iter().zip(&times) {
            println!(
                "{kind}, {name}: {seconds:.2} s (ours is {:.2}x), {cpu:.2} s of CPU",
                times[0][0] / seconds
            );
        }
    }
}

/// The seconds, the seconds of CPU and the crates of a build from nothing.
fn from_nothing(mut build: Command, is_by_path: bool) -> [f64; 3] {
    let _ = fs::remove_dir_all(scratch(EMPTY_TARGET));
    build.arg(format!("--config=profile.dev.package.'*'.incremental={is_by_path}"));
    let started = std::time::Instant::now();
    let cpu = crate::children_cpu();
    let output = build.output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
    let crates = log.matches("Compiling").count() - 1;
    [started.elapsed().as_secs_f64(), crate::children_cpu() - cpu, crates as f64]
}

/// A copy of `program` with the newest dependencies that it allows, and maybe with ten skills.
fn copy_of(program: &Path, has_skills: bool) -> PathBuf {
    let copy = scratch(if has_skills { "program-with-skills" } else { "program" });
    let _ = fs::remove_dir_all(&copy);
    run(Command::new("cp").arg("-r").arg(program).arg(&copy));
    let _ = fs::remove_file(copy.join("Cargo.lock"));
    let mut manifest = fs::read_to_string(copy.join("Cargo.toml")).unwrap() + "\n[workspace]\n";
    if has_skills {
        let crates: &[_] = match manifest.contains("rmcp") {
            true => &[("skills-runtime", "'mcp'")],
            false => &[("skills-runtime", ""), ("skills-install", "'clap'")],
        };
        for (name, features) in crates {
            manifest += &format!(
                "[dependencies.{name}]\npath = '{WORKSPACE}/{name}'\nfeatures = [{features}]\n"
            );
        }
        let embedding = EMBEDDING.replace("TREE", &format!("{:?}", tree::of(10)));
        let main = copy.join("src/main.rs");
        let code = fs::read_to_string(&main).unwrap();
        fs::write(main, format!("{code}\n#[allow(warnings)]\nmod embedded {{ {embedding} }}\n"))
            .unwrap();
    }
    fs::write(copy.join("Cargo.toml"), manifest).unwrap();
    run(Command::new(env!("CARGO")).arg("fetch").current_dir(&copy));
    copy
}

/// What skills add to the first build of each crate in `$BENCH_PROGRAMS`: rmcp servers and clap programs.
pub fn added() {
    let programs = std::env::var_os("BENCH_PROGRAMS")
        .expect("set BENCH_PROGRAMS to crates, as docs/performance.md says");
    for program in std::env::split_paths(&programs) {
        let copies = [false, true].map(|has_skills| copy_of(&program, has_skills));
        let results = medians(3, copies.len(), |turn| {
            from_nothing(build(&copies[turn], &scratch(EMPTY_TARGET)), false)
        });
        for (kind, [seconds, cpu, crates]) in ["as it is", "with skills"].iter().zip(&results) {
            println!(
                "{}, {kind}: {seconds:.1} s, {cpu:.1} s of CPU ({:.2}x), {crates} crates",
                program.display(),
                cpu / results[0][1]
            );
        }
    }
}

pub fn first_build() {
    // Cargo builds a `path` dependency incrementally, which costs more the first time. It does not
    // do that for one from git or a registry, as the peers are.
    let contestants = [(0, false), (0, true), (1, false), (2, false)];
    let results = medians(5, contestants.len(), |turn| {
        let (index, is_by_path) = contestants[turn];
        from_nothing(user(index, &tree::of(10), &scratch(EMPTY_TARGET)), is_by_path)
    });
    for ((index, is_by_path), [seconds, cpu, crates]) in contestants.iter().zip(&results) {
        println!(
            "{}{}: {seconds:.1} s, {cpu:.1} s of CPU ({:.2}x rust-embed's), {crates} crates",
            USERS[*index].0,
            if *is_by_path { " by path" } else { "" },
            cpu / results[2][1]
        );
    }
}

pub fn scale() {
    for skills in [1000, 10_000] {
        let (root, binary) = (tree::of(skills), example("baked", skills));
        let mut build = user(0, &root, &scratch("target"));
        run(&mut build);
        let [build_time, build_peak] = medians(3, 1, |_| {
            edit(&root);
            time_and_peak(&build)
        })[0];
        let [_, peer_peak] = time_and_peak(&user(2, &root, &scratch("target")));
        restore(&root);
        let [check_time, check_peak] = medians(5, 1, |_| {
            time_and_peak(Command::new(&binary).args(["check", "--dir"]).arg(&root))
        })[0];
        let [start, memory] =
            medians(21, 1, |_| Session::start(Command::new(&binary).arg("serve")).1)[0];
        println!(
            "{skills} skills: rebuild {build_time:.1} s, {build_peak:.0} MB (include_dir {peer_peak:.0} MB); check {check_time:.2} s, {check_peak:.0} MB; first read {start:.2} ms, {memory:.2} MB"
        );
    }
}
