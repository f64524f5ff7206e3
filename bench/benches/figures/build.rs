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

const EMBEDDING: &str = "static S: skills_runtime::Catalog = skills_runtime::include_skills!(TREE); fn find(path: &str) -> bool { S.read(path).is_ok() }";
/// Each one's name, its dependency, and a program that uses it on TREE.
const USERS: [(&str, &str, &str); 7] = [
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
    (
        "server",
        "rmcp = { version = '3', features = ['transport-io'] }",
        "fn find(_: &str) -> bool { true }",
    ),
    (
        "server-with-skills",
        "rmcp = { version = '3', features = ['transport-io'] }\nskills-runtime = { path = 'WORKSPACE/skills-runtime', features = ['mcp'] }",
        EMBEDDING,
    ),
    (
        "command",
        "clap = { version = '4', features = ['derive'] }",
        "fn find(_: &str) -> bool { true }",
    ),
    (
        "command-with-skills",
        "clap = { version = '4', features = ['derive'] }\nskills-runtime = { path = 'WORKSPACE/skills-runtime' }\nskills-install = { path = 'WORKSPACE/skills-install', features = ['clap'] }",
        EMBEDDING,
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
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--manifest-path"])
        .arg(folder.join("Cargo.toml"))
        .arg("--target-dir")
        .arg(target);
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
fn from_nothing(index: usize, is_by_path: bool) -> [f64; 3] {
    let _ = fs::remove_dir_all(scratch("empty-target"));
    let mut build = user(index, &tree::of(10), &scratch("empty-target"));
    build.arg(format!("--config=profile.dev.package.'*'.incremental={is_by_path}"));
    let started = std::time::Instant::now();
    let cpu = crate::children_cpu();
    let output = build.output().unwrap();
    assert!(output.status.success());
    let crates = String::from_utf8_lossy(&output.stderr).matches("Compiling").count() - 1;
    [started.elapsed().as_secs_f64(), crate::children_cpu() - cpu, crates as f64]
}

/// What skills add to the dependencies of an rmcp server, and of a clap program. It runs once.
pub fn added() {
    for (index, (name, ..)) in USERS.iter().enumerate().skip(3) {
        let [seconds, cpu, crates] = from_nothing(index, false);
        println!("{name}: {seconds:.1} s, {cpu:.1} s of CPU, {crates} crates");
    }
}

pub fn first_build() {
    // Cargo builds a `path` dependency incrementally, which costs more the first time. It does not
    // do that for one from git or a registry, as the peers are.
    let contestants = [(0, false), (0, true), (1, false), (2, false)];
    let results = medians(5, contestants.len(), |turn| {
        let (index, is_by_path) = contestants[turn];
        from_nothing(index, is_by_path)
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
