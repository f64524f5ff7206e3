//! Each file as a resource.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::ErrorData;
use rmcp::model::{ErrorCode, ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde_json::json;

use super::cache::Cache;
use super::trace::trace_read;
use crate::request::{Form, Request};
use crate::tools::Tools;
use crate::{AnswerRef, CatalogRef, FileRef, ReadErrorRef};

pub(super) fn resource(file: FileRef) -> Resource {
    let skill = file.skill();
    let resource = match file.is_entry() {
        true => Resource::new(file.uri(), skill.name()).with_description(skill.description()),
        false => Resource::new(file.uri(), file.to_string()),
    };
    resource.with_mime_type(file.media_type()).with_size(file.bytes().len() as u64)
}

/// One for each URI prefix.
pub(super) fn templates(catalog: &CatalogRef) -> Vec<ResourceTemplate> {
    let mut templates: Vec<ResourceTemplate> = Vec::new();
    for wording in catalog.trees().map(|tree| tree.wording()) {
        let uri = format!("{}{{skill}}/{{+path}}", wording.uri_prefix);
        if templates.iter().all(|template| template.uri_template != uri) {
            templates.push(
                ResourceTemplate::new(uri, wording.name)
                    .with_description("A file of a skill. Start with SKILL.md."),
            );
        }
    }
    templates
}

pub(super) fn contents(file: FileRef) -> ResourceContents {
    match file.text() {
        Some(text) => ResourceContents::text(text, file.uri()),
        None => ResourceContents::blob(BASE64_STANDARD.encode(file.bytes()), file.uri()),
    }
    .with_mime_type(file.media_type())
}

/// The request that `uri` makes, if it lies under one of the catalog's prefixes.
pub(super) fn parse<'a, 'c>(tools: &'c Tools, uri: &'a str) -> Option<Request<'a, 'c>> {
    let request = Request::parse(&tools.catalog.get(), uri).among(&|skill| tools.shows(skill));
    Some(request).filter(|request| request.form == Form::Uri)
}

pub(super) fn find<'c>(tools: &'c Tools, uri: &str) -> Option<FileRef<'c>> {
    parse(tools, uri)?.exact_file()
}

pub(super) fn read(file: FileRef, most: Cache) -> ReadResourceResult {
    trace_read(&Ok(AnswerRef {
        file,
        form: Form::Uri,
        is_on_disk: false,
        wording: file.skill().tree.wording(),
    }));
    let cache = Cache::of_tree(file.skill().tree).stricter(most);
    ReadResourceResult::new(vec![contents(file).with_meta(cache.meta())])
        .with_ttl_ms(cache.ttl_ms)
        .with_cache_scope(cache.scope())
}

/// Whether the wrapped server's error only says that it does not have the thing either.
pub(super) fn is_absence(error: &ErrorData) -> bool {
    [ErrorCode::METHOD_NOT_FOUND, ErrorCode::RESOURCE_NOT_FOUND, ErrorCode::INVALID_PARAMS]
        .contains(&error.code)
}

/// The error for a URI that neither we nor the wrapped server could read.
pub(super) fn not_found(tools: &Tools, uri: &str, theirs: ErrorData) -> ErrorData {
    let message = match parse(tools, uri) {
        Some(request) if is_absence(&theirs) => {
            let miss = ReadErrorRef::new(tools.catalog.get(), &request, uri, None);
            let mut message = String::new();
            // Writing to a string cannot fail.
            let _ = miss.write(&mut message, &tools.wording(), &|skill| tools.shows(skill));
            tools.observe(crate::tools::observer::Event::Miss(miss.skill()));
            trace_read(&Err(miss));
            message
        }
        None if theirs.code == ErrorCode::METHOD_NOT_FOUND => {
            "No resource has this URI. resources/list has them all.".into()
        }
        _ => return theirs,
    };
    ErrorData::resource_not_found(
        message,
        Some(json!({ "uri": uri.chars().take(200).collect::<String>() })),
    )
}

/// Refuses a list in which the wrapped server has a URI that we would answer in its place.
pub(super) fn refuse_clash<'a>(
    tools: &Tools,
    mut uris: impl Iterator<Item = &'a str>,
) -> Result<(), ErrorData> {
    match uris.find_map(|uri| find(tools, uri)) {
        Some(file) => {
            let message = format!(
                "the server and its skills both have {}: give the skills another `uri_prefix`",
                file.uri()
            );
            Err(ErrorData::internal_error(message, None))
        }
        None => Ok(()),
    }
}
