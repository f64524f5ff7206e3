//! Serves the well-known index and its archives.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use skills_compiler::__private::sha256_hex;
use skills_runtime::{Catalog, Skill};
use tokio::sync::OnceCell;

use crate::Result;
use crate::error::Doing;
use crate::pack::site;

struct Site {
    catalog: Catalog,
    is_private: bool,
    /// Made at the first request, so that start-up hashes nothing.
    files: OnceCell<HashMap<String, (String, Content)>>,
}

enum Content {
    Index(Bytes),
    /// Written again for each request, which is little more than a copy and keeps memory flat.
    Archive(Skill),
}

pub(super) fn router(catalog: Catalog, is_private: bool) -> Router {
    let site = Arc::new(Site { catalog, is_private, files: OnceCell::new() });
    Router::new().route(&format!("/{}", site::path("{name}")), get(respond)).with_state(site)
}

/// Each file's digest and content, by name.
fn build(catalog: Catalog) -> Result<HashMap<String, (String, Content)>> {
    let mut files = HashMap::new();
    let index = site::index(&catalog, |skill, _, digest| {
        files.insert(site::archive_name(skill), (digest.to_owned(), Content::Archive(skill)));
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
    let catalog = site.catalog;
    let built = || async move {
        tokio::task::spawn_blocking(move || build(catalog)).await.doing("build the index")?
    };
    let Some((digest, content)) = site.files.get_or_try_init(built).await?.get(name) else {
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
        Content::Archive(skill) => {
            (cache, [(header::CONTENT_TYPE, "application/zip")], site::archive(*skill)?)
                .into_response()
        }
    })
}
