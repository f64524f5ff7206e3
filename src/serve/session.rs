//! Remembers which host a client is, with no state on the server.
//!
//! Before protocol 2026-07-28 a client names itself only in `initialize`, but it sends a session id
//! back with every request. So a host that we know gets an id that holds its name.

use std::hash::{BuildHasher, RandomState};

use axum::http::HeaderValue;
use axum::http::request::Parts;
use axum::response::Response;
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage};
use rmcp::service::RequestContext;
use skills_core::hosts::Mcp;

const HEADER: &str = "mcp-session-id";

/// Gives the response to an `initialize` from a known host its id. With `for_all`, any client gets
/// one, so that it can cancel its own scripts and nobody else's.
pub(super) fn open(request: &ClientJsonRpcMessage, for_all: bool, response: &mut Response) {
    let id = || {
        let JsonRpcMessage::Request(sent) = request else { return None };
        let ClientRequest::InitializeRequest(greeting) = &sent.request else { return None };
        let name = &greeting.params.client_info.name;
        let client = Mcp::of_client(name).map(|host| host.client).or(for_all.then_some("client"))?;
        HeaderValue::try_from(format!("{client}.{:016x}", RandomState::new().hash_one(name))).ok()
    };
    if let Some(id) = id().filter(|_| response.status().is_success()) {
        response.headers_mut().insert(HEADER, id);
    }
}

pub(super) fn id(head: &Parts) -> Option<&str> {
    head.headers.get(HEADER)?.to_str().ok()
}

pub(super) fn client_of(head: &Parts) -> Option<String> {
    Some(Mcp::of_client(id(head)?.rsplit_once('.')?.0)?.client.to_owned())
}

pub(super) fn client_name(context: &RequestContext<RoleServer>) -> Option<String> {
    client_of(context.extensions.get::<Parts>()?)
}
