//! What a request must show before it reaches any route but /healthz.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use subtle::ConstantTimeEq;

use crate::address::is_loopback;

pub(crate) struct Guard {
    pub hosts: Vec<Authority>,
    pub origins: Vec<String>,
    pub token: Option<String>,
    pub max_body: usize,
    pub timeout: Duration,
}

impl Guard {
    fn allows_host(&self, headers: &HeaderMap) -> bool {
        let Some(host) =
            headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok())
        else {
            return false;
        };
        let matches = |allowed: &Authority| {
            allowed.host().eq_ignore_ascii_case(host.host())
                && (allowed.port().is_none() || allowed.port() == host.port())
        };
        is_loopback(host.host()) || self.hosts.iter().any(matches)
    }

    pub fn allows_origin(&self, origin: &HeaderValue) -> bool {
        self.origins
            .iter()
            .any(|allowed| allowed.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
            || Uri::try_from(origin.as_bytes())
                .is_ok_and(|uri| uri.scheme().is_some() && uri.host().is_some_and(is_loopback))
    }

    fn is_authorized(&self, headers: &HeaderMap) -> bool {
        let Some(token) = &self.token else { return true };
        let given = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer")
                && bool::from(given.trim().as_bytes().ct_eq(token.as_bytes()))
        })
    }
}

/// rmcp checks Host and Origin too, but only on its own route.
pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let (head, body) = request.into_parts();
    if !guard.allows_host(&head.headers) {
        return (
            StatusCode::FORBIDDEN,
            "This Host is not allowed. The server takes more with --allow-host.\n",
        )
            .into_response();
    }
    if !head.headers.get_all(header::ORIGIN).iter().all(|origin| guard.allows_origin(origin)) {
        return (
            StatusCode::FORBIDDEN,
            "This Origin is not allowed. The server takes more with --allow-origin.\n",
        )
            .into_response();
    }
    if !guard.is_authorized(&head.headers) {
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        return (
            StatusCode::UNAUTHORIZED,
            challenge,
            "Send the server's token as `Authorization: Bearer <token>`.\n",
        )
            .into_response();
    }
    match tokio::time::timeout(guard.timeout, Limited::new(body, guard.max_body).collect()).await {
        Ok(Ok(body)) => next.run(Request::from_parts(head, Body::from(body.to_bytes()))).await,
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            (StatusCode::PAYLOAD_TOO_LARGE, format!("The body is over {} bytes.\n", guard.max_body))
                .into_response()
        }
        Ok(Err(_)) => (StatusCode::BAD_REQUEST, "The body broke off.\n").into_response(),
        Err(_) => {
            (StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive.\n").into_response()
        }
    }
}
