//! Tells clients that a watched catalog has changed.

use std::time::Duration;

use rmcp::model::SubscriptionFilter;
use rmcp::service::SubscriptionSink;
use rmcp::{Peer, RoleServer};
use tokio::sync::watch::Receiver;

/// A stateless server's peers end with their request, and their tasks must not pile up.
const LOOK_FOR_CLOSE: Duration = Duration::from_secs(5);

/// What the wrapped server accepts of `requested`, and the lists that change with the catalog.
pub(super) fn accepted(
    theirs: Option<SubscriptionFilter>,
    requested: &SubscriptionFilter,
) -> SubscriptionFilter {
    let mut filter = theirs.unwrap_or_default();
    filter.tools_list_changed = requested.tools_list_changed;
    filter.prompts_list_changed = requested.prompts_list_changed;
    filter.resources_list_changed = requested.resources_list_changed;
    filter
}

/// For 2026-07-28, where a client asks.
pub(super) async fn tell_subscriber(mut changes: Receiver<()>, sink: SubscriptionSink) {
    while changes.changed().await.is_ok() {
        // The sink refuses what the client did not ask for.
        let _ = (
            sink.notify_tool_list_changed().await,
            sink.notify_resource_list_changed().await,
            sink.notify_prompt_list_changed().await,
        );
    }
}

/// For older revisions, where a session is simply told.
pub(super) async fn tell_session(mut changes: Receiver<()>, peer: Peer<RoleServer>) {
    while !peer.is_transport_closed() {
        match tokio::time::timeout(LOOK_FOR_CLOSE, changes.changed()).await {
            Ok(Ok(())) => {
                _ = (
                    peer.notify_tool_list_changed().await,
                    peer.notify_resource_list_changed().await,
                    peer.notify_prompt_list_changed().await,
                )
            }
            Ok(Err(_)) => return,
            Err(_) => {}
        }
    }
}
