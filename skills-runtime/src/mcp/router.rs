//! Skills for rmcp's `Router`, which is a service and no `ServerHandler`.

use std::borrow::Cow;
use std::sync::Arc;

use rmcp::handler::server::prompt::PromptContext;
use rmcp::handler::server::router::Router;
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::*;
use rmcp::service::{NotificationContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::handler::{forward, forward_unrelated};
use super::{Context, SkillServer, WithSkills};
use crate::Catalog;

type Reply<T> = Result<T, ErrorData>;
type Paging = Option<PaginatedRequestParams>;

/// Gives rmcp's [`Router`] [`with_skills`](Self::with_skills).
///
/// Call it on the router, after its routes are added. A router around a server that has skills
/// answers `tools/list` itself, and so loses their tools.
pub trait RouterWithSkills<S> {
    /// As [`WithSkills::with_skills`].
    fn with_skills(self, catalog: &Catalog) -> SkillServer<Routed<S>>;
}

impl<S: ServerHandler> RouterWithSkills<S> for Router<S> {
    fn with_skills(self, catalog: &Catalog) -> SkillServer<Routed<S>> {
        Routed { inner: self.service.clone(), router: self }.with_skills(catalog)
    }
}

/// A [`Router`] as a [`ServerHandler`].
pub struct Routed<S> {
    router: Router<S>,
    inner: Arc<S>,
}

impl<S> std::fmt::Debug for Routed<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Routed").finish_non_exhaustive()
    }
}

impl<S: ServerHandler> Routed<S> {
    fn with_capabilities(&self, mut info: InitializeResult) -> InitializeResult {
        let of_router = rmcp::Service::get_info(&self.router).capabilities;
        info.capabilities.tools = of_router.tools;
        info.capabilities.prompts = info.capabilities.prompts.or(of_router.prompts);
        info
    }
}

#[deny(clippy::missing_trait_methods)]
#[allow(deprecated, reason = "older protocol revisions still use these methods")]
impl<S: ServerHandler> ServerHandler for Routed<S> {
    forward_unrelated!();
    forward! {
        listen(context: SubscriptionContext) -> Reply<()>;
        list_resources(request: Paging, context: Context) -> Reply<ListResourcesResult>;
        list_resource_templates(request: Paging, context: Context) -> Reply<ListResourceTemplatesResult>;
        read_resource(request: ReadResourceRequestParams, context: Context) -> Reply<ReadResourceResponse>;
        read_resource_directory(request: ReadResourceDirectoryRequestParams, context: Context) -> Reply<ReadResourceDirectoryResult>;
        list_skills(request: Paging, context: Context) -> Reply<ListSkillsResult>;
        get_skill(request: GetSkillRequestParams, context: Context) -> Reply<GetSkillResult>;
        on_custom_request(request: CustomRequest, context: Context) -> Reply<CustomResult>;
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.inner.supported_protocol_versions()
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        self.inner.accepted_subscription_filter(requested)
    }

    fn get_info(&self) -> ServerConfig {
        rmcp::Service::get_info(&self.router)
    }

    fn negotiate_initialize(&self, request: &InitializeRequestParams) -> Reply<InitializeResult> {
        self.inner.negotiate_initialize(request).map(|info| self.with_capabilities(info))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Reply<InitializeResult> {
        self.inner.initialize(request, context).await.map(|info| self.with_capabilities(info))
    }

    async fn discover(&self, context: Context) -> Reply<DiscoverResult> {
        let mut result = self.inner.discover(context).await?;
        result.capabilities.prompts =
            result.capabilities.prompts.or(self.get_info().capabilities.prompts);
        Ok(result)
    }

    /// The router takes the peer from this, to tell it of routes that are switched on or off.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let notification = ClientNotification::InitializedNotification(Default::default());
        let _ = rmcp::Service::handle_notification(&self.router, notification, context).await;
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.router.tool_router.get(name).cloned().or_else(|| self.inner.get_tool(name))
    }

    async fn list_tools(&self, _: Paging, _: Context) -> Reply<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(self.router.tool_router.list_all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Reply<CallToolResponse> {
        let tools = &self.router.tool_router;
        if tools.transparent_when_not_found && !tools.map.contains_key(request.name.as_ref()) {
            return self.inner.call_tool(request, context).await;
        }
        tools.call(ToolCallContext::new(&self.inner, request, context)).await
    }

    async fn list_prompts(&self, _: Paging, _: Context) -> Reply<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(self.router.prompt_router.list_all()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Reply<GetPromptResponse> {
        let prompts = &self.router.prompt_router;
        if !prompts.has_route(&request.name) {
            return self.inner.get_prompt(request, context).await;
        }
        prompts
            .get_prompt(PromptContext::new(&self.inner, request.name, request.arguments, context))
            .await
    }
}
