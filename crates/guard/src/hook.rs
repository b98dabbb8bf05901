//! What the guard does on each event.

use std::collections::HashSet;
use std::path::Path;
use std::time::SystemTime;

use abatis_core::{Error, text};
use abatis_policy::Action;
use serde_json::Value;

use crate::log::{self, Entry, Outcome};
use crate::payload::HookEvent;
use crate::{Answer, Guard, Host, Payload, Verdict, filter, mention, plugin};

/// How many mentions in a prompt are checked even if no such file exists.
const ALWAYS_CHECKED: usize = 100;
const LOGGED_RULES: usize = 8;
const LOGGED_CHARACTERS: usize = 500;

pub fn answer(host: &Host, mut payload: Payload) -> Answer {
    let (response, error) = (payload.tool_response.take(), payload.error.take());
    let guard = || Guard::new(host, &payload);
    match payload.hook_event_name {
        HookEvent::SessionStart => guard().start(),
        HookEvent::UserPromptSubmit => guard().on_prompt(),
        HookEvent::PreToolUse => guard().before_call(),
        HookEvent::PostToolUse => guard().after_call(response),
        HookEvent::PostToolUseFailure => guard().after_failure(error),
        HookEvent::ConfigChange => guard().on_settings_change(),
        HookEvent::Other => Answer::Silent,
    }
}

impl Guard<'_> {
    fn start(&self) -> Answer {
        let mut problems = self.configuration_problems();
        if let Some(env_file) =
            self.host.path("CLAUDE_ENV_FILE").filter(|_| self.filters_commands())
        {
            problems
                .extend(filter::install(env_file, &self.host.program, &self.places.project).err());
        }
        problems.extend(
            self.host.path("CLAUDE_PLUGIN_ROOT").and_then(|p| plugin::check_version(p).err()),
        );
        problems.extend(self.open_session().err());
        problems.extend(self.values().unreadable.iter().map(|e| e.clone().at("values not masked")));
        if problems.is_empty() {
            return Answer::Silent;
        }
        let lines: Vec<_> = problems.iter().map(|problem| format!("abatis: {problem}")).collect();
        Answer::Warn(self.values().masker.mask(&lines.join("\n")).into_owned())
    }

    fn on_prompt(&self) -> Answer {
        let attached = self.mentions();
        for path in &attached {
            let verdict = self.check_mention(path);
            self.record_verdict(&verdict, path);
            if verdict.decision == Action::Deny {
                let advice = "To speak of the file without attaching it, leave out the @.";
                return Answer::Block(format!("{}\n{advice}", verdict.reason()));
            }
        }
        self.observe_prompt(&attached);
        Answer::Silent
    }

    /// Pasted text can hold thousands of words with an @. Past the first few, only files count.
    fn mentions(&self) -> Vec<&str> {
        let (context, mut seen) = (self.context(), HashSet::new());
        let exists = |path| Path::new(&context.place().resolve(path)).exists();
        let distinct = mention::paths(&self.payload.prompt).filter(|path| seen.insert(*path));
        distinct
            .zip(0..)
            .filter(|&(path, n)| n < ALWAYS_CHECKED || exists(path))
            .map(|(path, _)| path)
            .collect()
    }

    fn before_call(&self) -> Answer {
        let verdict = self.check();
        self.record_verdict(&verdict, self.payload.subject().unwrap_or_default());
        Answer::of(verdict.decision, verdict.reason())
    }

    fn after_call(&self, mut response: Value) -> Answer {
        self.observe_result(&response);
        // The model is not shown these results, and the client keeps them as the file's content.
        if self.payload.edits_file() || !self.values().mask_within(&mut response) {
            return Answer::Silent;
        }
        let subject = self.payload.subject().unwrap_or_default();
        self.record(Outcome::Masked, Vec::new(), subject, "The result held a secret.");
        Answer::Masked(response)
    }

    fn after_failure(&self, mut error: Value) -> Answer {
        self.observe_result(&error);
        if !self.values().mask_within(&mut error) {
            return Answer::Silent;
        }
        Answer::Warn(format!(
            "abatis: a failed {} call showed the model a secret, and Claude Code lets no hook mask a \
             failure. Consider rotating it.",
            self.payload.tool_name
        ))
    }

    fn on_settings_change(&self) -> Answer {
        let file = self.payload.file_path.as_deref().filter(|_| self.payload.source != "skills");
        let Some(file) = file else { return Answer::Silent };
        let refusal = match plugin::disables_hooks(Path::new(file)) {
            Ok(false) => return Answer::Silent,
            Ok(true) => Error::new(
                format_args!("{file}: `disableAllHooks` is refused in mid-conversation"),
                "remove it, or restart Claude Code if you meant it",
            ),
            Err(error) => error,
        };
        self.record(Outcome::Deny, vec!["GUARD-DISABLE".into()], file, &refusal.to_string());
        Answer::Block(format!("abatis [GUARD-DISABLE] {refusal}"))
    }

    fn record_verdict(&self, verdict: &Verdict, subject: &str) {
        let (outcome, objections) = match verdict.decision {
            Action::Deny => (Outcome::Deny, &verdict.objections),
            Action::Ask => (Outcome::Ask, &verdict.objections),
            Action::Allow => (Outcome::Excepted, &verdict.excepted),
        };
        if let Some(first) = objections.first() {
            let rules = objections
                .iter()
                .take(LOGGED_RULES)
                .map(|objection| objection.rule.clone())
                .collect();
            self.record(outcome, rules, subject, &first.reason);
        }
    }

    fn record(&self, outcome: Outcome, rules: Vec<String>, subject: &str, reason: &str) {
        let is_trial = self.payload.session_id.as_deref() == Some(log::TRIAL_SESSION);
        if is_trial || self.loaded.settings.log == Some(false) {
            return;
        }
        let safe = |text: &str| text::shorten(&self.values().masker.mask(text), LOGGED_CHARACTERS);
        let entry = Entry {
            version: log::FORMAT_VERSION,
            time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            session: safe(self.payload.session_id.as_deref().unwrap_or_default()),
            project: safe(&self.places.project.to_string_lossy()),
            tool: safe(&self.payload.tool_name),
            outcome,
            rules,
            subject: safe(subject),
            reason: safe(reason),
        };
        // The decision stands whether or not it can be logged. `abatis doctor` reports the cause.
        let _ = log::append(&self.places.state(), &entry);
    }
}
