//! What came of a run.

use super::answer::Answer;
use super::process::{Ending, Finished};
use super::usage;
use crate::ledger::{Reporting, Usage};

/// How a script ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It exited with 0 and printed a JSON object.
    #[default]
    Answered,
    /// The same, and the object has `"status": "error"`.
    AnsweredError,
    /// It exited with 0 and printed no JSON object.
    NoAnswer,
    /// It exited with another status, or printed too much.
    Failed,
    /// It ran out of time.
    TimedOut,
    /// It was ended from outside.
    Cancelled,
}

/// What a script answered.
#[derive(Clone, Debug, Default)]
pub struct Output {
    outcome: Outcome,
    failure: Option<String>,
    json: String,
    stderr: String,
    pub(super) usage: Usage,
    pub(super) warnings: Vec<String>,
}

impl Output {
    pub(super) fn new(finished: Finished, mut warnings: Vec<String>) -> Self {
        let Finished { ending, stdout, stderr } = finished;
        let printed = String::from_utf8_lossy(&stdout);
        let answer = Answer::find(&printed);
        let opening: String = printed.chars().take(200).collect();
        let failed = |outcome| {
            let said = match answer.as_ref().map(Answer::error) {
                Ok(Some(error)) => format!(": {error}"),
                _ if opening.is_empty() => String::new(),
                _ => format!("; its stdout starts {opening:?}"),
            };
            (outcome, Some(format!("the script {ending}{said}")))
        };
        let (outcome, failure) = match (&ending, &answer) {
            (Ending::TimedOut(_), _) => {
                (Outcome::TimedOut, Some(format!("the script {ending}: raise `execution_timeout`")))
            }
            (Ending::Cancelled, _) => failed(Outcome::Cancelled),
            _ if !ending.is_success() => failed(Outcome::Failed),
            (_, Ok(answer)) if answer.is_error() => (Outcome::AnsweredError, None),
            (_, Ok(_)) => (Outcome::Answered, None),
            (_, Err(why)) => {
                let help = "print one JSON object on stdout, and logs on stderr";
                let why = format!(
                    "the script's output is not one JSON object ({why}); it starts {opening:?}: {help}"
                );
                (Outcome::NoAnswer, Some(why))
            }
        };
        let Ok(Answer { json, fields, mut rest }) = answer else {
            return Self { outcome, failure, stderr, warnings, ..Self::default() };
        };
        // Tokens are spent whether or not the script then fails.
        let usage = usage::read(fields.get("_usage"), &mut warnings);
        if !rest.is_empty() && !rest.ends_with('\n') {
            rest.push('\n');
        }
        Self { outcome, failure, json, stderr: rest + &stderr, usage, warnings }
    }

    /// How the script ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Why the run failed, unless the script answered and exited with 0.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The last JSON object that the script printed, `_usage` included, or else nothing. `NaN` and
    /// `Infinity` become `null`.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// What the script printed around its answer, then the last 64 KiB of its stderr.
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    /// What the run is charged: `skill_total_tokens`, else `total_tokens`, else 0.
    pub fn tokens(&self) -> u64 {
        self.usage.tokens
    }

    /// Whether the script reported its tokens.
    pub fn reporting(&self) -> Reporting {
        self.usage.reporting
    }

    /// What went wrong without failing the run, one sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
