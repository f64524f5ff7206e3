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
//! The result serves the `read_skill` tool, `search_skills` under `routing = "search"`, every file
//! as a resource, and the Skills extension. All else goes to your server.
//!
//! Each read emits a `tracing` event at `INFO` with the target `skills_runtime` and the fields
//! `skill`, `path`, `form` (`name`, `path` or `uri`) and `outcome` (`hit` or `miss`). The values come
//! from the tables, never from the caller.

mod cache;
mod extension;
mod handler;
mod paging;
mod resources;
mod tools;

use std::fmt;
use std::sync::Arc;

use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::memo::Memo;
use crate::request::Form;
use crate::{Answer, Catalog, ReadError, merge};

type Context = RequestContext<RoleServer>;

/// Gives every rmcp server [`with_skills`](Self::with_skills).
pub trait WithSkills: ServerHandler {
    /// Serves `catalog` beside all that this server has.
    ///
    /// A server takes one catalog: join several with [`merge_catalogs!`](crate::merge_catalogs).
    /// A second, different one, or a tool of the server's own called `read_skill`, makes
    /// `tools/list` fail with an error that says so.
    fn with_skills(self, catalog: &Catalog) -> SkillServer<Self> {
        SkillServer { inner: self, catalog: *catalog, guides: Vec::new() }
    }
}

impl<H: ServerHandler> WithSkills for H {}

/// A server with skills added. It is a [`ServerHandler`] itself.
#[derive(Clone)]
pub struct SkillServer<H> {
    inner: H,
    catalog: Catalog,
    guides: Vec<Guides>,
}

#[derive(Clone)]
struct Guides {
    catalog: Catalog,
    are_for: Arc<dyn Fn(&Context) -> bool + Send + Sync>,
}

/// Tells a wrapper further in that one further out already serves this catalog.
#[derive(Clone)]
struct Served(Catalog);

impl<H> SkillServer<H> {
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

    /// The server that was wrapped.
    pub const fn inner(&self) -> &H {
        &self.inner
    }

    /// Whether this wrapper serves the request. One that is wrapped again only passes it on.
    fn claim(&self, context: &mut Context) -> Result<bool, ErrorData> {
        let message = match context.extensions.get::<Served>() {
            None => {
                context.extensions.insert(Served(self.catalog));
                return Ok(true);
            }
            Some(Served(outer)) if *outer != self.catalog => format!(
                "with_skills was given two different catalogs, `{}` and `{}`: join them with merge_catalogs! and call it once",
                self.catalog.name(),
                outer.name()
            ),
            Some(_) if !self.guides.is_empty() => {
                "with_guides must come after the last with_skills".into()
            }
            Some(_) => return Ok(false),
        };
        Err(ErrorData::internal_error(message, None))
    }

    /// The catalog that the tools show this caller.
    fn visible(&self, context: &Context) -> Result<Catalog, ErrorData> {
        static MERGED: Memo<Result<Catalog, String>> = Memo::new();
        let mut catalogs = vec![self.catalog];
        for guides in self.guides.iter().filter(|guides| (guides.are_for)(context)) {
            if !catalogs.contains(&guides.catalog) {
                catalogs.push(guides.catalog);
            }
        }
        match catalogs[..] {
            [only] => Ok(only),
            _ => MERGED.get(&catalogs, || merge::leak(&catalogs)).clone().map_err(|why| {
                ErrorData::internal_error(
                    format!("the guides cannot be served beside the skills: {why}"),
                    None,
                )
            }),
        }
    }
}

impl<H> fmt::Debug for SkillServer<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkillServer").field("catalog", &self.catalog).finish_non_exhaustive()
    }
}

fn trace_read(result: &Result<Answer, ReadError>) {
    let (skill, path, form, outcome) = match result {
        Ok(answer) => (answer.file.skill().name(), answer.file.path(), answer.form, "hit"),
        Err(miss) => (miss.skill().map_or("", |skill| skill.name()), "", miss.form, "miss"),
    };
    let form = match form {
        Form::Name => "name",
        Form::Path => "path",
        Form::Uri => "uri",
    };
    tracing::info!(target: "skills_runtime", skill, path, form, outcome, "read");
}
