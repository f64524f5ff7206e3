//! Sorts what a client sent. rmcp drops or fails to name some messages, and every request must get a reply.

use rmcp::model::{ClientJsonRpcMessage, ErrorCode};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use serde_json::value::RawValue;

/// The one revision of the protocol that has batches.
pub(super) const BATCHING_REVISION: &str = "2025-03-26";

pub(super) enum Sorted {
    Message(Box<ClientJsonRpcMessage>),
    /// The reply to something that cannot be served.
    Refused(String),
    /// A faulty notification or response, which nothing may answer.
    Dropped,
}

/// Skipping a value, unlike reading it, works at any depth and with any escapes.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<IgnoredAny>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

fn envelope(bytes: &[u8]) -> Option<Envelope<'_>> {
    serde_json::from_slice(bytes).ok().filter(|_| bytes.starts_with(b"{"))
}

pub(super) fn trim(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii()
}

/// An error reply, with the id of `request` if it has a usable one.
pub(super) fn refusal(request: &[u8], code: ErrorCode, message: &str) -> String {
    let id = envelope(request).and_then(|envelope| envelope.id).map(RawValue::get);
    let id = id.filter(|id| !id.starts_with(['{', '[', 't', 'f'])).unwrap_or("null");
    format!(
        r#"{{"jsonrpc":"2.0","id":{id},"error":{}}}"#,
        json!({"code": code.0, "message": message})
    )
}

/// The messages of a batch, if `bytes` is one.
pub(super) fn batch(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let items: Vec<&RawValue> = serde_json::from_slice(bytes).ok()?;
    (!items.is_empty()).then(|| items.into_iter().map(|item| item.get().as_bytes()).collect())
}

pub(super) fn sort(bytes: &[u8]) -> Sorted {
    let refuse = |code, message| Sorted::Refused(refusal(bytes, code, message));
    let error = match serde_json::from_slice(bytes) {
        // rmcp takes a request whose id it cannot read for a notification.
        Ok(ClientJsonRpcMessage::Notification(_))
            if envelope(bytes).is_some_and(|sent| sent.id.is_some()) =>
        {
            return refuse(ErrorCode::INVALID_REQUEST, "the id must be a string or a whole number");
        }
        Ok(message) => return Sorted::Message(Box::new(message)),
        Err(error) => error,
    };
    if !str::from_utf8(bytes).is_ok_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok()) {
        return refuse(
            ErrorCode::PARSE_ERROR,
            "this is not JSON: send one JSON-RPC message at a time",
        );
    }
    match envelope(bytes) {
        Some(Envelope { id: None, method: Some(_), .. }) => Sorted::Dropped,
        Some(Envelope { method: None, result, error, .. }) if result.or(error).is_some() => {
            Sorted::Dropped
        }
        Some(_) if error.is_syntax() || error.is_eof() => refuse(
            ErrorCode::INVALID_REQUEST,
            "this request holds half of a surrogate pair or a number out of range, or nests over 128 deep",
        ),
        _ if bytes.starts_with(b"[") => refuse(
            ErrorCode::INVALID_REQUEST,
            "only protocol 2025-03-26 has batches, and none is empty",
        ),
        _ => refuse(ErrorCode::INVALID_REQUEST, "this is no JSON-RPC 2.0 request"),
    }
}
