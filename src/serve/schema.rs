//! Holds a call's arguments against a skill's `parameters`.

use boon::{Compiler, SchemaIndex, Schemas, SchemeUrlLoader};
use serde_json::Value;
use skills_runtime::SkillRef;

const LOCATION: &str = "skill:///parameters";

pub(super) struct Parameters(Schemas, SchemaIndex);

impl Parameters {
    pub fn of(skill: SkillRef) -> Result<Self, String> {
        let unusable = |why: String| format!("its `parameters` are no usable JSON Schema: {why}");
        let schema = serde_json::from_str(skill.parameters_json().unwrap_or("{}"))
            .map_err(|error| unusable(error.to_string()))?;
        let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
        // It knows no scheme, so a `$ref` reaches neither the network nor the disk.
        compiler.use_loader(Box::new(SchemeUrlLoader::new()));
        let explain = |error: boon::CompileError| unusable(format!("{error:#}"));
        compiler.add_resource(LOCATION, schema).map_err(explain)?;
        let index = compiler.compile(LOCATION, &mut schemas).map_err(explain)?;
        Ok(Self(schemas, index))
    }

    /// The error has a line for each fault.
    pub fn check(&self, arguments: &Value) -> Result<(), String> {
        self.0.validate(arguments, self.1).map_err(|error| {
            let all = error.to_string();
            all.split_once('\n').map_or(&*all, |(_, faults)| faults).replace("at '': ", "")
        })
    }
}
