//! `run_skill`: runs the scripts of the skills that the operator named.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use axum::http::request::Parts;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, RequestId, Tool};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use skills_core::hosts::LARGE_RESULT;
use skills_runtime::OwnedCatalog;
use skills_runtime::tools::Tools;
use tokio::sync::{Notify, Semaphore};

use super::schema::Parameters;
use super::session;
use crate::run::{self, Cancel, Outcome, Output, Runner};
use crate::{Error, ErrorKind, Result};

/// Further calls wait their turn.
const AT_ONCE: usize = 4;
const CANCELLED: &str = "The run was cancelled.";
static PERMITS: Semaphore = Semaphore::const_new(AT_ONCE);

type RunningCall = (Option<String>, RequestId, Weak<Notify>);

pub(crate) struct RunTool {
    runner: Runner,
    allowed: BTreeSet<String>,
    catalog: Box<dyn Fn() -> OwnedCatalog + Send + Sync>,
    /// Each call under way, by its session and its id. Over HTTP rmcp forgets them.
    calls: Mutex<Vec<RunningCall>>,
}

/// A script's arguments as the client wrote them. Parsing would round long numbers, and sort the keys.
#[derive(Clone)]
pub(super) struct RawArguments(Option<String>);

impl RawArguments {
    /// Those in a whole `tools/call` message.
    pub fn of(message: &[u8]) -> Self {
        let field = |json: &'_ str, key: &str| {
            let object: BTreeMap<String, &RawValue> = serde_json::from_str(json).ok()?;
            Some(object.get(key)?.get().to_owned())
        };
        let message = String::from_utf8_lossy(message).into_owned();
        Self(
            ["params", "arguments", "arguments"]
                .iter()
                .try_fold(message, |json, key| field(&json, key)),
        )
    }
}

/// What cancels each script of a batch over HTTP, also before it starts.
#[derive(Clone)]
pub(super) struct Queued(pub Arc<HashMap<RequestId, Arc<Notify>>>);

