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

/// Gives the response to an `initialize` from a known host its id.
pub(super) fn open(request: &ClientJsonRpcMessage, response: &mut Response) {
    let id = || {
        let JsonRpcMessage::Request(sent) = request else { return None };
        let ClientRequest::InitializeRequest(greeting) = &sent.request else { return None };
        let name = &greeting.params.client_info.name;
        let unique = RandomState::new().hash_one(name);
        HeaderValue::try_from(format!("{}.{unique:016x}", Mcp::of_client(name)?.client)).ok()
    };
    if let Some(id) = id().filter(|_| response.status().is_success()) {
        response.headers_mut().insert(HEADER, id);
    }
}

pub(super) fn client_name(context: &RequestContext<RoleServer>) -> Option<String> {
    let id = context.extensions.get::<Parts>()?.headers.get(HEADER)?.to_str().ok()?;
    Some(Mcp::of_client(id.rsplit_once('.')?.0)?.client.to_owned())
}
