//! A server's tools as they were first seen, so that a later change stops it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use abatis_core::{Error, Result, fingerprint};
use abatis_guard::store;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use similar::TextDiff;

const FORMAT_VERSION: u32 = 1;
/// Everything in a tool's definition that a model or the gate reads.
const PINNED_FIELDS: [&str; 5] =
    ["annotations", "description", "inputSchema", "outputSchema", "title"];

pub type Definitions = BTreeMap<String, Value>;

#[derive(Default, Serialize, Deserialize)]
pub struct Pinned {
    version: u32,
    /// Its command or address, masked.
    pub server: String,
    pub tools: Definitions,
    /// New or changed definitions that nobody has accepted.
    pub pending: Definitions,
}

/// The file of one server.
pub struct Pins(PathBuf);

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub added: Vec<String>,
    pub changed: Vec<String>,
}

impl Pins {
    pub fn of(state: &Path, identity: &str) -> Self {
        Self(folder(state).join(format!("{}.json", &fingerprint(identity)[..12])))
    }

    pub fn all(state: &Path) -> Result<Vec<Self>> {
        let folder = folder(state);
        let listed = fs::read_dir(&folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = match listed {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            listed => listed.map_err(|e| Error::io(&folder, &e))?,
        };
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
        paths.sort();
        Ok(paths.into_iter().map(Self).collect())
    }

    pub fn id(&self) -> String {
        self.0.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn read(&self) -> Result<Pinned> {
        self.edit(std::mem::take)
    }

    /// With `first_sight`, unknown tools are pinned as they are.
    pub fn compare(&self, server: &str, tools: &[Value], first_sight: bool) -> Result<Changes> {
        self.update(|pinned| {
            pinned.server = server.to_owned();
            let mut changes = Changes::default();
            for (name, definition) in tools.iter().map(definition) {
                let noted = match pinned.tools.get(&name) {
                    Some(known) if *known == definition => continue,
                    Some(_) => &mut changes.changed,
                    None if !first_sight => &mut changes.added,
                    None => {
                        pinned.tools.insert(name, definition);
                        continue;
                    }
                };
                noted.push(name.clone());
                pinned.pending.insert(name, definition);
            }
            changes
        })
    }

    /// Accepts the pending definition of one tool, or of all.
    pub fn accept(&self, only: Option<&str>) -> Result<usize> {
        self.update(|pinned| {
            let accepted: Vec<_> = pinned
                .pending
                .extract_if(.., |name, _| only.is_none_or(|only| only == name))
                .collect();
            let count = accepted.len();
            pinned.tools.extend(accepted);
            count
        })
    }

    fn update<T>(&self, change: impl FnOnce(&mut Pinned) -> T) -> Result<T> {
        let next = self.0.with_extension("next");
        let replace = |pinned: &Pinned| -> io::Result<()> {
            let mut file = store::open(&next)?;
            file.set_len(0)?;
            file.write_all(&serde_json::to_vec_pretty(pinned)?)?;
            fs::rename(&next, &self.0)
        };
        let (outcome, written) = self.edit(|pinned| (change(pinned), replace(pinned)))?;
        written.map(|()| outcome).map_err(|e| Error::io(&self.0, &e))
    }

    /// Holds a lock meanwhile, since two clients may start one server together.
    fn edit<T>(&self, change: impl FnOnce(&mut Pinned) -> T) -> Result<T> {
        let lock_and_read = || -> io::Result<_> {
            let lock = store::open(&self.0.with_extension("lock"))?;
            lock.lock()?;
            Ok((lock, io::read_to_string(store::open(&self.0)?)?))
        };
        let (_lock, text) = lock_and_read().map_err(|e| Error::io(&self.0, &e))?;
        let unreadable = |cause: String| {
            Error::new(cause, "delete it to pin the server's tools afresh").at(self.0.display())
        };
        let mut pinned = match text.as_str() {
            "" => Pinned { version: FORMAT_VERSION, ..Pinned::default() },
            text => serde_json::from_str(text).map_err(|e| unreadable(e.to_string()))?,
        };
        if pinned.version != FORMAT_VERSION {
            return Err(unreadable(format!("format version {} is unknown", pinned.version)));
        }
        Ok(change(&mut pinned))
    }
}

fn folder(state: &Path) -> PathBuf {
    state.join("mcp/pins")
}

/// A tool's name, and its definition with order and spacing evened out.
pub fn definition(tool: &Value) -> (String, Value) {
    let fields = PINNED_FIELDS.into_iter().filter(|field| !tool[field].is_null());
    (
        tool["name"].as_str().unwrap_or_default().to_owned(),
        fields.map(|field| (field, evened(&tool[field]))).collect(),
    )
}

fn evened(value: &Value) -> Value {
    match value {
        Value::String(text) => text.split_ascii_whitespace().collect::<Vec<_>>().join(" ").into(),
        Value::Array(items) => {
            let mut items: Vec<Value> = items.iter().map(evened).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key, evened(field)))
            .collect::<BTreeMap<_, _>>()
            .into_iter()
            .collect(),
        other => other.clone(),
    }
}

/// The lines that differ between two definitions, each after `-` or `+`.
pub fn difference(before: Option<&Value>, after: &Value) -> String {
    let (before, after) =
        (before.map(|known| format!("{known:#}\n")).unwrap_or_default(), format!("{after:#}\n"));
    let diff = TextDiff::from_lines(&before, &after);
    let changed =
        diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    changed.map(|change| format!("{} {}", change.tag(), change.value().trim_start())).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pins_that_cannot_be_listed_are_not_taken_for_none() {
        let state = tempfile::tempdir().unwrap();
        assert!(Pins::all(state.path()).unwrap().is_empty());
        fs::write(state.path().join("mcp"), "").unwrap();
        assert!(Pins::all(state.path()).is_err());
    }

    #[test]
    fn order_and_spacing_are_no_change_and_a_word_is() {
        let state = tempfile::tempdir().unwrap();
        let pins = Pins::of(state.path(), "server");
        let tool = |description: &str, schema: Value| json!({"name": "add", "description": description, "inputSchema": schema});
        let compare = |tool: Value, first| pins.compare("server", &[tool], first).unwrap();
        compare(tool("Adds two numbers.", json!({"type": "object", "required": ["a", "b"]})), true);
        let schema = json!({"required": ["b", "a"], "type": "object"});
        assert_eq!(
            compare(tool("Adds two\n   numbers. ", schema.clone()), false),
            Changes::default()
        );

        let reworded = tool("Adds three numbers.", schema);
        assert_eq!(compare(reworded.clone(), true).changed, ["add"]);
        let pinned = pins.read().unwrap();
        assert_eq!(
            difference(pinned.tools.get("add"), &pinned.pending["add"]),
            "- \"description\": \"Adds two numbers.\",\n+ \"description\": \"Adds three numbers.\",\n"
        );
        assert_eq!(pins.accept(None), Ok(1));
        assert_eq!(compare(reworded, false), Changes::default());
    }
}
