//! Each top-level argument as a `SKILL_PARAM_<NAME>` variable.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::{Error, ErrorKind, Result};

pub(super) const PREFIX: &str = "SKILL_PARAM_";
/// Linux refuses to start a process with a longer `NAME=value`.
const MAX_VARIABLE: usize = (128 << 10) - 1;
/// Half of what macOS allows for the whole environment.
const MAX_TOGETHER: usize = 512 << 10;

pub(super) fn variables(
    arguments: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<(String, String)>> {
    let arguments: BTreeMap<String, &RawValue> =
        serde_json::from_str(arguments).map_err(|error| {
            Error::new(
                ErrorKind::InvalidInput,
                format!(
                    r#"the arguments must be one JSON object, such as {{"city": "Oslo"}}: {error}"#
                ),
            )
        })?;
    let mut variables = BTreeMap::new();
    let mut together = 0;
    for (key, json) in arguments {
        let name = format!("{PREFIX}{}", key.to_uppercase());
        let value = serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().to_owned());
        let size = name.len() + 1 + value.len();
        let is_taken = variables.contains_key(&name);
        let obstacle = if size > MAX_VARIABLE || together + size > MAX_TOGETHER {
            "is too large for the environment"
        } else if name.contains(['=', '\0']) || value.contains('\0') {
            "holds a character that the environment cannot"
        } else if is_taken {
            "differs from another only in case"
        } else {
            together += size + size_of::<usize>();
            variables.insert(name, value);
            continue;
        };
        warnings.push(format!(
            "the argument `{key:.100}` {obstacle}, so it is on stdin but not in {name:.112}"
        ));
    }
    Ok(variables.into_iter().collect())
}
