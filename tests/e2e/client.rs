//! A JSON-RPC client that shows exactly what is on the wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

use rmcp::{ServerHandler, ServiceExt};
use serde_json::{Value, json};

pub struct Client {
    input: Box<dyn Write + Send>,
    output: Box<dyn BufRead + Send>,
    child: Option<Child>,
    /// Sent with each request, as 2026-07-28 wants. Null once `initialize` has been called.
    pub meta: Value,
    pub notifications: Vec<Value>,
    pub last_line: String,
}

pub fn modern_meta() -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {"extensions": {"io.modelcontextprotocol/tasks": {}}},
    })
}

impl Client {
    fn new(
        input: impl Write + Send + 'static,
        output: impl Read + Send + 'static,
        child: Option<Child>,
    ) -> Self {
        let (input, output) = (Box::new(input), Box::new(BufReader::new(output)));
        Self {
            input,
            output,
            child,
            meta: modern_meta(),
            notifications: Vec::new(),
            last_line: String::new(),
        }
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        Self::new(child.stdin.take().unwrap(), child.stdout.take().unwrap(), Some(child))
    }

    pub fn in_process(server: impl ServerHandler) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ours = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (theirs, _) = listener.accept().unwrap();
        ours.set_nodelay(true).unwrap();
        theirs.set_nodelay(true).unwrap();
        theirs.set_nonblocking(true).unwrap();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(
                async {
                    if let Ok(running) =
                        server.serve(tokio::net::TcpStream::from_std(theirs).unwrap()).await
                    {
                        running.waiting().await.unwrap();
                    }
                },
            );
        });
        Self::new(ours.try_clone().unwrap(), ours, None)
    }

    pub fn initialize(&mut self, version: &str) -> Value {
        self.meta = Value::Null;
        let info = self.result("initialize", json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}));
        self.notify("notifications/initialized", json!({}));
        info
    }

    pub fn send(&mut self, line: &[u8]) {
        self.input.write_all(&[line, b"\n"].concat()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(
            json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes(),
        );
    }

    /// The next message that is no notification.
    pub fn reply(&mut self) -> Value {
        loop {
            self.last_line.clear();
            self.output.read_line(&mut self.last_line).unwrap();
            match serde_json::from_str::<Value>(&self.last_line).unwrap() {
                message if message["method"].is_string() => self.notifications.push(message),
                message => return message,
            }
        }
    }

    pub fn request(&mut self, method: &str, mut params: Value) -> Value {
        if !self.meta.is_null() {
            params["_meta"] = self.meta.clone();
        }
        self.send(
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
                .to_string()
                .as_bytes(),
        );
        self.reply()
    }

    #[track_caller]
    pub fn result(&mut self, method: &str, params: Value) -> Value {
        let reply = self.request(method, params);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].clone()
    }

    #[track_caller]
    pub fn refused(&mut self, method: &str, params: Value, code: i64, text: &str) {
        let reply = self.request(method, params);
        assert!(
            reply["error"]["code"] == code
                && reply["error"]["message"].as_str().unwrap().contains(text),
            "{method}: {reply}"
        );
    }

    /// Every page of a list.
    pub fn pages(&mut self, method: &str, key: &str) -> Vec<Value> {
        let (mut pages, mut params) = (Vec::new(), json!({}));
        loop {
            let page = self.result(method, params);
            pages.push(page[key].clone());
            match page.get("nextCursor") {
                Some(cursor) => params = json!({"cursor": cursor}),
                None => return pages,
            }
        }
    }

    /// A tool's one text block, or as an error the text of one that says `isError`.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.result("tools/call", json!({"name": tool, "arguments": arguments}));
        assert!(
            result["content"].as_array().unwrap().len() == 1
                && result.get("structuredContent").is_none(),
            "{result}"
        );
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    pub fn read_skill(&mut self, request: &str) -> Result<String, String> {
        self.call("read_skill", json!({"skill_name": request}))
    }

    #[cfg(target_os = "linux")]
    pub fn private_memory(&self) -> usize {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.child.as_ref().unwrap().id()))
                .unwrap();
        status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// As `close`, for a server that may still have notifications to send.
    /// Waits until the server has written `text` on stderr, and returns all that it wrote up to there.
    pub fn wait_for_note(&mut self, text: &str) -> String {
        let stderr = self.child.as_mut().unwrap().stderr.as_mut().unwrap();
        let mut written = Vec::new();
        while !written.ends_with(text.as_bytes()) {
            let mut byte = [0];
            stderr.read_exact(&mut byte).unwrap();
            written.push(byte[0]);
        }
        String::from_utf8(written).unwrap()
    }

    pub fn close_after_notifications(self) -> String {
        drop(self.input);
        let output = self.child.unwrap().wait_with_output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }

    /// Closes stdin, holds that the server ends cleanly with nothing more on stdout, and returns its stderr.
    pub fn close(mut self) -> String {
        drop(self.input);
        let output = self.child.unwrap().wait_with_output().unwrap();
        assert!(output.status.success() && self.output.fill_buf().unwrap().is_empty());
        String::from_utf8(output.stderr).unwrap()
    }
}
