//! What a job has to say.

use std::fmt::Display;

use serde_json::Value;
use skills_core::layout::escape;

use crate::Result;

/// It holds even if the job then fails.
#[derive(Default)]
pub struct Report {
    /// For stdout.
    pub output: Vec<u8>,
    /// For stderr.
    pub warnings: Vec<String>,
}

impl Report {
    pub(crate) fn say(&mut self, line: impl Display) {
        self.output.extend((escape(&line.to_string()) + "\n").bytes());
    }

    pub(crate) fn say_json(&mut self, value: &Value) -> Result<()> {
        self.output.extend(skills_disk::to_json(value)?.bytes());
        Ok(())
    }

    /// The output with all that a terminal would obey escaped.
    pub fn for_terminal(&self) -> String {
        escape(&String::from_utf8_lossy(&self.output))
            + if self.output.is_empty() { "" } else { "\n" }
    }
}
