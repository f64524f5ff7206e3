//! The Skills extension, `io.modelcontextprotocol/skills` (SEP-2640).

use rmcp::ErrorData;
use rmcp::model::{
    self, DIRECTORY_MIME_TYPE, ErrorCode, GetSkillResult, Resource, SkillResource, SkillResources,
};

use super::cache::Cache;
use super::resources;
use crate::request::decodes_to;
use crate::tools::Tools;
use crate::{FileRef, SkillRef};

pub(super) fn entry(skill: SkillRef) -> Result<model::Skill, ErrorData> {
    let frontmatter = serde_json::from_str(skill.frontmatter_json())
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
    let resource = |file: FileRef| {
        SkillResource::new(
            file.uri(),
            format!("sha256:{}", file.sha256()),
            file.bytes().len() as u64,
        )
    };
    Ok(model::Skill::new(
        skill.entry().uri(),
        frontmatter,
        SkillResources::Files(skill.files().map(resource).collect()),
    ))
}

pub(super) fn get(
    tools: &Tools,
    uri: &str,
    most: Cache,
) -> Option<Result<GetSkillResult, ErrorData>> {
    let skill = resources::parse(tools, uri)?.skill.filter(|skill| skill.entry().uri() == uri)?;
    let cache = Cache::of_tree(skill.tree).stricter(most);
    Some(entry(skill).map(|entry| {
        GetSkillResult::new(entry).with_ttl_ms(cache.ttl_ms).with_cache_scope(cache.scope())
    }))
}

/// What the folder at `uri` holds, if it is a skill's root or a folder in one.
pub(super) fn children(tools: &Tools, uri: &str) -> Option<Vec<Resource>> {
    let request = resources::parse(tools, uri)?;
    let skill = request.skill?;
    let wanted = request.path.strip_suffix('/').unwrap_or(request.path);
    let folders = || {
        skill
            .files()
            .flat_map(|file| file.path().match_indices('/').map(move |(at, _)| &file.path()[..at]))
    };
    let folder = match wanted {
        "" => String::new(),
        _ => format!(
            "{}/",
            folders()
                .find(|path| decodes_to(wanted, path))
                .or_else(|| folders().find(|path| *path == wanted))?
        ),
    };
    let mut children: Vec<Resource> = Vec::new();
    for (file, rest) in
        skill.files().filter_map(|file| Some((file, file.path().strip_prefix(&folder)?)))
    {
        let child = match rest.split_once('/') {
            None => resources::resource(file),
            Some((name, _)) => {
                let uri = file.uri().rsplitn(rest.matches('/').count() + 1, '/').last()?;
                Resource::new(uri, name).with_mime_type(DIRECTORY_MIME_TYPE)
            }
        };
        if children.last().is_none_or(|last| last.uri != child.uri) {
            children.push(child);
        }
    }
    Some(children)
}

/// The wrapped server's error, unless it only lacks the method that we have declared.
pub(super) fn unknown(theirs: ErrorData, message: &'static str) -> ErrorData {
    if theirs.code == ErrorCode::METHOD_NOT_FOUND {
        ErrorData::invalid_params(message, None)
    } else {
        theirs
    }
}
