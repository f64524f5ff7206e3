//! The JSON-RPC that both transports put around rmcp: batches, and what kind of call a message is.

use std::io;

use axum::body::Bytes;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorCode, JsonRpcMessage, RequestId,
};

use super::Server;
use super::message::{self, Sorted};
use super::run_tool::RawArguments;

/// A sound message from a client.
pub(super) struct Call<'a> {
    pub message: ClientJsonRpcMessage,
    /// As it was sent.
    pub bytes: &'a [u8],
    pub kind: Kind,
    pub is_in_batch: bool,
}

pub(super) enum Kind {
    /// Its answer comes from memory, and asking again changes nothing.
    Quick(RequestId),
    /// `run_skill`.
    Script(RequestId, RawArguments),
    /// It is answered when it ends.
    Subscription,
    Cancellation(Option<RequestId>),
    /// It needs no reply.
    Other,
}

pub(super) enum Received<'a> {
    Call(Box<Call<'a>>),
    /// The reply to something that cannot be served.
    Refused(String),
    Dropped,
}

pub(super) fn receive<'a>(server: &Server, bytes: &'a [u8], is_in_batch: bool) -> Received<'a> {
    let message = match message::sort(bytes) {
        Sorted::Message(message) => *message,
        Sorted::Refused(reply) => return Received::Refused(reply),
        Sorted::Dropped => return Received::Dropped,
    };
    let kind = match &message {
        JsonRpcMessage::Request(sent) => match &sent.request {
            ClientRequest::SubscriptionsListenRequest(_) if is_in_batch => {
                let why = "this request cannot be answered in a batch: send it on its own";
                return Received::Refused(message::refusal(bytes, ErrorCode::INVALID_REQUEST, why));
            }
            ClientRequest::SubscriptionsListenRequest(_) => Kind::Subscription,
            ClientRequest::CallToolRequest(call)
                if server.inner().run_tool(&call.params.name).is_some() =>
            {
                Kind::Script(sent.id.clone(), RawArguments::of(bytes))
            }
            _ => Kind::Quick(sent.id.clone()),
        },
        JsonRpcMessage::Notification(sent) => match &sent.notification {
            ClientNotification::CancelledNotification(cancelled) => {
                Kind::Cancellation(cancelled.params.request_id.clone())
            }
            _ => Kind::Other,
        },
        _ => Kind::Other,
    };
    Received::Call(Box::new(Call { message, bytes, kind, is_in_batch }))
}

/// What a batch does as soon as it arrives.
pub(super) enum Urgent {
    /// A call of `run_skill`, which can be cancelled from then on.
    Script(RequestId),
    Cancellation(RequestId),
}

/// Those among `items`, in order.
pub(super) fn urgent<'a>(server: &Server, items: &[&'a [u8]]) -> Vec<(Urgent, &'a [u8])> {
    let mut urgent = Vec::new();
    for item in items.iter().filter(|_| server.inner().runs.is_some()) {
        let Received::Call(call) = receive(server, item, true) else { continue };
        match call.kind {
            Kind::Script(id, _) => urgent.push((Urgent::Script(id), *item)),
            Kind::Cancellation(Some(id)) => urgent.push((Urgent::Cancellation(id), *item)),
            _ => {}
        }
    }
    urgent
}

/// A transport's way to rmcp, and back to its client.
pub(super) trait Transport: Sized {
    fn server(&self) -> &Server;

    /// The reply to `call`, unless it needs none or gets it later.
    async fn ask(&mut self, call: Call<'_>) -> io::Result<Option<Bytes>>;

    async fn write(&mut self, bytes: Bytes) -> io::Result<()>;

    async fn answer(&mut self, bytes: &[u8], is_in_batch: bool) -> io::Result<Option<Bytes>> {
        match receive(self.server(), bytes, is_in_batch) {
            Received::Call(call) => {
                let has_acted = is_in_batch
                    && self.server().inner().runs.is_some()
                    && matches!(call.kind, Kind::Cancellation(_));
                if has_acted { Ok(None) } else { self.ask(*call).await }
            }
            Received::Refused(reply) => Ok(Some(reply.into())),
            Received::Dropped => Ok(None),
        }
    }

    /// Writes each reply before it starts the next, so that a batch needs no more memory than its
    /// messages would alone. Says whether there was any.
    async fn answer_batch(&mut self, items: Vec<&[u8]>) -> io::Result<bool> {
        let mut has_replies = false;
        for item in items {
            if let Some(reply) = self.answer(item, true).await? {
                self.write(
                    if std::mem::replace(&mut has_replies, true) { "," } else { "[" }.into(),
                )
                .await?;
                self.write(reply).await?;
            }
        }
        if has_replies {
            self.write("]".into()).await?;
        }
        Ok(has_replies)
    }
}
