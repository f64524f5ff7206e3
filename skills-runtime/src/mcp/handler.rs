//! Sends each request to the catalog, to the wrapped server, or to both.

use std::borrow::Cow;

use rmcp::model::*;
use rmcp::service::{NotificationContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use skills_core::hosts::Prompts;
use skills_core::{Budget, Size};

use super::cache::Cache;
use super::paging::{self, chain};
use super::{Context, SkillServer, changes, extension, prompts, resources, tools};
use crate::budget;

type Reply<T> = Result<T, ErrorData>;
type Paging = Option<PaginatedRequestParams>;

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        async fn $method(&self, $($argument: $type),*) -> $output {
            self.inner.$method($($argument),*).await
        }
    )*};
}
pub(super) use forward;

/// Forwards the methods that neither skills nor a router have a say in.
macro_rules! forward_unrelated {
    () => {
        forward! {
            ping(context: Context) -> Reply<()>;
            complete(request: CompleteRequestParams, context: Context) -> Reply<CompleteResult>;
            set_level(request: SetLevelRequestParams, context: Context) -> Reply<()>;
            subscribe(request: SubscribeRequestParams, context: Context) -> Reply<()>;
            unsubscribe(request: UnsubscribeRequestParams, context: Context) -> Reply<()>;
            get_task(request: GetTaskParams, context: Context) -> Reply<GetTaskResult>;
            update_task(request: UpdateTaskParams, context: Context) -> Reply<()>;
            cancel_task(request: CancelTaskParams, context: Context) -> Reply<()>;
            on_cancelled(notification: CancelledNotificationParam, context: NotificationContext<RoleServer>) -> ();
            on_progress(notification: ProgressNotificationParam, context: NotificationContext<RoleServer>) -> ();
            on_roots_list_changed(context: NotificationContext<RoleServer>) -> ();
            on_custom_notification(notification: CustomNotification, context: NotificationContext<RoleServer>) -> ();
        }
    };
}
pub(super) use forward_unrelated;

/// The methods that a catalog answers, whether or not the wrapped server has them.
const SERVED_METHODS: [&str; 9] = [
    "prompts/get",
    "tools/list",
    "tools/call",
    "resources/list",
    "resources/templates/list",
    "resources/read",
    "resources/directory/read",
    "skills/list",
    "skills/get",
];

fn cursor(request: &Paging) -> Option<String> {
    request.as_ref()?.cursor.clone()
}

impl<H> SkillServer<H> {
    fn announce(
        &self,
        capabilities: &mut ServerCapabilities,
        instructions: &mut Option<String>,
        can_notify: bool,
        context: Option<&Context>,
    ) {
        capabilities.tools.get_or_insert_default();
        capabilities.resources.get_or_insert_default();
        let skills = capabilities
            .extensions
            .get_or_insert_default()
            .entry(SKILLS_EXTENSION_ID.into())
            .or_default();
        skills.insert("directoryRead".into(), true.into());
        let tools = self.public(context);
        if self.has_prompts(&tools) {
            capabilities.prompts.get_or_insert_default();
        }
        if can_notify && self.changes().is_some() {
            capabilities.tools.get_or_insert_default().list_changed = Some(true);
            capabilities.resources.get_or_insert_default().list_changed = Some(true);
            capabilities.prompts.get_or_insert_default().list_changed = Some(true);
        }
        let text = instructions.get_or_insert_default();
        if !text.contains(tools.catalog.get().instructions()) {
            *text = tools.instructions(text);
        }
    }

    /// A catalog that changes may have some later.
    fn has_prompts(&self, tools: &crate::tools::Tools) -> bool {
        prompts::offered(tools).next().is_some()
            || self.changes().is_some()
            || tools.hidden.is_some()
    }

    fn greet(
        &self,
        mut info: InitializeResult,
        can_notify: bool,
        context: Option<&Context>,
    ) -> InitializeResult {
        self.announce(&mut info.capabilities, &mut info.instructions, can_notify, context);
        info
    }

    /// A server's instructions may be made at run time, where `within_budget!` cannot see them.
    fn warn_if_long(&self, instructions: Option<&str>) {
        let used = Size::of(instructions.unwrap_or_default()).units;
        let limit = budget::limit(&self.catalog().get(), Budget::Instructions);
        if used > limit {
            tracing::warn!(target: "skills_runtime", used, limit, "instructions-budget: hosts may cut the server's instructions");
        }
    }
}

