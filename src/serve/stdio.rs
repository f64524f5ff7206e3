//! MCP over stdin and stdout.
//!
//! rmcp drops a line that is not JSON without a word, which leaves the client waiting. So a tap
//! watches the lines go by, and each such line gets JSON-RPC's parse error.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, ready};

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::io::{StdioReader, StdioWriter, stdio_pipes};
use rmcp::{ErrorData, RoleServer, ServiceExt};
use serde::de::IgnoredAny;
use skills_runtime::Catalog;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::Notify;

use crate::Result;
use crate::error::Doing;

const MAX_LINE: usize = 1 << 20;

pub(crate) fn serve(catalog: &Catalog) -> Result<()> {
    // Every answer comes from memory, so a second thread would only add a hand-over.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .doing("start the server")?;
    let served = runtime.block_on(async {
        match super::server(catalog).serve(Stdio::open()).await {
            Ok(running) => running.waiting().await.map(drop).doing("serve"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).doing("start the session"),
        }
    });
    // A blocked read of stdin would otherwise keep the process alive.
    runtime.shutdown_background();
    served
}

/// The lines that are still owed a parse error.
#[derive(Default)]
struct Owed {
    count: AtomicUsize,
    raised: Notify,
}

struct Tap {
    stdin: StdioReader,
    line: Vec<u8>,
    owed: Arc<Owed>,
}

impl Tap {
    fn watch(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            if self.line.len() <= MAX_LINE {
                self.line.extend_from_slice(piece);
            }
            if piece.ends_with(b"\n") {
                let json = self
                    .line
                    .strip_prefix("\u{feff}".as_bytes())
                    .unwrap_or(&self.line)
                    .trim_ascii();
                let is_json = || {
                    str::from_utf8(json)
                        .is_ok_and(|json| serde_json::from_str::<IgnoredAny>(json).is_ok())
                };
                // rmcp itself answers an oversized request.
                if !json.is_empty() && self.line.len() <= MAX_LINE && !is_json() {
                    self.owed.count.fetch_add(1, Ordering::Relaxed);
                    self.owed.raised.notify_one();
                }
                self.line.clear();
            }
        }
    }
}

impl AsyncRead for Tap {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.stdin).poll_read(context, buffer))?;
        // rmcp would drop a last line that has no line end.
        if buffer.filled().len() == start && buffer.remaining() > 0 && !self.line.is_empty() {
            buffer.put_slice(b"\n");
        }
        self.watch(&buffer.filled()[start..]);
        Poll::Ready(Ok(()))
    }
}

struct Stdio {
    inner: AsyncRwTransport<RoleServer, Tap, StdioWriter>,
    owed: Arc<Owed>,
    /// Kept here, because rmcp may drop `receive` at any await.
    sending: Option<Pin<Box<dyn Future<Output = io::Result<()>> + Send>>>,
    has_ended: bool,
}

impl Stdio {
    fn open() -> Self {
        let ((stdin, stdout), owed) = (stdio_pipes(), Arc::<Owed>::default());
        let inner =
            AsyncRwTransport::new(Tap { stdin, line: Vec::new(), owed: owed.clone() }, stdout);
        Self { inner: inner.with_max_line_length(MAX_LINE), owed, sending: None, has_ended: false }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(sending) = &mut self.sending {
                let sent = sending.await;
                self.sending = None;
                sent.ok()?;
            } else if self.owed.count.load(Ordering::Relaxed) > 0 {
                self.owed.count.fetch_sub(1, Ordering::Relaxed);
                let error = ErrorData::parse_error(
                    "this line is not JSON: send one JSON-RPC message a line",
                    None,
                );
                self.sending =
                    Some(Box::pin(self.inner.send(ServerJsonRpcMessage::error(error, None))));
            } else if self.has_ended {
                return None;
            } else {
                tokio::select! {
                    message = self.inner.receive() => match message {
                        Some(message) => return Some(message),
                        None => self.has_ended = true,
                    },
                    () = self.owed.raised.notified() => {}
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        if let Some(sending) = self.sending.take() {
            sending.await?;
        }
        self.inner.close().await
    }
}
