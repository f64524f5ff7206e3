//! Adds a catalog to any [rmcp] 3 server. Needs the feature `mcp`.
//!
//! ```
//! # static SKILLS: skills_runtime::Catalog = skills_runtime::include_skills!("skills");
//! use rmcp::ServerHandler;
//! use skills_runtime::mcp::WithSkills;
//!
//! fn add_skills(my_server: impl ServerHandler) -> impl ServerHandler {
//!     my_server.with_skills(&SKILLS)
//! }
//! ```
//!
//! The result serves the `read_skill` tool, `search_skills` for a large catalog, every file
//! as a resource, skills as prompts, and the Skills extension. All else goes to your server.
//!
//! Each read emits a `tracing` event at `INFO` with the target `skills_runtime` and the fields
//! `skill`, `path`, `form` (`name`, `path` or `uri`) and `outcome` (`hit` or `miss`). The values come
//! from the tables, never from the caller.

mod cache;
mod changes;
mod extension;
mod guides;
mod handler;
mod paging;
mod prompts;
mod resources;
mod router;
mod tools;
mod trace;

use std::fmt;
use std::sync::Arc;

use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use skills_core::render;

use self::cache::Cache;
pub use self::router::{Routed, RouterWithSkills};
use crate::catalog::write_titles;
use crate::tools::observer::{Event, Observer};
use crate::tools::{Hidden, Tools, either};
use crate::{Catalog, OwnedCatalog};

type Context = RequestContext<RoleServer>;
type HiddenFor = Arc<dyn Fn(&Context, crate::SkillRef) -> bool + Send + Sync>;
type OfRequest<T> = Arc<dyn Fn(&Context) -> T + Send + Sync>;

/// Gives every rmcp server [`with_skills`](Self::with_skills).
pub trait WithSkills: ServerHandler {
    /// Serves `catalog` beside all that this server has.
    ///
    /// Skills are served before your handler is asked, so **its checks of credentials do not guard them**.
    /// [`hiding_for`](SkillServer::hiding_for) does.
    ///
    /// A server takes one catalog: join several with [`merge_catalogs!`](crate::merge_catalogs).
    /// A second, different one, or a tool of the server's own called `read_skill`, makes
    /// `tools/list` fail with an error that says so.
    fn with_skills(self, catalog: &Catalog) -> SkillServer<Self> {
        SkillServer::new(self, CatalogSource::Fixed(catalog.into()))
    }

    /// Serves a tree that is being edited, and tells clients of each change. Needs the feature `disk`.
    ///
    /// No result may be cached, and [guides](SkillServer::with_guides) cannot be added.
    #[cfg(feature = "disk")]
    fn with_watched_skills(self, skills: &crate::Watched) -> SkillServer<Self> {
        SkillServer {
            cache: Cache::NONE,
            ..SkillServer::new(self, CatalogSource::Watched(skills.clone()))
        }
    }
}

impl<H: ServerHandler> WithSkills for H {}

/// A server with skills added. It is a [`ServerHandler`] itself.
#[derive(Clone)]
pub struct SkillServer<H> {
    inner: H,
    source: CatalogSource,
    hidden: Option<Hidden>,
    hidden_for: Vec<HiddenFor>,
    observer: Option<Observer>,
    unpacks: bool,
    /// Clients that call `initialize` can be sent notifications.
    has_sessions: bool,
    guides: Vec<Guides>,
    /// The most that any result allows.
    cache: Cache,
    client_name: Option<OfRequest<Option<String>>>,
}

#[derive(Clone)]
enum CatalogSource {
    Fixed(OwnedCatalog),
    #[cfg(feature = "disk")]
    Watched(crate::Watched),
    /// Some groups of another source.
    #[cfg(feature = "disk")]
    View(Arc<(CatalogSource, Vec<String>)>),
}

