//! Remembers which host a client is, with no state on the server.
//!
//! Before protocol 2026-07-28 a client names itself only in `initialize`, but it sends a session id
//! back with every request. So a host that we know gets an id that holds its name.

use std::hash::{BuildHasher, RandomState};

use axum::body::Bytes;
use axum::http::HeaderValue;
use axum::http::request::Parts;
use axum::response::Response;
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use serde_json::Value;
use skills_core::hosts::Mcp;

const HEADER: &str = "mcp-session-id";

/// Gives the response to an `initialize` from a known host its id.
pub(super) fn open(request: &Bytes, response: &mut Response) {
    let id = || {
        // No other request is parsed a second time.
        str::from_utf8(request).ok()?.find("initialize")?;
        let request: Value = serde_json::from_slice(request).ok()?;
        let name = request["params"]["clientInfo"]["name"]
            .as_str()
            .filter(|_| request["method"] == "initialize")?;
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
