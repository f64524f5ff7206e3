//! The routes /mcp and /mcp/GROUP.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Path, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use http_body_util::channel::{Channel, Sender};
use rmcp::model::ErrorCode;
use skills_core::Printable;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use super::Server;
use super::backpressure::SMALL;
use super::exchange::{Exchange, bytes, json};
use super::message::{self, BATCHING_REVISION};
use super::rpc::{self, Call, Kind, Received, Transport, Urgent};
use super::run_tool::Queued;

pub(super) async fn group(
    State(all): State<Exchange>,
    Path(group): Path<String>,
    request: Request,
) -> Response {
    match skills_disk::select::groups(&all.server.catalog().get(), &[group]) {
        Ok(groups) => {
            whole(State(Exchange { server: all.server.only_groups(&groups), ..all }), request).await
        }
        Err(unknown) => (StatusCode::NOT_FOUND, format!("{}\n", Printable(&unknown.to_string())))
            .into_response(),
    }
}

pub(super) async fn whole(State(exchange): State<Exchange>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let body = bytes(body).await;
    if head.method != Method::POST {
        return exchange.forward(&exchange.config, head, &body).await;
    }
    let takes_batches = head
        .headers
        .get("mcp-protocol-version")
        .is_none_or(|revision| revision == BATCHING_REVISION);
    if takes_batches && message::batch(message::trim(&body)).is_some() {
        return batch(exchange, head, body).await;
    }
    match rpc::receive(&exchange.server, message::trim(&body), false) {
        Received::Call(call) => exchange.ask(head, *call).await,
        Received::Refused(reply) => json(StatusCode::BAD_REQUEST, reply),
        Received::Dropped => StatusCode::BAD_REQUEST.into_response(),
    }
}

async fn batch(exchange: Exchange, head: Parts, body: Bytes) -> Response {
    let (respond, response) = oneshot::channel();
    let mut batch =
        Batch { exchange, head, start: Vec::new(), respond: Some(respond), stream: None };
    // Dropping the set ends the work, as when the client goes away.
    let mut task = JoinSet::new();
    task.spawn(async move {
        let items = message::batch(message::trim(&body)).unwrap_or_default();
        if let Some(tool) = &batch.exchange.server.inner().runs {
            let session = super::session::id(&batch.head);
            let mut queued = HashMap::new();
            for (urgent, _) in rpc::urgent(&batch.exchange.server, &items) {
                match urgent {
                    Urgent::Script(id) => _ = queued.insert(id.clone(), tool.enter(session, id)),
                    Urgent::Cancellation(id) => tool.cancel(session, id),
                }
            }
            batch.head.extensions.insert(Queued(Arc::new(queued)));
        }
        let whole = match batch.answer_batch(items).await {
            Ok(true) => json(StatusCode::OK, batch.start),
            _ => StatusCode::ACCEPTED.into_response(),
        };
        batch.respond.map(|respond| respond.send(whole).is_ok())
    });
    let response =
        response.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response());
    task.detach_all();
    response
}

/// Small replies go out as one body, and larger ones as a stream.
struct Batch {
    exchange: Exchange,
    head: Parts,
    start: Vec<u8>,
    respond: Option<oneshot::Sender<Response>>,
    stream: Option<Sender<Bytes, Infallible>>,
}

impl Transport for Batch {
    fn server(&self) -> &Server {
        &self.exchange.server
    }

    async fn ask(&mut self, call: Call<'_>) -> io::Result<Option<Bytes>> {
        let sent = call.bytes;
        let is_request = matches!(call.kind, Kind::Quick(_) | Kind::Script(..));
        let response = self.exchange.ask(self.head.clone(), call).await;
        let is_json =
            response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
        let reply = bytes(response.into_body()).await;
        let refusal = || {
            message::refusal(sent, ErrorCode::INVALID_REQUEST, &String::from_utf8_lossy(&reply))
                .into()
        };
        Ok(is_request.then(|| if is_json { reply.clone() } else { refusal() }))
    }

    async fn write(&mut self, bytes: Bytes) -> io::Result<()> {
        if self.stream.is_none() && self.start.len() + bytes.len() < SMALL {
            self.start.extend(bytes);
            return Ok(());
        }
        let stream = self.stream.get_or_insert_with(|| {
            let (sender, body) = Channel::new(1);
            self.respond
                .take()
                .map(|respond| respond.send(json(StatusCode::OK, Body::new(body))).is_ok());
            sender
        });
        for part in [std::mem::take(&mut self.start).into(), bytes]
            .into_iter()
            .filter(|part| !part.is_empty())
        {
            stream.send_data(part).await.map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        Ok(())
    }
}
