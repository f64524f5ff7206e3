//! Every figure in the docs. `cargo bench -p skillbake-bench [-- SECTION...]`; Linux only.

mod build;
mod http;
mod ledger;
mod refresh;
mod routing;
mod serve;
mod tokens;
mod tree;
mod watch;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const SECTIONS: [(&str, fn()); 14] = [
    ("serve", serve::start_and_read),
    ("watch", watch::idle_and_edited),
    ("check", serve::check),
    ("diff", serve::diff),
    ("rebuild", build::rebuild),
    ("first-build", build::first_build),
    ("scale", build::scale),
    ("search", routing::speed),
    ("http", http::load_and_failover),
    ("ledger", ledger::million_lines),
    ("refresh", refresh::with_nothing_to_do),
    ("tokens", tokens::error),
    // These two fail without other people's code or skills, so they come last.
    ("added", build::added),
    ("relevance", routing::relevance),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = SECTIONS.map(|(name, _)| name);
    assert!(wanted.iter().all(|word| names.contains(&word.as_str())), "the sections are {names:?}");
    for (name, section) in SECTIONS
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        println!("\n## {name}");
        section();
    }
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench").join(name)
}

/// Runs `command` to success, and returns its stdout.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Seconds.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

/// The median of each measure. The contestants take turns, so that noise falls on all alike.
fn medians<const N: usize>(
    rounds: usize,
    contestants: usize,
    mut measure: impl FnMut(usize) -> [f64; N],
) -> Vec<[f64; N]> {
    let mut samples = vec![Vec::new(); contestants];
    for turn in 0..rounds * contestants {
        samples[turn % contestants].push(measure(turn % contestants));
    }
    let median = |samples: &[[f64; N]], index: usize| {
        let mut values: Vec<_> = samples.iter().map(|sample| sample[index]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    samples.iter().map(|samples| std::array::from_fn(|index| median(samples, index))).collect()
}

/// A release build of one of this package's examples, with a tree of so many skills baked in.
/// Linking takes minutes, so each is built once a run, or with `BENCH_REUSE` set only if it is missing.
fn example(name: &str, skills: usize) -> PathBuf {
    static BUILT: std::sync::Mutex<Vec<PathBuf>> = std::sync::Mutex::new(Vec::new());
    let (copy, mut built) = (scratch(&format!("{name}-{skills}")), BUILT.lock().unwrap());
    if built.contains(&copy) || (std::env::var_os("BENCH_REUSE").is_some() && copy.exists()) {
        return copy;
    }
    built.push(copy.clone());
    let build = ["build", "--release", "-p", "skillbake-bench", "--example", name];
    run(Command::new(env!("CARGO")).args(build).env("BENCH_BAKE", tree::of(skills)));
    std::fs::create_dir_all(scratch("")).unwrap();
    std::fs::copy(
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("../release/examples").join(name),
        &copy,
    )
    .unwrap();
    copy
}

/// A process's private memory in MB.
fn private_memory(process: &std::process::Child) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("RssAnon")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1000.0
}

/// The Python that `.ci/tools` set up, which has the reference validator.
fn python() -> Command {
    run(Command::new("bash").arg(Path::new(WORKSPACE).join(".ci/tools")).arg("python"));
    Command::new(Path::new(WORKSPACE).join("target/tools/python/bin/python"))
}

/// The seconds and the peak MB of the largest process that `command` starts.
fn time_and_peak(command: &Command) -> [f64; 2] {
    let script = "import resource, subprocess, sys, time\nstart = time.perf_counter()\n\
        subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n\
        print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)";
    let printed = run(Command::new("python3")
        .args(["-c", script])
        .arg(command.get_program())
        .args(command.get_args()));
    let mut numbers = printed.split_whitespace().map(|number| number.parse().unwrap());
    std::array::from_fn(|_| numbers.next().unwrap())
}

/// The user and system seconds in a process's `stat`, from the `field`th after its name.
fn cpu_seconds(process: &str, field: usize) -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
    fields.skip(field).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
        / TICKS_A_SECOND
}

fn own_cpu(process: &std::process::Child) -> f64 {
    cpu_seconds(&process.id().to_string(), 11)
}

/// Of the children that have ended, and of theirs.
fn children_cpu() -> f64 {
    cpu_seconds("self", 13)
}
