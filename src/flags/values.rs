//! Parses flags' values. Each error says what to give instead.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use axum::http::Uri;
use axum::http::uri::Authority;

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| (0.001..=YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a positive number of seconds, such as 30")
}

pub(crate) fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.strip_suffix('%').map_or_else(
        || text.parse(),
        |percent| percent.parse().map(|percent: f64| percent / 100.0),
    );
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a number from 0 to 1, or a percentage such as 90%")
}

pub(crate) fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse().map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    on_loopback
        .or_else(|_| text.parse())
        .map_err(|_| "give a port such as 8080, or an address such as 0.0.0.0:8080")
}

pub(crate) fn host(text: &str) -> Result<Authority, &'static str> {
    text.parse()
        .ok()
        .filter(|_| !text.contains(['*', '@']))
        .ok_or("give one name such as skills.example.com, without a scheme")
}

/// As browsers send it: no path, and no port that the scheme implies.
pub(crate) fn origin(text: &str) -> Result<String, &'static str> {
    let uri = text.parse::<Uri>().ok().filter(|uri| uri.path() == "/" && !text.contains('*'));
    match uri.as_ref().and_then(|uri| Some((uri.scheme_str()?, uri.host()?, uri.port_u16()))) {
        Some(
            (scheme @ "http", host, Some(80))
            | (scheme @ "https", host, Some(443))
            | (scheme, host, None),
        ) => Ok(format!("{scheme}://{}", host.to_lowercase())),
        Some((scheme, host, Some(port))) => {
            Ok(format!("{scheme}://{}:{port}", host.to_lowercase()))
        }
        None => Err("give a scheme and one host, such as https://app.example.com"),
    }
}