/// Ends the run also when the request's future is dropped.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl RunTool {
    pub fn new(
        runner: Runner,
        allowed: &[String],
        catalog: impl Fn() -> OwnedCatalog + Send + Sync + 'static,
    ) -> Result<Self> {
        let now = catalog();
        for name in allowed {
            let skill = skills_disk::select::skill(&now.get(), name)?;
            let runnable = run::require_script(skill).map_err(|error| error.to_string());
            if let Err(why) = runnable.and_then(|()| Parameters::of(skill)) {
                return Err(Error::new(
                    ErrorKind::InvalidInput,
                    format!("--allow-run {name}: {why}"),
                ));
            }
        }
        Ok(Self {
            runner,
            allowed: allowed.iter().cloned().collect(),
            catalog: Box::new(catalog),
            calls: Mutex::default(),
        })
    }

    fn prefix(&self) -> String {
        (self.catalog)().get().tool_prefix().to_owned()
    }

    pub(super) fn name(&self) -> String {
        self.prefix() + "run_skill"
    }

    pub(super) fn definition(&self) -> Result<Tool, ErrorData> {
        let description = format!(
            "Run a skill's script on the server and get its JSON answer. Read the skill with {}read_skill first: its `parameters` say which arguments it takes.",
            self.prefix()
        );
        serde_json::from_value(json!({
            "name": self.name(),
            "title": "Run a skill",
            "description": description,
            "inputSchema": {
                "type": "object",
                "properties": {
                    "skill_name": {"type": "string", "enum": self.allowed},
                    "arguments": {"type": "object", "additionalProperties": true, "description": "As the skill's `parameters` describe."},
                },
                "required": ["skill_name"],
                "additionalProperties": false,
            },
            "annotations": {"readOnlyHint": false, "destructiveHint": true, "idempotentHint": false, "openWorldHint": true},
            "_meta": {"anthropic/maxResultSizeChars": LARGE_RESULT},
        }))
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    pub(super) async fn call(
        &self,
        given: JsonObject,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let catalog = (self.catalog)();
        let client = session::client_name(&context).or_else(|| Some(context.client_info()?.name));
        let tools = Tools::new(&catalog).for_client(&client.unwrap_or_default());
        let head = context.extensions.get::<Parts>();
        let raw =
            head.map_or(context.extensions.get(), |head| head.extensions.get::<RawArguments>());
        let queued =
            head.and_then(|head| head.extensions.get::<Queued>()?.0.get(&context.id).cloned());
        let cancelled =
            queued.unwrap_or_else(|| self.enter(head.and_then(session::id), context.id.clone()));
        let result = tokio::select! {
            biased;
            () = context.ct.cancelled() => Err(CANCELLED.into()),
            () = cancelled.notified() => Err(CANCELLED.into()),
            result = self.run(catalog, given, raw.and_then(|raw| raw.0.clone())) => result,
        };
        match result {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(fitted(&tools, &text))]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(tools.fit(text))]),
        }
    }

    /// Records a call for as long as the result lives.
    pub(super) fn enter(&self, session: Option<&str>, id: RequestId) -> Arc<Notify> {
        let mut calls = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        let cancelled = Arc::default();
        calls.retain(|(.., call)| call.strong_count() > 0);
        calls.push((session.map(str::to_owned), id, Arc::downgrade(&cancelled)));
        cancelled
    }

    /// Ends the call with this id, unless clients without a session have several.
    pub(super) fn cancel(&self, session: Option<&str>, id: RequestId) {
        let calls = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        let meant = calls.iter().filter(|call| call.0.as_deref() == session && call.1 == id);
        if let [call] = &Vec::from_iter(meant.filter_map(|call| call.2.upgrade()))[..] {
            call.notify_one();
        }
    }

    async fn run(
        &self,
        catalog: OwnedCatalog,
        given: JsonObject,
        raw: Option<String>,
    ) -> Result<String, String> {
        let (name, arguments) = self.checked(&catalog, given, raw)?;
        let permit = PERMITS.acquire().await.map_err(|error| error.to_string())?;
        let cancel = CancelOnDrop(Cancel::default());
        let mut runner = self.runner.clone().cancel_with(&cancel.0);
        runner.catalog = catalog;
        let ran = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            runner.attempt(&name, &arguments)
        });
        reply(&ran.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())?)
    }

    /// The skill's name, and its arguments as JSON.
    fn checked(
        &self,
        catalog: &OwnedCatalog,
        mut given: JsonObject,
        raw: Option<String>,
    ) -> Result<(String, String), String> {
        let name = given.remove("skill_name");
        let Some(name) =
            name.as_ref().and_then(Value::as_str).filter(|name| self.allowed.contains(*name))
        else {
            let names: Vec<_> = self.allowed.iter().map(String::as_str).collect();
            return Err(format!("Pass `skill_name`, one of: {}.", names.join(", ")));
        };
        let (arguments, text) = match given.remove("arguments") {
            None | Some(Value::Null) => (json!({}), None),
            // Models often send an object as a string.
            Some(Value::String(text)) => {
                (serde_json::from_str(&text).unwrap_or_default(), Some(text))
            }
            Some(other) => (other, raw),
        };
        if !arguments.is_object() || !given.is_empty() {
            return Err("Pass the script's arguments as one JSON object in `arguments`.".into());
        }
        let skill =
            skills_disk::select::skill(&catalog.get(), name).map_err(|error| error.to_string())?;
        Parameters::of(skill)?.check(&arguments).map_err(|faults| {
            let schema = skill.parameters_json().unwrap_or_default();
            format!("Nothing was run. Correct the arguments:\n{faults}\nThe skill takes: {schema}")
        })?;
        Ok((name.to_owned(), text.unwrap_or_else(|| arguments.to_string())))
    }
}

fn reply(output: &Output) -> Result<String, String> {
    for warning in output.warnings().iter() {
        tracing::warn!("{}", skills_core::Printable(warning));
    }
    match (output.failure(), output.outcome()) {
        (Some(why), _) => Err(format!("{why}\n{}", output.stderr()).trim_end().to_owned()),
        (None, Outcome::Answered) => Ok(output.json().to_owned()),
        (None, _) => Err(output.json().to_owned()),
    }
}

/// A model that took a cut answer for a failure would run the script again.
fn fitted(tools: &Tools, answer: &str) -> String {
    let fitted = tools.fit(answer.into());
    if fitted == answer {
        return fitted;
    }
    let bytes = answer.len();
    let rest = "are more than this host takes, so only the start follows";
    tools.fit(format!("[The script ran. Its {bytes} bytes {rest}.]\n{fitted}"))
}
