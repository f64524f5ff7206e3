//! What `serve --watch` costs while nothing changes, and how soon it serves an edit.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use crate::serve::Session;
use crate::{example, medians, own_cpu, time, tree};

const READ: &str = r#"{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"skill://demo-00007/SKILL.md"}}"#;

pub fn idle_and_edited() {
    let binary = example("baked", 1000);
    for skills in [1000, 10_000] {
        let root = tree::of(skills);
        let (mut session, _) =
            Session::start(Command::new(&binary).args(["serve", "--watch", "--dir"]).arg(&root));
        let mut read = || {
            let line = session.ask(READ);
            assert!(line.contains("name: demo-00007"), "{line}");
            line
        };
        let [delay] = medians(6, 1, |_| {
            sleep(Duration::from_secs(4));
            let before = read();
            crate::build::edit(&root);
            [time(|| {
                while read() == before {
                    sleep(Duration::from_millis(10));
                }
            })]
        })[0];
        crate::build::restore(&root);
        let [check] = medians(5, 1, |_| {
            [time(|| crate::run(Command::new(&binary).args(["check", "--dir"]).arg(&root)))]
        })[0];
        sleep(Duration::from_secs(5));
        // It looks at the whole tree now and then, so measure until one such look is over.
        let before = own_cpu(&session.child);
        let idle = time(|| {
            while own_cpu(&session.child) < before + 0.03 {
                sleep(Duration::from_secs(1));
            }
            sleep(Duration::from_secs(3));
        });
        let share = (own_cpu(&session.child) - before) / idle * 100.0;
        println!(
            "{skills} skills: an edit is served in {delay:.2} s, {:.2}x check; idle, {share:.2}% of a core",
            delay / check
        );
    }
}
