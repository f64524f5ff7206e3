//! MCP over stdin and stdout. Each request is answered before the next is started, so memory holds
//! one answer at a time and none is left unwritten when stdin closes.

use std::collections::HashSet;
use std::io;

use axum::body::Bytes;
use rmcp::model::{
    ClientJsonRpcMessage, ErrorCode, GetExtensions, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::Server;
use super::lines::Lines;
use super::message::{self, BATCHING_REVISION};
use super::rpc::{self, Call, Kind, Transport as _, Urgent};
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
            batches: Vec::new(),
            script_replies: Vec::new(),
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
    batches: Vec<Batch>,
    /// Those of the batch that is being written.
    script_replies: Vec<(RequestId, Bytes)>,
    takes_batches: bool,
}

/// Its scripts start at once, and its line is written when they have ended, so that it holds up no other.
#[derive(Default)]
struct Batch {
    line: Vec<u8>,
    running: HashSet<RequestId>,
    script_replies: Vec<(RequestId, Bytes)>,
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
            self.write_ready().await?;
        }
        Ok(())
    }

    async fn write_ready(&mut self) -> io::Result<()> {
        loop {
            for message in std::mem::take(&mut self.held) {
                let id = replied_id(&message);
                let json = serde_json::to_vec(&message)?;
                id.map(|id| self.running.remove(id));
                let batch = id.and_then(|id| {
                    self.batches.iter_mut().find_map(|batch| Some((batch.running.take(id)?, batch)))
                });
                match batch {
                    Some((id, batch)) => batch.script_replies.push((id, json.into())),
                    None => self.write_line(json).await?,
                }
            }
            let has_ended = |batch: &Batch| batch.running.is_disjoint(&self.running);
            let Some(at) = self.batches.iter().position(has_ended) else { return Ok(()) };
            let batch = self.batches.remove(at);
            self.script_replies = batch.script_replies;
            if self.answer_batch(message::batch(&batch.line).unwrap_or_default()).await? {
                self.lines.write(b"\n").await?;
            }
        }
    }

    async fn start_batch(&mut self, line: &[u8], items: &[&[u8]]) -> io::Result<()> {
        let mut batch = Batch { line: line.into(), ..Batch::default() };
        for (urgent, item) in rpc::urgent(&self.server, items) {
            let reply = self.answer(item, false).await?;
            let Urgent::Script(id) = urgent else { continue };
            match reply {
                Some(refusal) => batch.script_replies.push((id, refusal)),
                None => _ = batch.running.insert(id),
            }
        }
        self.batches.push(batch);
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
        match self.takes_batches.then(|| message::batch(line)).flatten() {
            Some(items) => self.start_batch(line, &items).await,
            None if line.is_empty() => Ok(()),
            None => match self.answer(line, false).await? {
                Some(reply) => self.write_line(reply.into()).await,
                None => Ok(()),
            },
        }
    }
}

impl rpc::Transport for Pump {
    fn server(&self) -> &Server {
        &self.server
    }

    async fn write(&mut self, bytes: Bytes) -> io::Result<()> {
        self.lines.write(&bytes).await
    }

    async fn ask(
        &mut self,
        Call { mut message, bytes, kind, is_in_batch }: Call<'_>,
    ) -> io::Result<Option<Bytes>> {
        let refuse =
            |why| Ok(Some(message::refusal(bytes, ErrorCode::INVALID_REQUEST, why).into()));
        let awaited = match kind {
            Kind::Script(id, _) if is_in_batch => {
                let at = self.script_replies.iter().position(|(replied, _)| *replied == id);
                return Ok(at.map(|at| self.script_replies.remove(at).1));
            }
            Kind::Quick(id) | Kind::Script(id, _) if self.running.contains(&id) => {
                return refuse("a call with this id is still running");
            }
            Kind::Quick(id) => Some(id),
            Kind::Script(id, arguments) => {
                if let JsonRpcMessage::Request(sent) = &mut message {
                    sent.request.extensions_mut().insert(arguments);
                }
                self.running.insert(id);
                None
            }
            Kind::Cancellation(id) => {
                id.map(|id| self.running.remove(&id));
                None
            }
            Kind::Subscription | Kind::Other => None,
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
            return Ok(Some(serde_json::to_vec(&said)?.into()));
        }
        self.restart();
        refuse("no session is open: start with `initialize`")
    }
}
