//! `run_skill`: runs the scripts of the skills that the operator named.

use std::collections::BTreeSet;

use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use skills_core::hosts::LARGE_RESULT;
use skills_runtime::OwnedCatalog;
use skills_runtime::tools::Tools;
use tokio::sync::Semaphore;

use super::schema::Parameters;
use crate::run::{self, Cancel, Outcome, Output, Runner};
use crate::{Error, ErrorKind, Result};

/// Further calls wait their turn.
const AT_ONCE: usize = 4;
static TURNS: Semaphore = Semaphore::const_new(AT_ONCE);

pub(crate) struct RunTool {
    runner: Runner,
    allowed: BTreeSet<String>,
    catalog: Box<dyn Fn() -> OwnedCatalog + Send + Sync>,
}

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
            let skill = skills_disk::skill::find(&now.get(), name)?;
            let runnable = run::require_script(skill).map_err(|error| error.to_string());
            if let Err(why) = runnable.and_then(|()| Parameters::of(skill)) {
                return Err(Error::new(
                    ErrorKind::InvalidInput,
                    format!("--allow-run {name}: {why}"),
                ));
            }
        }
        Ok(Self { runner, allowed: allowed.iter().cloned().collect(), catalog: Box::new(catalog) })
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
        let client =
            super::session::client_name(&context).or_else(|| Some(context.client_info()?.name));
        let tools = Tools::new(&catalog).for_client(&client.unwrap_or_default());
        let result = tokio::select! {
            result = self.run(catalog, given) => result,
            () = context.ct.cancelled() => Err("The run was cancelled.".into()),
        };
        match result {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(fitted(&tools, &text))]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(tools.fit(text))]),
        }
    }

    async fn run(&self, catalog: OwnedCatalog, given: JsonObject) -> Result<String, String> {
        let (name, arguments) = self.checked(&catalog, given)?;
        let turn = TURNS.acquire().await.map_err(|error| error.to_string())?;
        let cancel = CancelOnDrop(Cancel::default());
        let mut runner = self.runner.clone().cancel_with(&cancel.0);
        runner.catalog = catalog;
        let ran = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            runner.attempt(&name, &arguments)
        });
        reply(&ran.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())?)
    }

    /// The skill's name, and its arguments as JSON.
    fn checked(
        &self,
        catalog: &OwnedCatalog,
        mut given: JsonObject,
    ) -> Result<(String, String), String> {
        let name = given.remove("skill_name");
        let Some(name) =
            name.as_ref().and_then(Value::as_str).filter(|name| self.allowed.contains(*name))
        else {
            let names: Vec<_> = self.allowed.iter().map(String::as_str).collect();
            return Err(format!("Pass `skill_name`, one of: {}.", names.join(", ")));
        };
        let arguments = match given.remove("arguments") {
            None | Some(Value::Null) => json!({}),
            // Models often send an object as a string.
            Some(Value::String(text)) => serde_json::from_str(&text).unwrap_or_default(),
            Some(other) => other,
        };
        if !arguments.is_object() || !given.is_empty() {
            return Err("Pass the script's arguments as one JSON object in `arguments`.".into());
        }
        let skill =
            skills_disk::skill::find(&catalog.get(), name).map_err(|error| error.to_string())?;
        Parameters::of(skill)?.check(&arguments).map_err(|faults| {
            let schema = skill.parameters_json().unwrap_or_default();
            format!("Nothing was run. Correct the arguments:\n{faults}\nThe skill takes: {schema}")
        })?;
        Ok((name.to_owned(), arguments.to_string()))
    }
}

fn reply(output: &Output) -> Result<String, String> {
    output
        .warnings()
        .iter()
        .for_each(|warning| tracing::warn!("{}", skills_core::Printable(warning)));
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
    let (bytes, rest) = (answer.len(), "are more than this host takes, so only the start follows");
    tools.fit(format!("[The script ran. Its {bytes} bytes {rest}.]\n{fitted}"))
}
