//! The server's list of tools, held against its pins.

use abatis_core::Result;
use abatis_policy::Catalog;
use serde_json::{Value, json};

use super::{Effect, Proxy};
use crate::message::INTERNAL_ERROR;

impl Proxy {
    /// Whether the client may have the list.
    pub(super) fn on_tool_list(&mut self, id: &Value, result: Option<Value>) -> Result<bool> {
        let Some(result) = result else {
            let cause = "the server's tool list cannot be read, so it cannot be checked";
            self.reject(id, INTERNAL_ERROR, cause);
            return Ok(false);
        };
        let Some(tools) = result["tools"].as_array() else { return Ok(true) };
        let changes = self.pins.compare(&self.server_name, tools, self.first_sight)?;
        self.first_sight &= result["nextCursor"].is_string();
        // One by one, so that a tool with no name does not cost the others their hints.
        for catalog in tools.iter().flat_map(|tool| Catalog::from_json(&json!([tool]))) {
            self.gate.catalog.extend(catalog);
        }

        let is_listed = |name: &String| tools.iter().any(|tool| tool["name"] == *name);
        self.changed.retain(|name| !is_listed(name));
        self.changed.extend(changes.changed);
        self.added.retain(|name| !is_listed(name));
        if !changes.added.is_empty() {
            self.on_added(changes.added, tools)?;
        }
        if self.changed.is_empty() {
            return Ok(true);
        }
        let (notice, enforces) = (self.change_notice(), self.gate.policy.enforces());
        self.effects.push(Effect::Log(json!({"type": "tools_changed", "tools": self.changed})));
        self.effects.push(Effect::Note(notice.clone()));
        if enforces {
            self.reject(id, INTERNAL_ERROR, &notice);
        }
        Ok(!enforces)
    }

    /// The model reads a new tool's description, and nobody has vouched for it.
    fn on_added(&mut self, names: Vec<String>, tools: &[Value]) -> Result<()> {
        let new = tools.iter().filter(|tool| names.iter().any(|name| tool["name"] == *name));
        self.on_content(new.map(Value::to_string).collect())?;
        self.effects.push(Effect::Note(format!("new tools need approval: {}", names.join(", "))));
        self.added.extend(names);
        Ok(())
    }

    /// Names only: the new wording must not reach the model.
    pub(super) fn change_notice(&self) -> String {
        format!(
            "The definition of {} changed after it was pinned, so this server is stopped. \
             The user can see the difference with `abatis mcp pins`.",
            self.changed.join(", ")
        )
    }
}
