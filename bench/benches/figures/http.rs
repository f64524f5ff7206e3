//! Load on one server, and two replicas behind nginx. All on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use skills_core::sha256_hex;
use skills_runtime::File;

use crate::{example, private_memory, run, scratch, tree};

const CLIENTS: usize = 200;
const LONGEST: Duration = Duration::from_secs(300);

struct Server(Child, String);

impl Server {
    fn start(binary: &Path) -> Self {
        let mut child = Command::new(binary)
            .args(["serve", "--http", "0"])
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        Self(child, line.split('/').nth(2).unwrap().to_owned())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        run(Command::new("sh").args(["-c", &format!("kill -TERM {}", self.0.id())]));
        self.0.wait().unwrap();
    }
}

/// Whether the file came back with its digest.
fn read(stream: &mut BufReader<TcpStream>, file: File) -> Option<bool> {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "resources/read", "params": {"uri": file.uri()}}).to_string();
    let headers = "Host: localhost\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream";
    stream
        .get_mut()
        .write_all(
            format!(
                "POST /mcp HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .as_bytes(),
        )
        .ok()?;
    let head: Vec<_> =
        stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut body = vec![
        0;
        head.iter().find_map(|line| line
            .to_lowercase()
            .strip_prefix("content-length: ")?
            .parse()
            .ok())?
    ];
    stream.read_exact(&mut body).ok()?;
    let reply: Value = serde_json::from_slice(&body).ok()?;
    Some(sha256_hex(reply["result"]["contents"][0]["text"].as_str()?.as_bytes()) == file.sha256())
}

/// Sends `requests`, and calls `at_fifth` as each fifth of them is done.
fn load(address: &str, files: &[File], requests: usize, mut at_fifth: impl FnMut(usize)) {
    let (done, good, started) = (AtomicUsize::new(0), AtomicUsize::new(0), Instant::now());
    thread::scope(|scope| {
        for client in 0..CLIENTS {
            let (done, good) = (&done, &good);
            scope.spawn(move || {
                let mut stream = BufReader::new(TcpStream::connect(address).unwrap());
                stream.get_ref().set_read_timeout(Some(Duration::from_secs(30))).unwrap();
                for number in
                    (client..requests).step_by(CLIENTS).take_while(|_| started.elapsed() < LONGEST)
                {
                    good.fetch_add(
                        usize::from(read(&mut stream, files[number % files.len()]) == Some(true)),
                        Ordering::Relaxed,
                    );
                    done.fetch_add(1, Ordering::Relaxed);
                }
            });
        }
        for fifth in 1..=5 {
            while done.load(Ordering::Relaxed) < requests * fifth / 5 && started.elapsed() < LONGEST
            {
                thread::sleep(Duration::from_millis(5));
            }
            at_fifth(fifth);
        }
    });
    let (errors, seconds) = (requests - good.into_inner(), started.elapsed().as_secs_f64());
    println!("{CLIENTS} clients, {requests} requests: {errors} errors, {seconds:.1} s");
    assert_eq!(errors, 0);
}

/// nginx with the very configuration that docs/http.md gives.
fn nginx(replicas: [&str; 2]) -> Server {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let docs = std::fs::read_to_string(Path::new(crate::WORKSPACE).join("docs/http.md")).unwrap();
    let (documented, _) = docs.split_once("```nginx\n").unwrap().1.split_once("```").unwrap();
    let site = documented
        .replace("127.0.0.1:8081", replicas[0])
        .replace("127.0.0.1:8082", replicas[1])
        .replace("127.0.0.1:8080", &address);
    let config = format!(
        "daemon off; pid nginx.pid; error_log nginx.log; events {{ worker_connections 1000; }} http {{ access_log off; {site} }}"
    );
    std::fs::write(scratch("nginx.conf"), config).unwrap();
    let child = Command::new("nginx")
        .arg("-p")
        .arg(scratch(""))
        .args(["-c", "nginx.conf"])
        .spawn()
        .expect("nginx on PATH");
    let server = Server(child, address);
    assert!((0..100).any(|_| {
        TcpStream::connect(&server.1)
            .inspect_err(|_| thread::sleep(Duration::from_millis(50)))
            .is_ok()
    }));
    server
}

pub fn load_and_failover() {
    let binary = example("baked", 1000);
    let files: Vec<_> = tree::load(skills_compiler::Source::new(tree::of(1000)))
        .skills()
        .flat_map(|skill| skill.files())
        .collect();
    let first = Server::start(&binary);
    load(&first.1, &files, 100_000, |fifth| {
        println!("  after {fifth}/5: {:.1} MB private", private_memory(&first.0))
    });

    let second = Server::start(&binary);
    let balancer = nginx([&first.1, &second.1]);
    let mut second = Some(second);
    println!("behind nginx, one of two replicas stopped after two fifths:");
    load(&balancer.1, &files, 20_000, |fifth| drop(second.take_if(|_| fifth == 2)));
}
