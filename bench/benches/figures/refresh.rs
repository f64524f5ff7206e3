//! What `refresh` adds to the start of a program whose skills are current.

use std::process::Command;

use crate::{example, medians, run, scratch};

pub fn with_nothing_to_do() {
    let (program, home) = (example("refreshing", 10), scratch("home"));
    let _ = std::fs::remove_dir_all(&home);
    let start = |job: &str| run(Command::new(&program).arg(job).env_clear().env("HOME", &home));
    start("install");
    let times = medians(201, 2, |turn| [start(["refresh", "read"][turn]).trim().parse().unwrap()]);
    let [refresh, read] = [times[0][0], times[1][0]];
    println!(
        "10 skills in 3 hosts: {:.3} ms, {:.2} of the {:.3} ms that it takes to read the installed files",
        refresh * 1e3,
        refresh / read,
        read * 1e3
    );
}
