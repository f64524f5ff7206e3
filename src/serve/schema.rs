//! Holds a call's arguments against a skill's `parameters`.

use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{ValidationError, Validator};
use serde_json::Value;
use skills_runtime::SkillRef;

const MAX_FAULTS: usize = 20;

pub(super) struct Parameters(Validator);

impl Parameters {
    pub fn of(skill: SkillRef) -> Result<Self, String> {
        let unusable = |why: String| format!("its `parameters` are no usable JSON Schema: {why}");
        let schema: Value = serde_json::from_str(skill.parameters_json().unwrap_or("{}"))
            .map_err(|error| unusable(error.to_string()))?;
        // The library is built without its resolvers, so a `$ref` reaches neither the network nor the disk.
        jsonschema::validator_for(&schema).map(Self).map_err(|error| unusable(error.to_string()))
    }

    /// The error has a line for each fault.
    pub fn check(&self, arguments: &Value) -> Result<(), String> {
        let line = |error: ValidationError| {
            let fault = match error.kind() {
                ValidationErrorKind::Required { property } => {
                    format!("missing properties '{}'", property.as_str().unwrap_or_default())
                }
                ValidationErrorKind::Type { kind: TypeKind::Single(wanted) } => {
                    format!("want {wanted}")
                }
                // Otherwise it would repeat the value, which may be large.
                _ => error.masked().to_string(),
            };
            match error.instance_path().as_str() {
                "" => format!("- {fault}"),
                path => format!("- at '{path}': {fault}"),
            }
        };
        let faults: Vec<_> = self.0.iter_errors(arguments).take(MAX_FAULTS).map(line).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
    }
}