impl CatalogSource {
    fn catalog(&self) -> OwnedCatalog {
        match self {
            Self::Fixed(catalog) => catalog.clone(),
            #[cfg(feature = "disk")]
            Self::Watched(skills) => skills.current(),
            #[cfg(feature = "disk")]
            Self::View(view) => view.0.catalog().only_groups(&view.1),
        }
    }

    fn changes(&self) -> Option<tokio::sync::watch::Receiver<()>> {
        match self {
            Self::Fixed(_) => None,
            #[cfg(feature = "disk")]
            Self::Watched(skills) => Some(skills.0.changes.subscribe()),
            #[cfg(feature = "disk")]
            Self::View(view) => view.0.changes(),
        }
    }
}

#[derive(Clone)]
struct Guides {
    catalog: Catalog,
    are_for: OfRequest<bool>,
}

/// Tells a wrapper further in that one further out already serves this catalog.
#[derive(Clone)]
struct Served(OwnedCatalog);

impl<H> SkillServer<H> {
    fn new(inner: H, source: CatalogSource) -> Self {
        Self {
            inner,
            source,
            hidden: None,
            hidden_for: Vec::new(),
            observer: None,
            unpacks: false,
            has_sessions: true,
            guides: Vec::new(),
            client_name: None,
            cache: Cache::ANY,
        }
    }

    /// Leaves the skills for which `is_hidden` is true out of the tools, the instructions, the
    /// resources, the prompts and the extension. It is asked anew for each request, so no result may be cached.
    ///
    /// When its answer changes, send `notifications/tools/list_changed` as you do for your own tools.
    #[must_use]
    pub fn hiding(
        self,
        is_hidden: impl Fn(crate::SkillRef) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { hidden: Some(either(self.hidden.clone(), is_hidden)), cache: Cache::NONE, ..self }
    }

    /// The same for each request on its own, such as one whose caller has not logged in. Calls of this
    /// and of [`hiding`](Self::hiding) add up. Where rmcp gives no request, as in `get_info`, every skill is hidden.
    #[must_use]
    pub fn hiding_for(
        mut self,
        is_hidden: impl Fn(&RequestContext<RoleServer>, crate::SkillRef) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.hidden_for.push(Arc::new(is_hidden));
        Self { cache: Cache::NONE, ..self }
    }

    /// Serves only [these groups](OwnedCatalog::only_groups). Needs the feature `disk`.
    #[cfg(feature = "disk")]
    #[must_use]
    pub fn only_groups(self, groups: &[impl AsRef<str>]) -> Self {
        let groups = groups.iter().map(|group| group.as_ref().to_owned()).collect();
        Self { source: CatalogSource::View(Arc::new((self.source, groups))), ..self }
    }

    /// Puts a skill's files on disk when it is read, as [`Tools::unpacking`] does. It is for stdio,
    /// where the agent shares this machine. Needs the feature `unpack`.
    #[cfg(feature = "unpack")]
    #[must_use]
    pub fn with_unpack(self) -> Self {
        Self { unpacks: true, ..self }
    }

