//! Puts our entries after those of the wrapped server, whose cursors pass through untouched.

use rmcp::ErrorData;
use rmcp::model::{
    CacheScope, ErrorCode, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult,
    ListSkillsResult, ListToolsResult, Prompt, Resource, ResourceTemplate, Skill, Tool,
};

use super::cache::Cache;

/// Large, because some hosts read only the first page.
const PAGE_SIZE: usize = 1000;
const OUR_CURSOR: &str = "skills-runtime:";
/// Ends our cursor after a private page, since a list keeps one scope on all its pages.
const PRIVATE: &str = ":private";

pub(super) trait Page: Default {
    type Item;
    fn items(&mut self) -> &mut Vec<Self::Item>;
    fn next_cursor(&mut self) -> &mut Option<String>;
    fn hints(&mut self) -> (&mut Option<u64>, &mut Option<CacheScope>);

    /// Makes the page's cache hints no looser than `cache`.
    fn restrict(&mut self, cache: Cache) {
        let (ttl_ms, scope) = self.hints();
        let cache = cache.stricter(Cache::from_hints(*ttl_ms, *scope));
        (*ttl_ms, *scope) = (Some(cache.ttl_ms), Some(cache.scope()));
    }

    /// A page with nothing of the wrapped server's in it.
    fn ours(cache: Cache) -> Self {
        let mut page = Self::default();
        let (ttl_ms, scope) = page.hints();
        (*ttl_ms, *scope) = (Some(cache.ttl_ms), Some(cache.scope()));
        page
    }
}

macro_rules! pages {
    ($($page:ty: $field:ident of $item:ty,)*) => {$(
        impl Page for $page {
            type Item = $item;
            fn items(&mut self) -> &mut Vec<$item> {
                &mut self.$field
            }
            fn next_cursor(&mut self) -> &mut Option<String> {
                &mut self.next_cursor
            }
            fn hints(&mut self) -> (&mut Option<u64>, &mut Option<CacheScope>) {
                (&mut self.ttl_ms, &mut self.cache_scope)
            }
        }
    )*};
}

pages! {
    ListToolsResult: tools of Tool,
    ListPromptsResult: prompts of Prompt,
    ListResourcesResult: resources of Resource,
    ListResourceTemplatesResult: resource_templates of ResourceTemplate,
    ListSkillsResult: skills of Skill,
}

pub(super) fn bad_cursor() -> ErrorData {
    ErrorData::invalid_params(
        "the cursor is not one that this server gave: list again without it",
        None,
    )
}

/// The wrapped server's page. A server without the method has an empty list and no cursors.
pub(super) fn their_page<P: Page>(
    result: Result<P, ErrorData>,
    has_cursor: bool,
    cache: Cache,
) -> Result<P, ErrorData> {
    match result {
        Ok(mut page) => {
            page.restrict(cache);
            Ok(page)
        }
        Err(error) if error.code != ErrorCode::METHOD_NOT_FOUND => Err(error),
        Err(_) if has_cursor => Err(bad_cursor()),
        Err(_) => Ok(P::ours(cache)),
    }
}

/// The page at `cursor` of the list that has all of `theirs` and then an entry for each of `rows`.
pub(super) async fn chain<P: Page, Row, Theirs: Future<Output = Result<P, ErrorData>>>(
    cursor: Option<String>,
    cache: Cache,
    theirs: impl FnOnce() -> Theirs,
    rows: impl Iterator<Item = Row>,
    entry: impl Fn(Row) -> Result<P::Item, ErrorData>,
) -> Result<P, ErrorData> {
    let (mut page, offset) =
        match cursor.as_deref().and_then(|cursor| cursor.strip_prefix(OUR_CURSOR)) {
            Some(rest) => {
                let (offset, most) = rest
                    .strip_suffix(PRIVATE)
                    .map_or((rest, Cache::ANY), |offset| (offset, Cache::PRIVATE));
                (
                    P::ours(cache.stricter(most)),
                    Some(offset.parse::<usize>().map_err(|_| bad_cursor())?),
                )
            }
            None => (their_page(theirs().await, cursor.is_some(), cache)?, None),
        };
    if page.next_cursor().is_some() {
        return Ok(page);
    }
    let mut rows = rows.skip(offset.unwrap_or(0)).peekable();
    if offset.is_some() && rows.peek().is_none() {
        return Err(bad_cursor());
    }
    let room = PAGE_SIZE.saturating_sub(page.items().len());
    for row in rows.by_ref().take(room) {
        page.items().push(entry(row)?);
    }
    let scope = if *page.hints().1 == Some(cache.scope()) { "" } else { PRIVATE };
    *page.next_cursor() =
        rows.peek().map(|_| format!("{OUR_CURSOR}{}{scope}", offset.unwrap_or(0) + room));
    Ok(page)
}
