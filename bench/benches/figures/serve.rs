//! Start-up, memory and reads over stdio, and `check`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use crate::{example, medians, private_memory, python, run, time, tree};

const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}"#;
const READ: &str = r#"{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"skill://demo-00005/SKILL.md"}}"#;
const CALL: &str = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_skill","arguments":{"skill_name":"demo-00005"}}}"#;

const SEARCH: &str = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search_skills","arguments":{"query":"demo 00005"}}}"#;

pub struct Session {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Session {
    /// With the milliseconds until the first read was answered, and the private MB then.
    pub fn start(command: &mut Command) -> (Self, [f64; 2]) {
        let started = Instant::now();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut session =
            Self { output: BufReader::with_capacity(1 << 16, child.stdout.take().unwrap()), child };
        session.ask(INITIALIZE);
        session.read(READ);
        let measures = [started.elapsed().as_secs_f64() * 1e3, private_memory(&session.child)];
        (session, measures)
    }

    pub fn ask(&mut self, request: &str) -> String {
        self.child.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line
    }

    /// The milliseconds that a search takes, and the private MB that it adds.
    pub fn search(&mut self) -> [f64; 2] {
        let before = private_memory(&self.child);
        let seconds = time(|| assert!(self.ask(SEARCH).contains("- demo-00005:")));
        [seconds * 1e3, private_memory(&self.child) - before]
    }

    fn read(&mut self, request: &str) {
        assert!(self.ask(request).contains("name: demo-00005"));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub fn start_and_read() {
    let (small, ours, peer) = (example("baked", 10), example("baked", 1000), example("peer", 1000));
    let command = |contestant: usize| {
        let mut command = Command::new([&small, &ours, &peer, &peer][contestant]);
        if contestant < 2 {
            command.arg("serve")
        } else {
            command.arg(tree::of(1000)).args((contestant == 3).then_some("pipes"))
        };
        command
    };
    let nothing = example("nothing", 10);
    let starts = medians(31, 4, |contestant| match contestant {
        3 => [time(|| run(&mut Command::new(&nothing))) * 1e3, 0.0],
        _ => Session::start(&mut command(contestant)).1,
    });
    let [[at_ten, _], [start, memory], [peer_start, peer_memory], [floor, _]] = starts[..] else {
        unreachable!()
    };
    println!(
        "first read: {start:.2} ms; the peer {peer_start:.0} ms ({:.0}x); at 10 skills {at_ten:.2} ms ({:.2}x)",
        peer_start / start,
        start / at_ten
    );
    println!("a program that does nothing: {floor:.2} ms");
    println!(
        "private memory: {memory:.2} MB; the peer {peer_memory:.1} MB ({:.0}x)",
        peer_memory / memory
    );

    let turns = [
        ("resources/read", 1, READ),
        ("read_skill", 1, CALL),
        ("the peer", 2, READ),
        ("the peer on our transport", 3, READ),
    ];
    let mut sessions = turns.map(|(_, contestant, _)| Session::start(&mut command(contestant)).0);
    let trips = medians(101, turns.len(), |turn| {
        [time(|| (0..100).for_each(|_| sessions[turn].read(turns[turn].2))) * 1e4]
    });
    for ((name, ..), [micros]) in turns.iter().zip(&trips) {
        println!("round trip, {name}: {micros:.0} µs ({:.2}x the peer)", micros / trips[2][0]);
    }
}

pub fn check() {
    let binary = example("baked", 1000);
    for (kind, root) in tree::both() {
        let script = "import pathlib, sys, skills_ref\n[skills_ref.validate(p.parent) for p in pathlib.Path(sys.argv[1]).glob('*/SKILL.md')]";
        let mut validator = python();
        validator.args(["-c", script]).arg(&root);
        let mut ours = Command::new(&binary);
        ours.args(["check", "--dir"]).arg(&root);
        let mut commands = [ours, validator];
        let times = medians(7, 2, |contestant| [time(|| run(&mut commands[contestant]))]);
        println!(
            "{kind}: {:.3} s; the reference validator {:.2} s ({:.0}x)",
            times[0][0],
            times[1][0],
            times[1][0] / times[0][0]
        );
    }
}

/// With one edited skill.
pub fn diff() {
    let binary = example("baked", 1000);
    for (kind, tree) in tree::both() {
        let root = crate::scratch("repository");
        let _ = std::fs::remove_dir_all(&root);
        run(Command::new("cp").arg("-r").arg(tree).arg(&root));
        for job in [
            "init -q",
            "add -A",
            "-c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -qm first",
        ] {
            run(Command::new("git").args(job.split(' ')).current_dir(&root));
        }
        crate::build::edit(&root);
        let jobs = ["check", "check --since HEAD", "diff HEAD"];
        let times = medians(7, jobs.len(), |job| {
            [time(|| run(Command::new(&binary).args(jobs[job].split(' ')).arg("--dir").arg(&root)))]
        });
        for (job, [seconds]) in jobs.iter().zip(&times) {
            println!("{kind}, {job}: {seconds:.2} s, {:.2}x check", seconds / times[0][0]);
        }
    }
}