// With this lint, a method that a later rmcp adds cannot go unforwarded.
#[deny(clippy::missing_trait_methods)]
#[allow(deprecated, reason = "older protocol revisions still use these methods")]
impl<H: ServerHandler> ServerHandler for SkillServer<H> {
    forward_unrelated!();

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.inner.supported_protocol_versions()
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let theirs = self.inner.accepted_subscription_filter(requested);
        if self.changes().is_some() { Some(changes::accepted(theirs, requested)) } else { theirs }
    }

    async fn listen(&self, context: SubscriptionContext) -> Reply<()> {
        let Some(changes) = self.changes() else { return self.inner.listen(context).await };
        let telling = changes::tell_subscriber(changes, context.sink().clone());
        tokio::select! {
            ended = self.inner.listen(context) => ended,
            () = telling => Ok(()),
        }
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if let Some(changes) = self.changes() {
            tokio::spawn(changes::tell_session(changes, context.peer.clone()));
        }
        self.inner.on_initialized(context).await;
    }

    fn get_info(&self) -> ServerConfig {
        self.greet(self.inner.get_info(), true, None)
    }

    fn negotiate_initialize(&self, request: &InitializeRequestParams) -> Reply<InitializeResult> {
        self.inner
            .negotiate_initialize(request)
            .map(|info| self.greet(info, self.has_sessions, None))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Reply<InitializeResult> {
        let info = self.greet(
            self.inner.initialize(request, context.clone()).await?,
            self.has_sessions,
            Some(&context),
        );
        self.warn_if_long(info.instructions.as_deref());
        Ok(info)
    }

    async fn discover(&self, context: Context) -> Reply<DiscoverResult> {
        let mut result = self.inner.discover(context.clone()).await?;
        self.announce(&mut result.capabilities, &mut result.instructions, true, Some(&context));
        if self.hidden.is_some() || !self.hidden_for.is_empty() {
            result.ttl_ms = Cache::NONE.ttl_ms;
            result.cache_scope = Cache::NONE.scope();
        }
        self.warn_if_long(result.instructions.as_deref());
        Ok(result)
    }

    /// rmcp hands a known method here when its parameters have the wrong types.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: Context,
    ) -> Reply<CustomResult> {
        let served = SERVED_METHODS.into_iter().find(|method| *method == request.method);
        self.inner.on_custom_request(request, context).await.map_err(|error| match served {
            Some(method) if error.code == ErrorCode::METHOD_NOT_FOUND => ErrorData::invalid_params(
                format!("a parameter of {method} is missing or has the wrong type"),
                None,
            ),
            _ => error,
        })
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.inner.get_tool(name).or_else(|| tools::definition(&self.public(None), name))
    }

    async fn list_tools(&self, request: Paging, mut context: Context) -> Reply<ListToolsResult> {
        let Some(public) = self.claim(&mut context)? else {
            return self.inner.list_tools(request, context).await;
        };
        let visible = self.visible(public, &context)?;
        let has_cursor = cursor(&request).is_some();
        let cache = if self.guides.is_empty() { self.cache(&visible) } else { Cache::NONE };
        let mut page =
            paging::their_page(self.inner.list_tools(request, context).await, has_cursor, cache)?;
        if let Some(tool) = page.tools.iter().find(|tool| visible.tool(&tool.name).is_some()) {
            return Err(tools::clash(&tool.name));
        }
        // On the first page, because some hosts read no other.
        for definition in visible.definitions().iter().filter(|_| !has_cursor) {
            page.tools.push(tools::convert(definition)?);
        }
        Ok(page)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: Context,
    ) -> Reply<CallToolResponse> {
        let Some(public) = self.claim(&mut context)? else {
            return self.inner.call_tool(request, context).await;
        };
        // A caller's guides can take the catalog to a step that has `search_skills`.
        let may_be_ours = public.tool(&request.name).is_some() || public.may_gain(&request.name);
        let visible = may_be_ours.then(|| self.visible(public.clone(), &context)).transpose()?;
        let ours = visible.and_then(|visible| Some((visible.tool(&request.name)?, visible)));
        let Some((tool, visible)) = ours else {
            return self.inner.call_tool(request, context).await.map_err(|error| {
                match error.code {
                    ErrorCode::METHOD_NOT_FOUND
                        if self.inner.get_info().capabilities.tools.is_none() =>
                    {
                        ErrorData::invalid_params(
                            "No tool has this name. tools/list has them all.",
                            None,
                        )
                    }
                    _ => error,
                }
            });
        };
        if self
            .inner
            .get_tool(&request.name)
            .is_some_and(|theirs| Some(theirs) != tools::definition(&public, &request.name))
        {
            return Err(tools::clash(&request.name));
        }
        let arguments = request.arguments.unwrap_or_default();
        Ok(tools::call(&visible, &public.catalog.get(), tool, &arguments).into())
    }

    async fn list_prompts(
        &self,
        request: Paging,
        mut context: Context,
    ) -> Reply<ListPromptsResult> {
        let Some(public) = self.claim(&mut context)?.filter(|tools| self.has_prompts(tools)) else {
            return self.inner.list_prompts(request, context).await;
        };
        let taken = prompts::their_names(&self.inner, &context).await?;
        let ours = prompts::offered(&public).filter(|skill| !taken.contains(skill.name()));
        let kind = prompts::kind_for(&self.client(&context));
        let cache =
            if kind == Prompts::NeedsRequiredArgument { Cache::NONE } else { self.cache(&public) };
        let cursor = cursor(&request);
        let theirs = || self.inner.list_prompts(request, context);
        chain(cursor, cache, theirs, ours, |skill| Ok(prompts::prompt(skill, kind))).await
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        mut context: Context,
    ) -> Reply<GetPromptResponse> {
        let Some(public) = self.claim(&mut context)?.filter(|tools| self.has_prompts(tools)) else {
            return self.inner.get_prompt(request, context).await;
        };
        let name = public.catalog.get().skill(&request.name).map(|skill| skill.name());
        let ours = prompts::offered(&public).find(|skill| Some(skill.name()) == name);
        if let Some(skill) = ours
            && !prompts::their_names(&self.inner, &context).await?.contains(skill.name())
        {
            let kind = prompts::kind_for(&self.client(&context));
            return Ok(prompts::get(&public, skill, request.arguments.as_ref(), kind).into());
        }
        let unknown = |theirs| {
            extension::unknown(theirs, "No prompt has this name. prompts/list has them all.")
        };
        self.inner.get_prompt(request, context).await.map_err(unknown)
    }

    async fn list_resources(
        &self,
        request: Paging,
        mut context: Context,
    ) -> Reply<ListResourcesResult> {
        let Some(public) = self.claim(&mut context)? else {
            return self.inner.list_resources(request, context).await;
        };
        let cursor = cursor(&request);
        let theirs = || async {
            let page = self.inner.list_resources(request, context).await?;
            resources::refuse_clash(
                &public,
                page.resources.iter().map(|resource| resource.uri.as_str()),
            )?;
            Ok(page)
        };
        let files = public.skills().flat_map(|skill| skill.files());
        chain(cursor, self.cache(&public), theirs, files, |file| Ok(resources::resource(file)))
            .await
    }

    async fn list_resource_templates(
        &self,
        request: Paging,
        mut context: Context,
    ) -> Reply<ListResourceTemplatesResult> {
        let Some(public) = self.claim(&mut context)? else {
            return self.inner.list_resource_templates(request, context).await;
        };
        let cursor = cursor(&request);
        let theirs = || self.inner.list_resource_templates(request, context);
        chain(
            cursor,
            self.cache(&public),
            theirs,
            resources::templates(&public.catalog.get()).into_iter(),
            Ok,
        )
        .await
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        mut context: Context,
    ) -> Reply<ReadResourceResponse> {
        let Some(public) = self.claim(&mut context)? else {
            return self.inner.read_resource(request, context).await;
        };
        if let Some(file) = resources::find(&public, &request.uri) {
            public.observe(crate::tools::observer::Event::whole(file));
            return Ok(resources::read(file, self.cache).into());
        }
        let uri = request.uri.clone();
        self.inner
            .read_resource(request, context)
            .await
            .map_err(|theirs| resources::not_found(&public, &uri, theirs))
    }

    async fn list_skills(&self, request: Paging, mut context: Context) -> Reply<ListSkillsResult> {
        let Some(public) = self.claim(&mut context)? else {
            return self.inner.list_skills(request, context).await;
        };
        let cursor = cursor(&request);
        let theirs = || self.inner.list_skills(request, context);
        chain(cursor, self.cache(&public), theirs, public.skills(), extension::entry).await
    }

    async fn get_skill(
        &self,
        request: GetSkillRequestParams,
        mut context: Context,
    ) -> Reply<GetSkillResult> {
        if let Some(public) = self.claim(&mut context)?
            && let Some(result) = extension::get(&public, &request.uri, self.cache)
        {
            return result;
        }
        let unknown =
            |theirs| extension::unknown(theirs, "No skill has this URI. skills/list has them all.");
        self.inner.get_skill(request, context).await.map_err(unknown)
    }

    async fn read_resource_directory(
        &self,
        request: ReadResourceDirectoryRequestParams,
        mut context: Context,
    ) -> Reply<ReadResourceDirectoryResult> {
        if let Some(public) = self.claim(&mut context)?
            && let Some(children) = extension::children(&public, &request.uri)
        {
            let nothing = || async {
                Err(ErrorData::method_not_found::<ReadResourceDirectoryRequestMethod>())
            };
            return chain(request.cursor, self.cache(&public), nothing, children.into_iter(), Ok)
                .await;
        }
        let unknown = |theirs| {
            extension::unknown(
                theirs,
                "No folder has this URI. A skill's own is that of its SKILL.md without the file.",
            )
        };
        self.inner.read_resource_directory(request, context).await.map_err(unknown)
    }
}
