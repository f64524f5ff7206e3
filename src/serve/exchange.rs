//! One request to /mcp: its way through rmcp, and its permit if the answer is large.

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, GetMeta, JsonRpcMessage};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use skills_runtime::tools::Tools;

use super::backpressure::{Backpressure, SMALL};
use super::rpc::{Call, Kind};
use super::{Server, session};

#[derive(Clone)]
pub(super) struct Exchange {
    pub server: Server,
    pub config: StreamableHttpServerConfig,
    /// The same with a token of its own, so that stopping ends subscriptions and nothing else.
    pub for_subscriptions: StreamableHttpServerConfig,
    pub backpressure: Backpressure,
}

pub(super) fn json(status: StatusCode, body: impl Into<Body>) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], body.into()).into_response()
}

/// The guard has read a request's body already, and rmcp's JSON is in one piece.
pub(super) async fn bytes(body: Body) -> Bytes {
    body.collect().await.map(|body| body.to_bytes()).unwrap_or_default()
}

impl Exchange {
    pub async fn forward(
        &self,
        config: &StreamableHttpServerConfig,
        head: Parts,
        body: &[u8],
    ) -> Response {
        let server = self.server.clone();
        let service = StreamableHttpService::<_, NeverSessionManager>::new(
            move || Ok(server.clone()),
            Default::default(),
            config.clone(),
        );
        service.handle(Request::from_parts(head, Body::from(body.to_vec()))).await.map(Body::new)
    }

    pub async fn ask(&self, mut head: Parts, call: Call<'_>) -> Response {
        match call.kind {
            Kind::Quick(_) => {
                let mut response = self.with_permit(&head, &call).await;
                session::open(&call.message, self.server.inner().runs.is_some(), &mut response);
                return response;
            }
            Kind::Subscription => {
                return self.forward(&self.for_subscriptions, head, call.bytes).await;
            }
            Kind::Script(_, arguments) => _ = head.extensions.insert(arguments),
            Kind::Cancellation(id) => {
                if let Some((tool, id)) = self.server.inner().runs.as_ref().zip(id) {
                    tool.cancel(session::id(&head), id);
                }
            }
            Kind::Other => {}
        }
        self.forward(&self.config, head, call.bytes).await
    }

    /// Only a file's answer has a size that is known before it is made. Any other is made at once and
    /// measured. If it is large and must wait, it is dropped, and made again when its turn comes.
    async fn with_permit(&self, head: &Parts, call: &Call<'_>) -> Response {
        let mut permit =
            self.backpressure.wait(self.file_bytes(head, &call.message).unwrap_or(0)).await;
        loop {
            let making = if permit.is_none() { self.backpressure.making().await } else { None };
            let (parts, body) =
                self.forward(&self.config, head.clone(), call.bytes).await.into_parts();
            let answer = bytes(body).await;
            let size = answer.len();
            match permit.or_else(|| self.backpressure.without_waiting(size)) {
                Some(permit) => return Response::from_parts(parts, permit.hold(answer).into()),
                None if size < SMALL => return Response::from_parts(parts, answer.into()),
                None => drop((answer, making)),
            }
            permit = self.backpressure.wait(size).await;
        }
    }

    /// How much of a file the answer holds.
    fn file_bytes(&self, head: &Parts, message: &ClientJsonRpcMessage) -> Option<usize> {
        let (JsonRpcMessage::Request(sent), catalog) = (message, self.server.catalog()) else {
            return None;
        };
        let size = |request: &str| {
            catalog.get().read(request).ok().map(|answer| answer.file().bytes().len())
        };
        match &sent.request {
            ClientRequest::ReadResourceRequest(read) => size(&read.params.uri),
            ClientRequest::GetPromptRequest(get) => size(&get.params.name),
            ClientRequest::CallToolRequest(call) => {
                let arguments = call.params.arguments.as_ref()?;
                size(arguments.get("skill_name")?.as_str()?).filter(|size| *size >= SMALL)?;
                // A page of a large file may be small.
                let client = session::client_of(head)
                    .or_else(|| Some(sent.request.get_meta().client_info()?.name));
                let tools = Tools::new(&catalog).for_client(&client.unwrap_or_default());
                Some(
                    tools
                        .call(&call.params.name, &serde_json::to_string(arguments).ok()?)?
                        .text()
                        .len(),
                )
            }
            _ => None,
        }
    }
}
