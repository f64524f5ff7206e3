//! Serves the well-known index and its archives.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use skills_core::sha256_hex;
use skills_runtime::{CatalogRef, OwnedCatalog};
use tokio::sync::Mutex;

use super::Server;
use super::backpressure::Backpressure;
use crate::Context;
use crate::Result;
use crate::pack::site;

struct Site {
    server: Server,
    is_private: bool,
    backpressure: Backpressure,
    /// Made at the first request for a catalog, so that start-up hashes nothing.
    built: Mutex<Option<(OwnedCatalog, Arc<Files>)>>,
}

/// Each file's digest and content, by name.
type Files = HashMap<String, (String, Content)>;

enum Content {
    Index(Bytes),
    /// Written again for each request, which is little more than a copy and keeps memory flat.
    Archive(String),
}

pub(super) fn router(server: Server, is_private: bool, backpressure: Backpressure) -> Router {
    let site = Arc::new(Site { server, is_private, backpressure, built: Mutex::default() });
    Router::new().route(&format!("/{}", site::path("{name}")), get(respond)).with_state(site)
}

fn build(catalog: CatalogRef) -> Result<Files> {
    let mut files = HashMap::new();
    let index = site::index(&catalog, |skill, _, digest| {
        files.insert(
            site::archive_name(skill),
            (digest.to_owned(), Content::Archive(skill.name().into())),
        );
        Ok(())
    })?;
    files.insert(site::INDEX.into(), (sha256_hex(index.as_bytes()), Content::Index(index.into())));
    Ok(files)
}

async fn respond(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Response {
    let answer = answer(&site, &name, &headers).await;
    answer.unwrap_or_else(|error| {
        (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
    })
}

async fn answer(site: &Site, name: &str, headers: &HeaderMap) -> Result<Response> {
    let catalog = site.server.catalog();
    let mut built = site.built.lock().await;
    let files = match built.as_ref().filter(|(source, _)| source.get() == catalog.get()) {
        Some((_, files)) => files.clone(),
        None => {
            let source = catalog.clone();
            let files = tokio::task::spawn_blocking(move || build(source.get()))
                .await
                .context("build the index")??;
            built.insert((catalog.clone(), files.into())).1.clone()
        }
    };
    drop(built);
    let Some((digest, content)) = files.get(name) else {
        return Ok((StatusCode::NOT_FOUND, "index.json lists the archives.\n").into_response());
    };
    let etag = format!("\"{digest}\"");
    let known = headers
        .get_all(header::IF_NONE_MATCH)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|tags| tags.split(','));
    let is_known =
        known.map(str::trim).any(|tag| tag == "*" || tag.trim_start_matches("W/") == etag);
    // Always revalidated: a cached index with a newer archive would fail its digest.
    let cache = [
        (header::ETAG, etag.as_str()),
        (header::CACHE_CONTROL, if site.is_private { "private, no-cache" } else { "no-cache" }),
    ];
    Ok(match content {
        _ if is_known => (StatusCode::NOT_MODIFIED, cache).into_response(),
        Content::Index(json) => {
            (cache, [(header::CONTENT_TYPE, "application/json")], json.clone()).into_response()
        }
        Content::Archive(name) => {
            let skill = skills_disk::select::skill(&catalog.get(), name)?;
            let permit =
                site.backpressure.wait(skill.files().map(|file| file.bytes().len()).sum()).await;
            let archive = Bytes::from(site::archive(skill)?);
            let body = if let Some(permit) = permit { permit.hold(archive) } else { archive };
            (cache, [(header::CONTENT_TYPE, "application/zip")], body).into_response()
        }
    })
}
