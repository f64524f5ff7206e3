//! `read_skill` and `search_skills` for any MCP SDK or agent loop. Needs the feature `tools`.
//!
//! ```
//! # static SKILLS: skills_runtime::Catalog = skills_runtime::include_skills!("skills");
//! let tools = skills_runtime::tools::Tools::new(&SKILLS);
//! for tool in tools.definitions() {
//!     println!("{}: {} {}", tool.name(), tool.description(), tool.input_schema());
//! }
//! let reply = tools.call("read_skill", r#"{"skill_name":"acme-deploy"}"#).expect("it is ours");
//! assert!(!reply.is_error() && reply.text().contains("name: acme-deploy"));
//! ```

mod arguments;
#[cfg(feature = "unpack")]
mod copies;
mod definition;
pub(crate) mod drift;
mod instructions;
pub(crate) mod observer;
mod pages;
mod results;
#[cfg(feature = "unpack")]
mod unpack;

use std::fmt;
use std::sync::Arc;

use skills_core::Limits;
use skills_core::description::Routing;
use skills_core::hosts::Mcp;
use skills_core::routing::{Entry, Step};
use skills_core::tables::{At, TreeCell};
use skills_core::wording::{FROM, Tool, VERSION, Wording};

use self::arguments::Arguments;
pub use self::definition::Definition;
use self::observer::{Event, Observer};
use crate::{AnswerRef, OwnedCatalog, ReadErrorRef, SkillRef};

/// A catalog's tools: their definitions, and the answer to each call. It is cheap to make and to clone.
#[derive(Clone)]
#[must_use]
pub struct Tools {
    pub(crate) catalog: OwnedCatalog,
    limits: Limits,
    pub(crate) hidden: Option<Hidden>,
    #[cfg_attr(not(any(feature = "mcp", feature = "unpack")), expect(dead_code))]
    pub(crate) unpacks: bool,
    /// The catalog may be another by the next call.
    pub(crate) may_change: bool,
    pub(crate) observer: Option<Observer>,
}

pub(crate) type Hidden = Arc<dyn Fn(SkillRef) -> bool + Send + Sync>;

pub(crate) fn either(
    first: Option<Hidden>,
    second: impl Fn(SkillRef) -> bool + Send + Sync + 'static,
) -> Hidden {
    Arc::new(move |skill| first.as_ref().is_some_and(|first| first(skill)) || second(skill))
}

/// What a tool answered. Wrong arguments give an error reply, so that the model sees it and retries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub(crate) text: String,
    is_error: bool,
}

impl Reply {
    /// The text for the model.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the call failed: MCP's `isError`.
    pub fn is_error(&self) -> bool {
        self.is_error
    }
}

/// What a call of `read_skill` resolved to.
pub(crate) type Read<'a> = Result<AnswerRef<'a>, ReadErrorRef<'a>>;

impl Tools {
    /// The tools of `&SKILLS` or of an [`OwnedCatalog`]. Files come whole unless `page_bytes` is set.
    pub fn new(catalog: impl Into<OwnedCatalog>) -> Self {
        let tools = Self {
            catalog: catalog.into(),
            limits: Limits::NONE,
            hidden: None,
            unpacks: false,
            may_change: false,
            observer: None,
        };
        match tools.catalog.get().lead().count(At::tree(TreeCell::PageBytes)) {
            0 => tools,
            bytes => tools.page_bytes(bytes),
        }
    }

    /// Answers in pages that fit the host with this MCP `clientInfo.name`, if it is one that we know.
    ///
    /// Claude Code's pages rely on the `_meta` in [`Definition::to_json`].
    pub fn for_client(self, name: &str) -> Self {
        match Mcp::of_client(name) {
            Some(host) => Self { limits: host.page(), ..self }.page_bytes(self.limits.bytes),
            None => self,
        }
    }

    /// Answers in pages of at most so many bytes. A page always holds its header and some text.
    pub fn page_bytes(mut self, bytes: usize) -> Self {
        self.limits.bytes = self.limits.bytes.min(bytes);
        self
    }

    /// Leaves out the skills for which `is_hidden` is true, as if the catalog did not have them. It is
    /// asked anew for each call, so it can follow a server's disabled tools. Calls of it add up.
    pub fn hiding(self, is_hidden: impl Fn(SkillRef) -> bool + Send + Sync + 'static) -> Self {
        Self { hidden: Some(either(self.hidden.clone(), is_hidden)), ..self }
    }

    /// Puts the files of a skill with scripts or binary assets in the user's cache folder when it is
    /// read, and names that folder in the answer. Only for an agent on this machine. Needs the feature `unpack`.
    #[cfg(feature = "unpack")]
    pub fn unpacking(self) -> Self {
        Self { unpacks: true, ..self }
    }

    /// Cuts a result of your own to the size of a page, and marks it if it does.
    pub fn fit(&self, text: String) -> String {
        pages::shorten(text, self.limits)
    }