    /// Also serves `guides` through the tools, to the requests for which `are_for` is true.
    ///
    /// Other callers never learn of them, and they are never resources or entries of the Skills
    /// extension. Their routing lines count against the main catalog's budgets. To have a clash or
    /// an overrun fail the build rather than the request, add
    /// `const _: Catalog = merge_catalogs!(SKILLS, GUIDES);`.
    #[must_use]
    pub fn with_guides(
        mut self,
        guides: &Catalog,
        are_for: impl Fn(&RequestContext<RoleServer>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.guides.push(Guides { catalog: *guides, are_for: Arc::new(are_for) });
        self
    }

    /// Tells which client a request comes from, where rmcp cannot, so that pages fit that host.
    ///
    /// Before protocol 2026-07-28 a client names itself only in `initialize`, which a stateless HTTP
    /// server has forgotten by the next request. Return its `clientInfo.name`, or `None` to leave it to rmcp.
    #[must_use]
    pub fn with_client_name(
        self,
        name: impl Fn(&RequestContext<RoleServer>) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self { client_name: Some(Arc::new(name)), ..self }
    }

    /// For stateless HTTP, where a client from before protocol 2026-07-28 has no stream on which to hear
    /// that watched skills have changed. Such a client is then not promised `listChanged`.
    #[must_use]
    pub fn without_sessions(self) -> Self {
        Self { has_sessions: false, ..self }
    }

    /// Marks every result `cacheScope: "private"`, whatever `[cache]` says. A server that asks its
    /// callers for credentials needs it, or a gateway may give one caller's answer to anyone.
    #[must_use]
    pub fn with_private_cache(self) -> Self {
        Self { cache: self.cache.stricter(Cache::PRIVATE), ..self }
    }

    /// For `serve --activity`. `observer` runs before the answer is sent, so it must not wait.
    #[doc(hidden)]
    #[must_use]
    pub fn observed_by(self, observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    fn cache(&self, tools: &Tools) -> Cache {
        Cache::of(&tools.catalog.get()).stricter(self.cache)
    }

    /// The catalog that it serves.
    pub fn catalog(&self) -> OwnedCatalog {
        self.source.catalog()
    }

    fn changes(&self) -> Option<tokio::sync::watch::Receiver<()>> {
        self.source.changes()
    }

    /// The server that was wrapped.
    pub const fn inner(&self) -> &H {
        &self.inner
    }

    /// The tools without guides, and without the skills that are hidden from this request.
    fn public(&self, context: Option<&Context>) -> Tools {
        let mut tools = Tools::new(self.catalog());
        (tools.hidden, tools.unpacks) = (self.hidden.clone(), self.unpacks);
        if !self.hidden_for.is_empty() {
            let for_some = self.hidden_for.clone();
            let context = context.cloned();
            tools.hidden = Some(either(self.hidden.clone(), move |skill| {
                context.as_ref().is_none_or(|context| {
                    for_some.iter().any(|is_hidden| is_hidden(context, skill))
                })
            }));
        }
        tools.observer = self.observer.clone();
        tools.may_change = self.changes().is_some();
        tools
    }

    /// Those tools, if this wrapper serves the request. One that is wrapped again only passes it on.
    fn claim(&self, context: &mut Context) -> Result<Option<Tools>, ErrorData> {
        let tools = self.public(Some(context));
        let message = match context.extensions.get::<Served>() {
            None => {
                context.extensions.insert(Served(tools.catalog.clone()));
                return Ok(Some(tools));
            }
            Some(Served(outer)) if outer.get() != tools.catalog.get() => render(|text| {
                text.push("with_skills was given two different catalogs, ");
                write_titles(tools.catalog.get().lead(), outer.get().lead(), text);
                text.push(": join them with merge_catalogs! and call it once");
            }),
            Some(_) if !self.guides.is_empty() => {
                "with_guides must come after the last with_skills".into()
            }
            Some(_) if !self.hidden_for.is_empty() => {
                "hiding_for must come after the last with_skills".into()
            }
            Some(_) => return Ok(None),
        };
        Err(ErrorData::internal_error(message, None))
    }

    /// The tools with this caller's guides, and pages of its host's size.
    fn visible(&self, mut tools: Tools, context: &Context) -> Result<Tools, ErrorData> {
        let guides = self.guides.iter().filter(|guides| (guides.are_for)(context));
        tools.catalog = guides::beside(&tools.catalog, guides.map(|guides| guides.catalog))
            .map_err(|why| {
                ErrorData::internal_error(
                    format!("the guides cannot be served beside the skills: {why}"),
                    None,
                )
            })?;
        Ok(tools.for_client(&self.client(context)))
    }

    /// The caller's `clientInfo.name`, or empty.
    fn client(&self, context: &Context) -> String {
        let given = self.client_name.as_ref().and_then(|name| name(context));
        given.or_else(|| Some(context.client_info()?.name)).unwrap_or_default()
    }
}

impl<H> fmt::Debug for SkillServer<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkillServer").field("catalog", &self.catalog()).finish_non_exhaustive()
    }
}
