//! Stateless Streamable HTTP, so that any replica can answer any request.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::uri::Authority;
use axum::routing::{any, get};
use axum::{Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use rmcp::transport::StreamableHttpServerConfig;
use tokio::net::{TcpListener, TcpSocket};
use tokio_io_timeout::TimeoutStream;
use tower_http::cors::{AllowHeaders, AllowOrigin, Any, CorsLayer};

use super::backpressure::Backpressure;
use super::exchange::Exchange;
use super::guard::{self, Guard};
use super::{Server, endpoint, pages, well_known};
use crate::Context;
use crate::Result;

const BACKLOG: u32 = 1024;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// `announce` gets the address once it listens, since port 0 means any.
pub(crate) fn serve(
    server: Server,
    address: SocketAddr,
    guard: Guard,
    announce: impl FnOnce(SocketAddr),
) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new().context("start the server")?;
    runtime.block_on(async {
        let stop = stop_signal().context("watch for signals")?;
        let listener = bind(address).context(&format!("listen on {address}"))?;
        announce(listener.local_addr().context("listen")?);
        let timeout = guard.timeout;
        let for_subscriptions = config(&guard);
        let subscriptions = for_subscriptions.cancellation_token.clone();
        let stop = async {
            stop.await;
            // They would otherwise last until the timeout.
            subscriptions.cancel();
        };
        accept(listener, router(server, address, guard, for_subscriptions), timeout, stop).await;
        Ok(())
    })
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_nodelay(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

fn config(guard: &Guard) -> StreamableHttpServerConfig {
    StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(guard.max_body)
        .disable_allowed_hosts()
}

fn router(
    server: Server,
    address: SocketAddr,
    mut guard: Guard,
    for_subscriptions: StreamableHttpServerConfig,
) -> Router {
    let server = server.with_client_name(super::session::client_name).without_sessions();
    let server = if guard.token.is_some() { server.with_private_cache() } else { server };
    let backpressure = Backpressure::new();
    let site = well_known::router(server.clone(), guard.token.is_some(), backpressure.clone());
    let site =
        site.merge(pages::router(server.clone(), guard.token.is_some(), backpressure.clone()));
    let exchange = Exchange { server, config: config(&guard), for_subscriptions, backpressure };
    let mcp = Router::new()
        .route("/mcp", any(endpoint::whole))
        .route("/mcp/{group}", any(endpoint::group));
    // An address cannot be rebound as a name can, so the one that we listen on is safe to allow.
    guard.hosts.extend(
        address.to_string().parse::<Authority>().ok().and_then(|own| own.host().parse().ok()),
    );

    let guard = Arc::new(guard);
    let browsers = guard.clone();
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::predicate(move |origin, _| browsers.allows_origin(origin)))
        .allow_methods(Any)
        .allow_headers(AllowHeaders::mirror_request());
    site.merge(mcp.with_state(exchange))
        .layer(middleware::from_fn_with_state(guard, guard::check))
        .layer(cors)
        .route("/healthz", get(async || "ok\n"))
}

async fn accept(
    listener: TcpListener,
    router: Router,
    timeout: Duration,
    stop: impl Future<Output = ()>,
) {
    let mut http = http1::Builder::new();
    // Otherwise hyper copies a body, which would end a large answer's turn before it is written.
    http.writev(true).timer(TokioTimer::new()).header_read_timeout(timeout);
    let connections = GracefulShutdown::new();
    let mut stop = std::pin::pin!(stop);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok((stream, _)) => {
                let mut stream = TimeoutStream::new(stream);
                stream.set_write_timeout(Some(timeout));
                let service = TowerToHyperService::new(router.clone());
                // A connection's error is its client's doing, and ends only that connection.
                tokio::spawn(
                    connections
                        .watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service)),
                );
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    drop(listener);
    if tokio::time::timeout(timeout, connections.shutdown()).await.is_err() {
        tracing::warn!("stopping with requests unanswered");
    }
}

/// Watches from now on, so that no signal is lost before the first await.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
