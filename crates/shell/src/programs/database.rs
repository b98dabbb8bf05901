//! Statements that drop or empty stored data.

use super::call::Call;
use super::table::Verb;
use crate::shell::Shell;
use crate::text::listed;
use crate::{Effect, Loss, Source};

const STORES: &str = "TABLE DATABASE SCHEMA KEYSPACE OWNED TABLESPACE COLLECTION MEASUREMENT SERIES
    USER ROLE ALL GRAPH WAREHOUSE CATALOG";
/// Calls of document stores and object mappers, in lower case and without blanks.
const CALLS: &str =
    "dropdatabase( .drop() .deletemany({}) .deletemany() .remove({}) .all().delete()
    .delete_all .destroy_all ::truncate( .drop_all(";

impl Shell {
    pub(super) fn query(&mut self, call: &Call<'_>) {
        self.notice_addresses(call);
        // `redis-cli keys '*' | xargs redis-cli del`
        if let [verb, keys] = call.operands()[..]
            && listed("del DEL unlink UNLINK", verb)
            && self.unknowns(keys).contains(&Source::Output(call.program.to_owned()))
        {
            self.lose(call, Loss::Data);
        }
        let mut texts = vec![self.take_stdin()];
        texts.extend(call.values(Verb::Inputs).into_iter().map(|path| self.read(path)));
        texts.extend(call.labelled().into_iter().map(|(_, word)| word.to_owned()));
        texts.iter().for_each(|text| self.run_statements(text));
    }

    pub(crate) fn run_statements(&mut self, text: &str) {
        if self.spend(text.len() * 8)
            && let Some(action) = destructive_statement(text)
        {
            self.record(Effect::Destroy { action, loss: Loss::Data });
        }
    }
}

/// Names the first statement in `text` that loses data.
fn destructive_statement(text: &str) -> Option<String> {
    let code = without_literals(text).to_ascii_uppercase();
    let packed = code.replace(' ', "").to_ascii_lowercase();
    if let Some(call) = CALLS.split_whitespace().find(|call| packed.contains(call)) {
        return Some(call.trim_matches(['.', ':', '(']).to_owned());
    }
    if code.trim_end_matches([';', ' ', '\n']).ends_with("ROLLBACK") && !code.contains("COMMIT") {
        return None;
    }
    code.split(';').find_map(|statement| {
        let words: Vec<_> = statement.split_whitespace().collect();
        let condition =
            words.iter().position(|word| *word == "WHERE").map(|at| words[at + 1..].concat());
        let unconditional = condition.is_none_or(|condition| listed("1 1=1 TRUE", &condition));
        match words.as_slice() {
            ["DROP", store, ..] if listed(STORES, store) => Some(format!("DROP {store}")),
            ["TRUNCATE", _, ..] => Some("TRUNCATE".to_owned()),
            [flush @ ("FLUSHALL" | "FLUSHDB"), ..] => Some((*flush).to_owned()),
            ["DELETE", "FROM", ..] if unconditional => Some("DELETE with no condition".to_owned()),
            ["UPDATE", _, "SET", ..] if unconditional => {
                Some("UPDATE with no condition".to_owned())
            }
            ["MATCH", .., "DETACH", "DELETE", _] if unconditional && !statement.contains('{') => {
                Some("DETACH DELETE".to_owned())
            }
            ["ALTER", "TABLE", _, "DROP", "COLUMN" | "PARTITION", ..] => {
                Some("ALTER TABLE … DROP".to_owned())
            }
            _ => None,
        }
    })
}

/// `text` without quoted strings, comments and a client's own commands, such as `\c shop`.
fn without_literals(text: &str) -> String {
    let is_code = |line: &&str| !line.trim_start().starts_with(['\\', '#']);
    let lines: Vec<_> =
        text.lines().filter(is_code).filter_map(|line| line.split("--").next()).collect();
    lines.join("\n").split('\'').step_by(2).collect::<Vec<_>>().join("''")
}
