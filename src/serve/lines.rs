//! Lines on stdin and stdout.

use std::io;

use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

/// How much input is taken in while the client is not reading. A longer line keeps only its start.
const READ_AHEAD: usize = 32 << 20;
const CHUNK: usize = 16 << 10;

pub(super) struct Lines {
    input: Input,
    stdout: StdioWriter,
}

struct Input {
    stdin: StdioReader,
    buffer: Vec<u8>,
    /// Where the next line starts, and how far it is known to hold no line end.
    start: usize,
    searched: usize,
    has_ended: bool,
}

impl Input {
    fn has_room(&self) -> bool {
        !self.has_ended && self.buffer.len() - self.start < READ_AHEAD
    }

    async fn fill(&mut self) -> io::Result<()> {
        if self.start > self.buffer.len() / 2 {
            self.buffer.drain(..self.start);
            (self.searched, self.start) = (self.searched - self.start, 0);
        }
        self.buffer.reserve(CHUNK);
        self.has_ended = self.stdin.read_buf(&mut self.buffer).await? == 0;
        Ok(())
    }
}

impl Lines {
    pub fn open() -> Self {
        let (stdin, stdout) = stdio_pipes();
        Self {
            input: Input { stdin, buffer: Vec::new(), start: 0, searched: 0, has_ended: false },
            stdout,
        }
    }

    /// The next line, or `None` at the end. It may be dropped at any await.
    pub async fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let input = &mut self.input;
        loop {
            let found = input.buffer[input.searched..].iter().position(|byte| *byte == b'\n');
            input.searched = found.map_or(input.buffer.len(), |at| input.searched + at + 1);
            if found.is_some() || input.has_ended {
                let line = &input.buffer
                    [std::mem::replace(&mut input.start, input.searched)..input.searched];
                return Ok((!line.is_empty()).then(|| line.to_vec()));
            }
            if !input.has_room() {
                input.searched = input.start + READ_AHEAD / 2;
                input.buffer.truncate(input.searched);
            }
            input.fill().await?;
        }
    }

    /// Writes all of `bytes`. Input is taken in meanwhile, so that a client that writes all its
    /// requests before it reads any answer is not stuck.
    pub async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut written = std::pin::pin!(async {
            self.stdout.write_all(bytes).await?;
            self.stdout.flush().await
        });
        loop {
            tokio::select! {
                biased;
                written = &mut written => return written,
                filled = self.input.fill(), if self.input.has_room() => filled?,
            }
        }
    }
}
