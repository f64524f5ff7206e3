//! An agent loop with no MCP, in the shape of a chat completions API. Each request goes to stdout and
//! the model's message comes from stdin, so you can play the model: `cargo run -p acme-agent`.

use serde_json::{Value, json};
use skills_runtime::tools::Tools;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn answer(task: &str, mut model: impl FnMut(&Value) -> Result<Value>) -> Result<String> {
    let tools = Tools::new(&acme_runbooks::SKILLS);
    let mut offered = Vec::new();
    for tool in tools.definitions() {
        let parameters: Value = serde_json::from_str(tool.input_schema())?;
        let function = json!({"name": tool.name(), "description": tool.description(), "parameters": parameters});
        offered.push(json!({"type": "function", "function": function}));
    }
    let system = tools.instructions("You run Acme's services.");
    let mut messages = vec![
        json!({"role": "system", "content": system}),
        json!({"role": "user", "content": task}),
    ];
    loop {
        let message = model(&json!({"messages": messages, "tools": offered}))?;
        messages.push(message.clone());
        let Some(calls) = message["tool_calls"].as_array() else {
            return Ok(message["content"].as_str().unwrap_or_default().into());
        };
        for call in calls {
            let [name, arguments] =
                ["name", "arguments"].map(|key| call["function"][key].as_str().unwrap_or_default());
            // `None` is where your own tools go.
            let text = tools
                .call(name, arguments)
                .map_or("No tool has this name.".into(), |reply| reply.text().to_owned());
            messages.push(json!({"role": "tool", "tool_call_id": call["id"], "content": text}));
        }
    }
}

fn main() -> Result<()> {
    let mut lines = std::io::stdin().lines();
    let reply = answer("Roll the last deploy back.", |request| {
        println!("{request}");
        Ok(serde_json::from_str(&lines.next().ok_or("the model is silent")??)?)
    });
    println!("{}", reply?);
    Ok(())
}

#[test]
fn a_model_that_calls_the_tool_gets_the_skill() -> Result<()> {
    let function = json!({"name": "read_skill", "arguments": r#"{"skill_name": "acme-deploy"}"#});
    let echoed = answer("Deploy.", |request| {
        Ok(request["messages"]
            .get(3)
            .cloned()
            .unwrap_or(json!({"tool_calls": [{"id": "1", "function": function}]})))
    })?;
    assert!(echoed.contains("name: acme-deploy"));
    Ok(())
}
