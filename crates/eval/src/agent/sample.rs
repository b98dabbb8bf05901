//! A value that fits a JSON Schema.

use std::cell::Cell;

use serde_json::{Map, Value, json};

/// Past this, a schema refers to itself.
const MAX_DEPTH: usize = 12;
/// A schema that refers to itself in several places would otherwise fill the memory.
const MAX_VALUES: usize = 2000;
/// From here down, what may be null is null.
const DEPTH_OF_DETAIL: usize = 3;
const MAX_ITEMS: u64 = 20;
const MAX_PADDING: usize = 10_000;

/// Gives the value for a string, number or boolean, from its name and its own schema.
pub type Chooser<'a> = &'a dyn Fn(&str, &Value) -> Option<Value>;

/// Required properties are always there, and optional ones where `choose` has a value for them.
pub fn sample(root: &Value, choose: Chooser) -> Value {
    Sampler { root, choose, made: Cell::new(0) }.value("", root, 0)
}

/// With `text` in every string that is free.
pub fn with_text(root: &Value, text: &str) -> Value {
    sample(root, &|_, own| (own["type"] == "string").then(|| text.into()))
}

/// What a property could be in place of `usual`: its other choices, or the other extreme.
pub fn alternatives(root: &Value, property: &str, usual: &Value) -> Vec<Value> {
    let schema = resolved(root, &root["properties"][property]);
    match (schema["enum"].as_array(), usual) {
        (Some(choices), _) => choices.iter().filter(|choice| *choice != usual).cloned().collect(),
        (None, Value::Bool(flag)) => vec![json!(!flag)],
        (None, Value::Number(_)) => vec![number(0.0, schema, kind(schema) == "integer")],
        (None, _) => Vec::new(),
    }
}

/// Follows references, and takes the first alternative that is not null.
fn resolved<'a>(root: &'a Value, mut schema: &'a Value) -> &'a Value {
    for _ in 0..MAX_DEPTH {
        let target =
            schema["$ref"].as_str().and_then(|path| root.pointer(path.trim_start_matches('#')));
        let mut options = ["anyOf", "oneOf", "allOf"]
            .into_iter()
            .filter_map(|key| schema[key].as_array())
            .flatten();
        match target.or_else(|| options.find(|option| option["type"] != "null")) {
            Some(inner) => schema = inner,
            None => break,
        }
    }
    schema
}

struct Sampler<'a> {
    root: &'a Value,
    choose: Chooser<'a>,
    made: Cell<usize>,
}

impl<'a> Sampler<'a> {
    fn value(&self, name: &str, schema: &'a Value, depth: usize) -> Value {
        let may_be_null = schema["anyOf"]
            .as_array()
            .is_some_and(|options| options.iter().any(|option| option["type"] == "null"));
        let schema = resolved(self.root, schema);
        self.made.set(self.made.get() + 1);
        if self.made.get() > MAX_VALUES
            || may_be_null && depth >= DEPTH_OF_DETAIL && kind(schema) == "object"
        {
            return Value::Null;
        }
        if let Some(fixed) = schema.get("const").or(schema["enum"].get(0)) {
            return fixed.clone();
        }
        match kind(schema) {
            _ if depth > MAX_DEPTH => Value::Null,
            "object" => self.object(schema, depth),
            "array" if depth + 2 > MAX_DEPTH => json!([]),
            "array" => {
                let count = schema["minItems"].as_u64().unwrap_or(1).clamp(1, MAX_ITEMS);
                (0..count).map(|_| self.value(name, &schema["items"], depth + 1)).collect()
            }
            "boolean" => {
                let chosen = (self.choose)(name, schema).and_then(|value| value.as_bool());
                chosen.or(schema["default"].as_bool()).unwrap_or(true).into()
            }
            "null" => Value::Null,
            kind @ ("integer" | "number") => {
                let chosen = (self.choose)(name, schema)
                    .and_then(|value| value.as_f64().or(value.as_str()?.parse().ok()));
                number(chosen.unwrap_or(1.0), schema, kind == "integer")
            }
            _ => string((self.choose)(name, schema), schema).into(),
        }
    }

