//! What /mcp does around rmcp: names the request in a refusal, takes batches, and holds back large answers.

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ErrorCode, JsonRpcMessage};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use skills_runtime::CatalogRef;

use super::message::{self, BATCHING_REVISION, Sorted};
use super::pressure::{MOST_AT_ONCE, Pressure};
use super::{Server, session};

pub(super) struct Exchange {
    service: StreamableHttpService<Server, NeverSessionManager>,
    server: Server,
    pressure: Pressure,
}

fn json(status: StatusCode, body: impl Into<Body>) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}

/// The guard has read the request's body already, and rmcp's JSON is in one piece.
async fn bytes(body: Body) -> Bytes {
    body.collect().await.map(|body| body.to_bytes()).unwrap_or_default()
}

/// About how many bytes the answer takes.
fn weight(catalog: &CatalogRef, message: &ClientJsonRpcMessage) -> usize {
    let JsonRpcMessage::Request(sent) = message else { return 0 };
    let request = match &sent.request {
        ClientRequest::ReadResourceRequest(read) => Some(read.params.uri.as_str()),
        ClientRequest::GetPromptRequest(get) => Some(get.params.name.as_str()),
        ClientRequest::CallToolRequest(call) => {
            call.params.arguments.as_ref().and_then(|given| given.get("skill_name")?.as_str())
        }
        other if other.method().ends_with("/list") => {
            return catalog.skills().len().min(1000) << 10;
        }
        _ => None,
    };
    request
        .and_then(|request| catalog.read(request).ok())
        .map_or(0, |answer| answer.file().bytes().len())
}

impl Exchange {
    pub fn new(server: Server, config: StreamableHttpServerConfig, pressure: Pressure) -> Self {
        let handler = server.clone();
        let service =
            StreamableHttpService::new(move || Ok(handler.clone()), Default::default(), config);
        Self { service, server, pressure }
    }

    pub async fn respond_for(&self, group: String, request: Request) -> Response {
        match skills_disk::skill::find_groups(&self.server.catalog().get(), &[group]) {
            Ok(groups) => {
                let view = self.server.clone().only_groups(&groups);
                Self::new(view, self.service.config.clone(), self.pressure.clone())
                    .respond(request)
                    .await
            }
            Err(unknown) => (
                StatusCode::NOT_FOUND,
                format!("{}\n", skills_core::Printable(&unknown.to_string())),
            )
                .into_response(),
        }
    }

    pub async fn respond(&self, request: Request) -> Response {
        let (head, body) = request.into_parts();
        let body = bytes(body).await;
        if head.method != Method::POST {
            return self.forward(head, body).await;
        }
        let revision = head.headers.get("mcp-protocol-version");
        let batch = revision
            .is_none_or(|revision| revision == BATCHING_REVISION)
            .then(|| message::batch(message::trim(&body)));
        if let Some(batch) = batch.flatten() {
            return self.answer_batch(&head, batch).await;
        }
        match message::sort(message::trim(&body)) {
            Sorted::Refused(reply) => json(StatusCode::BAD_REQUEST, reply),
            Sorted::Dropped => StatusCode::BAD_REQUEST.into_response(),
            Sorted::Message(message) => {
                let turn = self.pressure.wait(self.weight(&message)).await;
                let mut response = self.forward(head, body).await;
                session::open(&message, &mut response);
                match turn {
                    Some(turn) => {
                        let (head, body) = response.into_parts();
                        Response::from_parts(head, turn.hold(bytes(body).await))
                    }
                    None => response,
                }
            }
        }
    }

    fn weight(&self, message: &ClientJsonRpcMessage) -> usize {
        weight(&self.server.catalog().get(), message)
    }

    async fn forward(&self, head: Parts, body: Bytes) -> Response {
        self.service.handle(Request::from_parts(head, Body::from(body))).await.map(Body::new)
    }

    async fn answer_batch(&self, head: &Parts, batch: Vec<&[u8]>) -> Response {
        let turn = self.pressure.wait(MOST_AT_ONCE / 2).await;
        let mut replies = Vec::new();
        for item in batch {
            let refuse = |why| Bytes::from(message::refusal(item, ErrorCode::INVALID_REQUEST, why));
            let reply = match message::sort(item) {
                Sorted::Refused(reply) => reply.into(),
                Sorted::Message(message) if matches!(*message, JsonRpcMessage::Request(_)) => {
                    if !replies.is_empty()
                        && replies.len() + self.weight(&message) > MOST_AT_ONCE / 2
                    {
                        refuse("the batch's answers are over 16 MiB: send this request on its own")
                    } else {
                        let response =
                            self.forward(head.clone(), Bytes::copy_from_slice(item)).await;
                        if response
                            .headers()
                            .get(header::CONTENT_TYPE)
                            .is_some_and(|kind| kind == "application/json")
                        {
                            bytes(response.into_body()).await
                        } else {
                            refuse("this request cannot be answered in a batch: send it on its own")
                        }
                    }
                }
                // A server with no state has no use for a notification.
                _ => continue,
            };
            replies.push(if replies.is_empty() { b'[' } else { b',' });
            replies.extend_from_slice(&reply);
        }
        if replies.is_empty() {
            return StatusCode::ACCEPTED.into_response();
        }
        replies.push(b']');
        json(StatusCode::OK, turn.map_or_else(Body::empty, |turn| turn.hold(replies.into())))
    }
}
