//! The memory that `usage` and `activity` take as their files grow.

use std::process::Command;

use crate::{example, scratch, time_and_peak};

pub fn million_lines() {
    let (binary, ledger) = (example("baked", 10), scratch("ledger.jsonl"));
    for lines in [1000, 1_000_000] {
        let line = |n: usize| {
            let (day, skill) = (n % 28 + 1, n % 50);
            format!(
                r#"{{"version":1,"time":"2026-02-{day:02}T12:00:00Z","skill":"s{skill}","status":"ok","duration_ms":9,"usage":"reported","tokens":7}}"#
            ) + "\n"
        };
        std::fs::write(&ledger, (0..lines).map(line).collect::<String>()).unwrap();
        let mut usage = Command::new(&binary);
        assert!(
            crate::run(usage.args(["usage", "--ledger"]).arg(&ledger))
                .starts_with(&format!("{} tokens", lines * 7))
        );
        let [seconds, peak] = time_and_peak(&usage);
        println!("usage, {lines} lines: {seconds:.2} s, at most {peak:.1} MB");

        let search = |n: usize| {
            format!(
                r#"{{"version":1,"time":"2026-02-01T12:00:00Z","event":"search","unmatched":["word{n}"]}}"#
            ) + "\n"
        };
        std::fs::write(&ledger, (0..lines).map(search).collect::<String>()).unwrap();
        let [seconds, peak] = time_and_peak(Command::new(&binary).arg("activity").arg(&ledger));
        println!("activity, {lines} different words: {seconds:.2} s, at most {peak:.1} MB");
    }
}
