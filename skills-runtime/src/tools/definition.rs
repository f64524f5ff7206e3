//! What a model is told of each tool.

use serde_json::Value;
use skills_core::hosts::LARGE_RESULT;
use skills_core::render;
use skills_core::tables::{At, TreeCell};
use skills_core::wording::{HINTS, Tool};

use super::Tools;

/// One tool, as a model is told of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    name: String,
    title: &'static str,
    description: String,
    input_schema: String,
    always_load: bool,
}

impl Definition {
    /// Its name, with any `tool_prefix`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its description.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The JSON Schema of its arguments, as JSON text.
    pub fn input_schema(&self) -> &str {
        &self.input_schema
    }

    /// Whether it asks hosts to show it from the start: the `always_load` setting.
    pub fn is_always_loaded(&self) -> bool {
        self.always_load
    }

    /// Its whole entry in MCP's `tools/list` as JSON text, with the annotations and the `_meta`
    /// that ask hosts not to defer the tool or cut its results.
    pub fn to_json(&self) -> String {
        let Self { name, title, input_schema, .. } = self;
        let description = Value::from(self.description.as_str());
        let always_load = if self.always_load { r#""anthropic/alwaysLoad":true,"# } else { "" };
        format!(
            r#"{{"name":"{name}","title":"{title}","description":{description},"inputSchema":{input_schema},"annotations":{HINTS},"_meta":{{{always_load}"anthropic/maxResultSizeChars":{LARGE_RESULT}}}}}"#
        )
    }
}

impl Tools {
    /// `read_skill`, and `search_skills` unless the description has a line for each skill.
    pub fn definitions(&self) -> Vec<Definition> {
        self.wording().tools().iter().map(|&tool| self.definition(tool)).collect()
    }

    pub(crate) fn definition(&self, tool: Tool) -> Definition {
        let catalog = self.catalog.get();
        let wording = catalog.wording();
        Definition {
            name: render(|text| wording.tool_name(text, tool)),
            title: tool.title(),
            description: match tool {
                Tool::Read => self
                    .described_anew()
                    .map_or_else(|| catalog.tool_description().to_owned(), |(_, text)| text),
                Tool::Search => render(|text| wording.search_description(text)),
            },
            input_schema: render(|text| wording.input_schema(text, tool)),
            always_load: catalog.lead().flag(At::tree(TreeCell::AlwaysLoad)),
        }
    }
}
