//! MCP over stdin and stdout. Each request is answered before the next is started, so memory holds
//! one answer at a time and none is left unwritten when stdin closes.

use std::collections::HashSet;
use std::io;

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorCode, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::Server;
use super::lines::Lines;
use super::message::{self, BATCHING_REVISION, Sorted};
use crate::{Context, Result};

const MAX_LINE: usize = 1 << 20;

pub(crate) fn serve(server: Server) -> Result<()> {
    // Every answer comes from memory, so a second thread would only add a hand-over.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .context("start the server")?;
    let served = runtime.block_on(async {
        let link = Link::start(&server);
        let pump = Pump {
            lines: Lines::open(),
            server,
            link,
            running: HashSet::new(),
            held: Vec::new(),
            takes_batches: false,
        };
        pump.run().await
    });
    // A blocked read of stdin would otherwise keep the process alive.
    runtime.shutdown_background();
    served.context("answer every request")
}

/// One end of the pair of channels between the pump and rmcp.
struct Link<Out, In>(UnboundedSender<Out>, UnboundedReceiver<In>);

impl Link<ClientJsonRpcMessage, ServerJsonRpcMessage> {
    fn start(server: &Server) -> Self {
        let ((requests, heard), (said, replies), server) =
            (unbounded_channel(), unbounded_channel(), server.clone());
        tokio::spawn(async move {
            match server.serve(Link(said, heard)).await {
                Ok(running) => drop(running.waiting().await),
                Err(_) => tracing::debug!("a session ended before it began"),
            }
        });
        Self(requests, replies)
    }
}

impl Transport<RoleServer> for Link<ServerJsonRpcMessage, ClientJsonRpcMessage> {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(self.0.send(message).map_err(|_| io::ErrorKind::BrokenPipe.into()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.1.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Pump {
    lines: Lines,
    server: Server,
    link: Link<ClientJsonRpcMessage, ServerJsonRpcMessage>,
    /// Calls that take long, and are answered when they end.
    running: HashSet<RequestId>,
    /// What the server said while a batch or another reply was being written.
    held: Vec<ServerJsonRpcMessage>,
    takes_batches: bool,
}

fn replied_id(message: &ServerJsonRpcMessage) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(&response.id),
        JsonRpcMessage::Error(error) => error.id.as_ref(),
        _ => None,
    }
}

impl Pump {
    async fn run(mut self) -> io::Result<()> {
        let mut has_ended = false;
        while !has_ended || !self.running.is_empty() {
            tokio::select! {
                line = self.lines.next(), if !has_ended => match line? {
                    Some(line) => self.answer_line(message::trim(&line)).await?,
                    None => has_ended = true,
                },
                said = self.link.1.recv() => match said {
                    Some(message) => self.held.push(message),
                    None => self.restart(),
                },
            }
            for message in std::mem::take(&mut self.held) {
                replied_id(&message).map(|id| self.running.remove(id));
                self.write_line(serde_json::to_vec(&message)?).await?;
            }
        }
        Ok(())
    }

    /// rmcp ends a session that opens with the wrong message, but the client may try again.
    fn restart(&mut self) {
        self.link = Link::start(&self.server);
        self.running.clear();
    }

    async fn write_line(&mut self, mut line: Vec<u8>) -> io::Result<()> {
        line.push(b'\n');
        self.lines.write(&line).await
    }

    async fn answer_line(&mut self, line: &[u8]) -> io::Result<()> {
        if line.len() > MAX_LINE {
            return self
                .write_line(
                    message::refusal(line, ErrorCode::INVALID_REQUEST, "the message is over 1 MiB")
                        .into(),
                )
                .await;
        }
        let Some(batch) = self.takes_batches.then(|| message::batch(line)).flatten() else {
            let reply = if line.is_empty() { None } else { self.answer(line, false).await? };
            return if let Some(reply) = reply { self.write_line(reply).await } else { Ok(()) };
        };
        let mut separator: &[u8] = b"[";
        for item in batch {
            if let Some(reply) = self.answer(item, true).await? {
                self.lines.write(std::mem::replace(&mut separator, b",")).await?;
                self.lines.write(&reply).await?;
            }
        }
        if separator == b"," { self.lines.write(b"]\n").await } else { Ok(()) }
    }

    /// The reply to one message, unless it needs none or gets it later.
    async fn answer(&mut self, bytes: &[u8], is_in_batch: bool) -> io::Result<Option<Vec<u8>>> {
        let message = match message::sort(bytes) {
            Sorted::Message(message) => *message,
            Sorted::Refused(reply) => return Ok(Some(reply.into())),
            Sorted::Dropped => return Ok(None),
        };
        let awaited = match &message {
            JsonRpcMessage::Request(sent) if self.running.contains(&sent.id) => {
                return Ok(Some(
                    message::refusal(
                        bytes,
                        ErrorCode::INVALID_REQUEST,
                        "a call with this id is still running",
                    )
                    .into(),
                ));
            }
            JsonRpcMessage::Request(sent) => match &sent.request {
                ClientRequest::SubscriptionsListenRequest(_) => None,
                ClientRequest::CallToolRequest(call)
                    if !is_in_batch
                        && self.server.inner().run_tool(&call.params.name).is_some() =>
                {
                    self.running.insert(sent.id.clone());
                    None
                }
                _ => Some(sent.id.clone()),
            },
            JsonRpcMessage::Notification(sent) => {
                if let ClientNotification::CancelledNotification(cancelled) = &sent.notification {
                    cancelled.params.request_id.as_ref().map(|id| self.running.remove(id));
                }
                None
            }
            _ => None,
        };
        // If the session has ended, the wait below finds that out.
        let _ = self.link.0.send(message);
        let Some(awaited) = awaited else { return Ok(None) };
        while let Some(said) = self.link.1.recv().await {
            if replied_id(&said) != Some(&awaited) {
                self.held.push(said);
                continue;
            }
            if let JsonRpcMessage::Response(response) = &said
                && let ServerResult::InitializeResult(greeting) = &response.result
            {
                self.takes_batches = greeting.protocol_version.as_str() == BATCHING_REVISION;
            }
            return Ok(Some(serde_json::to_vec(&said)?));
        }
        self.restart();
        Ok(Some(
            message::refusal(
                bytes,
                ErrorCode::INVALID_REQUEST,
                "no session is open: start with `initialize`",
            )
            .into(),
        ))
    }
}