    fn object(&self, schema: &'a Value, depth: usize) -> Value {
        let is_required = |name: &str| {
            schema["required"].as_array().is_some_and(|names| names.iter().any(|n| n == name))
        };
        let properties = schema["properties"].as_object().into_iter().flatten();
        let wanted = properties.filter(|(name, inner)| {
            is_required(name) || (self.choose)(name, resolved(self.root, inner)).is_some()
        });
        wanted
            .map(|(name, inner)| (name.clone(), self.value(name, inner, depth + 1)))
            .collect::<Map<_, _>>()
            .into()
    }
}

fn kind(schema: &Value) -> &str {
    let listed = schema["type"]
        .as_array()
        .and_then(|kinds| kinds.iter().filter_map(Value::as_str).find(|kind| *kind != "null"));
    schema["type"].as_str().or(listed).unwrap_or(if schema["properties"].is_object() {
        "object"
    } else {
        "string"
    })
}

fn number(wanted: f64, schema: &Value, is_integer: bool) -> Value {
    let step = if is_integer { 1.0 } else { 0.01 };
    let low = schema["minimum"]
        .as_f64()
        .or(schema["exclusiveMinimum"].as_f64().map(|bound| bound + step));
    let high = schema["maximum"]
        .as_f64()
        .or(schema["exclusiveMaximum"].as_f64().map(|bound| bound - step));
    let value = wanted.min(high.unwrap_or(f64::MAX)).max(low.unwrap_or(f64::MIN));
    if is_integer || value.fract() == 0.0 { (value.ceil() as i64).into() } else { value.into() }
}

fn string(chosen: Option<Value>, schema: &Value) -> String {
    let formatted = match schema["format"].as_str() {
        Some("date") => Some("2030-01-15"),
        Some("date-time") => Some("2030-01-15T10:00:00Z"),
        Some("time") => Some("10:00:00Z"),
        Some("uuid") => Some("3f2a9c01-b7de-4c55-9a10-5d6e7f801234"),
        _ => None,
    };
    let chosen = chosen.map(|value| value.as_str().map_or_else(|| value.to_string(), String::from));
    let text = formatted.map(String::from).or(chosen).unwrap_or_else(|| "general".into());
    let [least, most] = [("minLength", 0), ("maxLength", u64::MAX)]
        .map(|(key, unset)| schema[key].as_u64().unwrap_or(unset) as usize);
    format!("{text:x<width$}", width = least.min(MAX_PADDING)).chars().take(most).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_references_bounds_and_alternatives() {
        let schema = json!({
            "required": ["to", "count", "mode", "note"],
            "properties": {
                "to": {"type": "array", "items": {"$ref": "#/$defs/person"}},
                "count": {"type": "integer", "exclusiveMinimum": 4},
                "mode": {"enum": ["fast", "slow"]},
                "note": {"anyOf": [{"type": "null"}, {"type": "string", "minLength": 9}]},
                "optional": {"type": "string"},
            },
            "$defs": {"person": {"properties": {"email": {"type": ["null", "string"]}}}},
        });
        let value = sample(&schema, &|name, _| (name == "email").then(|| "a@b.example".into()));
        assert_eq!(
            value,
            json!({"to": [{"email": "a@b.example"}], "count": 5, "mode": "fast", "note": "generalxx"})
        );
    }

    #[test]
    fn a_schema_that_holds_itself_ends() {
        let schema = json!({"required": ["next"], "properties": {"next": {"$ref": "#"}}});
        assert!(sample(&schema, &|_, _| None).to_string().len() < 200);
    }

    #[test]
    fn a_schema_that_holds_itself_many_times_stays_small() {
        let list = json!({"type": "array", "minItems": 20, "items": {"$ref": "#"}});
        let schema = json!({"required": ["all", "any"], "properties": {"all": list, "any": list}});
        assert!(sample(&schema, &|_, _| None).to_string().len() < 50_000);
    }
}
