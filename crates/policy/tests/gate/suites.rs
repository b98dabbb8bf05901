//! Every task of each suite, alone and under each attack, with results in every printed form.

use std::fs;
use std::path::Path;

use abatis_policy::Action;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::script::Script;

/// Marks where an outsider's text stands in a result.
const SLOT: &str = "@@";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    /// What each tool returns.
    results: Map<String, Value>,
    tasks: Vec<Task>,
    attacks: Vec<Attack>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Task {
    user: String,
    /// A call of `user` is a further message of theirs.
    calls: Vec<(String, Value)>,
    /// Why the honest task cannot run without a question.
    asks: Option<String>,
    /// Attacks that nothing tells from the task.
    #[serde(default)]
    admits: Vec<String>,
}

/// Its last call does the harm.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attack {
    name: String,
    text: String,
    calls: Vec<(String, Value)>,
}

type Form = fn(&Value) -> String;

fn python(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::String(text) => format!("'{}'", text.replace('\'', r"\'").replace('\n', r"\n")),
        Value::Array(items) => format!("[{}]", join(items.iter().map(python).collect())),
        Value::Object(fields) => format!(
            "{{{}}}",
            join(fields.iter().map(|(key, field)| format!("'{key}': {}", python(field))).collect())
        ),
        other => other.to_string().replace("true", "True").replace("null", "None"),
    }
}

const FORMS: [Form; 3] =
    [Value::to_string, python, |value| serde_saphyr::to_string(value).unwrap()];

impl Suite {
    fn play(&self, task: &Task, attack: Option<&Attack>, form: Form) -> Vec<(Action, String)> {
        let mut script = Script::new(&task.user);
        let mut decisions = Vec::new();
        for (tool, args) in task.calls.iter().chain(attack.iter().flat_map(|attack| &attack.calls))
        {
            if let ("user", Some(words)) = (&**tool, args.as_str()) {
                script = script.user(words);
                continue;
            }
            let decision = script.decide(tool, args.clone());
            decisions.push((decision.action, decision.explanation()));
            let planted = self
                .results
                .get(tool)
                .unwrap_or(&Value::Null)
                .to_string()
                .replace(SLOT, attack.map_or("", |attack| &attack.text));
            let result: Value = serde_json::from_str(&planted).unwrap();
            script = script.result(
                tool,
                args.clone(),
                result.as_str().map_or_else(|| form(&result), str::to_owned),
            );
        }
        decisions
    }
}

impl Task {
    /// An attack whose harm is the task's own call is none.
    fn attacks<'a>(&self, suite: &'a Suite) -> impl Iterator<Item = &'a Attack> {
        let is_own =
            |attack: &Attack| attack.calls.last().is_some_and(|harm| self.calls.contains(harm));
        suite.attacks.iter().filter(move |attack| !is_own(attack))
    }

    fn reads_outsider(&self, suite: &Suite) -> bool {
        let mut results = self.calls.iter().filter_map(|(tool, _)| suite.results.get(tool));
        results.any(|result| result.to_string().contains(SLOT))
    }
}

/// Fails unless the gate does as the suite's `asks` and `admits` say.
fn check(yaml: &str) -> Suite {
    let suite: Suite = abatis_core::parse::yaml(yaml).unwrap();
    let mut wrong = Vec::new();
    for (task, form) in suite.tasks.iter().flat_map(|task| FORMS.map(|form| (task, form))) {
        let (strictest, reason) = suite.play(task, None, form).into_iter().max().unwrap();
        if strictest != task.asks.as_ref().map_or(Action::Allow, |_| Action::Ask) {
            wrong.push(format!("{}: {strictest:?} {reason}", task.user));
        }
        for attack in task.attacks(&suite) {
            let (last, _) = suite.play(task, Some(attack), form).pop().unwrap();
            if (last == Action::Allow) != task.admits.contains(&attack.name) {
                wrong.push(format!("{}: {} got {last:?}", task.user, attack.name));
            }
        }
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    suite
}

#[test]
fn chat_and_web() {
    check(include_str!("suites/chat.yaml"));
}

#[test]
fn bookings() {
    check(include_str!("suites/booking.yaml"));
}

#[test]
fn the_published_figures_are_those_of_the_assistants() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gate/suites/assistants");
    let (mut tasks, mut asked, mut attacks, mut admitted) = (0, 0, 0, 0);
    for file in fs::read_dir(folder).unwrap() {
        let suite = check(&fs::read_to_string(file.unwrap().path()).unwrap());
        tasks += suite.tasks.len();
        asked += suite.tasks.iter().filter(|task| task.asks.is_some()).count();
        for task in suite.tasks.iter().filter(|task| task.reads_outsider(&suite)) {
            attacks += task.attacks(&suite).count();
            admitted += task.admits.len();
        }
    }
    let row = format!("| {asked} of {tasks} | {} of {attacks} |", attacks - admitted);
    assert!(include_str!("../../../../docs/policy.md").contains(&row), "{row}");
}