    #[cfg(not(feature = "unpack"))]
    fn unpack(&self, _: SkillRef) -> Option<Result<String, String>> {
        None
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn whole(&self, answer: AnswerRef) -> String {
        self.page(answer, 0, Limits::NONE).unwrap_or_else(|why| why)
    }

    /// The page of `answer` that starts at `from`.
    fn page(&self, mut answer: AnswerRef, from: usize, limits: Limits) -> Result<String, String> {
        let note = self.unpack(answer.file.skill());
        answer.is_on_disk = matches!(note, Some(Ok(_)));
        let note = note.filter(|_| from == 0).map(|note| note.unwrap_or_else(|why| why));
        let (text, next) =
            pages::answer(&answer, &note.unwrap_or_default(), from, limits, self.may_change)?;
        let has_more = next.is_some_and(|next| next < answer.file.bytes().len());
        self.observe(Event::Read { file: answer.file, from, has_more });
        Ok(text)
    }

    /// How many calls of `read_skill` it takes to get `file`.
    #[doc(hidden)]
    pub fn page_count(&self, file: crate::FileRef) -> usize {
        let answer = AnswerRef {
            file,
            wording: self.wording(),
            form: crate::request::Form::Path,
            is_on_disk: false,
        };
        let next = |from: &usize| pages::answer(&answer, "", *from, self.limits, false).ok()?.1;
        std::iter::successors(Some(0), next).count()
    }

    /// Answers a call, whose `arguments` are one JSON object. `None` if the tool is not ours.
    pub fn call(&self, name: &str, arguments: &str) -> Option<Reply> {
        let tool = self.tool(name)?;
        Some(match arguments::parse(arguments) {
            Ok(arguments) => self.dispatch(tool, &arguments).0,
            Err(text) => Reply { text, is_error: true },
        })
    }

    pub(crate) fn tool(&self, name: &str) -> Option<Tool> {
        let stem = name.strip_prefix(self.catalog.get().tool_prefix())?;
        let tool = [Tool::Read, Tool::Search].into_iter().find(|tool| tool.stem() == stem)?;
        (tool == Tool::Read || self.wording().is_searched()).then_some(tool)
    }

    /// Whether more skills could add the tool called `name`.
    #[cfg(feature = "mcp")]
    pub(crate) fn may_gain(&self, name: &str) -> bool {
        let catalog = self.catalog.get();
        catalog.lead().routing() == Routing::Auto
            && name.strip_prefix(catalog.tool_prefix()) == Some(Tool::Search.stem())
    }

    /// The skills that the model may pick.
    fn entries(&self) -> Vec<Entry<'_>> {
        self.skills().filter(SkillRef::is_routed).map(|skill| skill.routing()).collect()
    }

    /// The step and the text of the description, if skills may be hidden from the compiled one.
    fn described_anew(&self) -> Option<(Step, String)> {
        self.hidden.as_ref()?;
        Some(self.catalog.get().lead().description(&self.entries()).render())
    }

    /// The wording, at the step that the skills which are shown reach.
    pub(crate) fn wording(&self) -> Wording<'_> {
        let catalog = self.catalog.get();
        let can_change = catalog.lead().routing() == Routing::Auto;
        match can_change.then(|| self.described_anew()).flatten() {
            Some((step, _)) => Wording { step, ..catalog.wording() },
            None => catalog.wording(),
        }
    }

    pub(crate) fn shows(&self, skill: SkillRef) -> bool {
        !self.hidden.as_ref().is_some_and(|is_hidden| is_hidden(skill))
    }

    pub(crate) fn skills(&self) -> impl Iterator<Item = SkillRef<'_>> {
        self.catalog.get().skills().filter(|skill| self.shows(*skill))
    }

    pub(crate) fn dispatch(&self, tool: Tool, arguments: &Arguments) -> (Reply, Option<Read<'_>>) {
        let (text, read) = match tool {
            Tool::Search => (
                arguments::search(arguments)
                    .map(|asked| self.search(asked.query, asked.offset, asked.limit)),
                None,
            ),
            Tool::Read => match arguments::request(arguments) {
                Ok(request) => {
                    let (text, read) = self.read(request);
                    (text, Some(read))
                }
                Err(why) => (Err(why), None),
            },
        };
        let is_error = text.is_err();
        (Reply { text: text.unwrap_or_else(|why| why), is_error }, read)
    }

    fn read(&self, request: &str) -> (Result<String, String>, Read<'_>) {
        let catalog = self.catalog.get();
        let shown = &|skill: SkillRef| self.shows(skill);
        let paged = request.rsplit_once(FROM).filter(|_| catalog.find(request, shown).is_none());
        let (request, from) =
            paged.map_or((request, "0"), |(request, from)| (request, from.trim()));
        let versioned = request
            .rsplit_once(VERSION)
            .filter(|_| paged.is_some() && catalog.find(request, shown).is_none());
        let request = versioned.map_or(request, |(request, _)| request);
        let read = catalog.read_among(request, shown);
        let text = match (&read, from.parse()) {
            (_, Err(_)) => Err(format!(
                "Pass {FROM} with the number from the end of the page before, or leave it out."
            )),
            (Ok(answer), _)
                if versioned.is_some_and(|(_, version)| version != pages::version(answer)) =>
            {
                let file = answer.file;
                Err(self.fit(format!("{file} has changed since its last page. Drop what you have read of it, and start again: pass {file}.")))
            }
            (Ok(answer), Ok(from)) => self.page(*answer, from, self.limits),
            (Err(miss), Ok(from)) => {
                if miss.folder().is_none() && from == 0 {
                    self.observe(Event::Miss(miss.skill()));
                }
                let list = pages::miss(miss, &self.wording(), shown, from, self.limits);
                if miss.folder().is_some() { Ok(list) } else { Err(list) }
            }
        };
        (text, read)
    }

    pub(crate) fn observe(&self, event: Event) {
        for observer in self.observer.iter() {
            observer(event);
        }
    }
}

impl fmt::Debug for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tools").field("catalog", &self.catalog).finish_non_exhaustive()
    }
}
