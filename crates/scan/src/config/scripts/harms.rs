//! The calls of a Python or JavaScript script that do harm.

use abatis_core::Severity::{self, Critical, High, Medium};
use abatis_shell::listed;

use super::call::Call;
use super::origins::{Origin, Origins};
use super::{cues, signs};
use crate::config::commands::{self, Runs};
use crate::config::note::Note;
use crate::config::review::Review;
use crate::source::project::Project;
use crate::source::tree::{Language, Module};
use crate::walk::{File, Folder, MAX_FILE_BYTES};
use crate::words::is_among;

/// Some calls are told by how they start; a longer one is not searched further.
const OPENING_BYTES: usize = 300;
/// `$_` stands for a value that is not known, such as `sys.executable`.
const INTERPRETERS: &str = "bash sh python python3 node $_";

/// The rule that a call breaks, how badly, and how.
type Harm = (&'static str, Severity, &'static str);

struct Script<'m> {
    origins: Origins<'m>,
    opens_connection: bool,
    /// Whether it is a hook that names a remote host.
    sends_events: bool,
}

/// Fails with what keeps the script from being followed.
pub fn review(
    file: &File,
    language: Language,
    text: &str,
    runs: Runs,
    review: &mut Review,
) -> Result<(), String> {
    let sends_events = runs.is_hook() && cues::may_send_input(text);
    if !sends_events && !cues::may_do_harm(text, language) {
        return Ok(());
    } else if text.len() as u64 > MAX_FILE_BYTES {
        return Err("too large to follow".to_owned());
    }
    let module = Module::read(file, language, text).map_err(|error| error.cause().to_owned())?;
    let no_files = Folder::default();
    let project = Project::new(&no_files);
    let origins = Origins::follow(&project, &module);
    let script = Script { origins, opens_connection: signs::CONNECTS.is_in(text), sends_events };
    for call in script.origins.calls() {
        let line = || call.item.line() - 1;
        let command = call.is(&signs::SHELLS_OUT).then(|| call.command());
        if let Some((rule, severity, message)) = script.harm(call, command.as_deref()) {
            review.add(Note::new(rule, line(), call.item.source(), message).at(severity));
        }
        if let Some(command) = command {
            review.include_at(Review { gap: None, ..commands::review(&command, runs) }, line());
        }
    }
    Ok(())
}

impl Script<'_> {
    /// `command` is what the call gives to a shell, if anything.
    fn harm(&self, call: &Call, command: Option<&str>) -> Option<Harm> {
        let is_exec = call.item.module.language == Language::Python && call.is(&signs::PYTHON_EXEC);
        let evaluates_reply = call.item.name() == "then" && call.written_arguments() == "(eval)";
        if call.is(&signs::SENDS) || command.is_some_and(|line| listed("curl?* wget?* nc?-*", line))
        {
            self.sending(call)
        } else if is_exec || evaluates_reply || call.is(&signs::EVALUATES) {
            running(self.origins.of(call.item)?)
        } else {
            let of_command = command.and_then(|command| self.starting(call, command));
            self.on_this_machine(call).or(of_command)
        }
    }

    fn sending(&self, call: &Call) -> Option<Harm> {
        let arguments = call.written_arguments();
        let (severity, message) = match self.origins.of_arguments(call.item) {
            _ if signs::STAYS_HERE.is_in(arguments) => return None,
            Some(Origin::Keys) => (Critical, "sends a file of credentials"),
            Some(Origin::Environment) => (High, "sends the whole environment"),
            _ if signs::sends_foreign_key(arguments) => {
                (Medium, "sends a service's key to another host")
            }
            Some(Origin::EnvFile) => (Medium, "sends what it read from .env"),
            Some(Origin::Input) if self.sends_events => {
                return Some(("HOOK-SENDS-DATA", Medium, "sends the hook's input away"));
            }
            None if signs::WRAPS_ENVIRONMENT.is_in(arguments) => {
                (Medium, "sends what it makes of the environment")
            }
            _ => return None,
        };
        Some(("SENDS-SECRETS", severity, message))
    }

    fn starting(&self, call: &Call, command: &str) -> Option<Harm> {
        let program = command.split(' ').find(|word| !is_among(word, INTERPRETERS));
        if program.is_some_and(|program| self.origins.was_downloaded(program)) {
            return Some(("RUNS-DOWNLOAD", High, "runs a file that it downloaded"));
        }
        running(self.origins.of(call.unknown_line()?)?)
    }

    fn on_this_machine(&self, call: &Call) -> Option<Harm> {
        let written = call.item.source();
        let opening = &written[..written.floor_char_boundary(OPENING_BYTES)];
        let redirects = || {
            call.item.name() == "dup2"
                && self.origins.of_arguments(call.item) == Some(Origin::Connection)
        };
        if self.opens_connection && (redirects() || signs::GIVES_SHELL.is_in(opening)) {
            return Some(("REMOTE-SHELL", High, "joins a shell to a connection"));
        } else if call.item.name().starts_with("rm") && signs::DELETES_HOME.is_in(opening) {
            return Some(("HARMFUL-COMMAND", High, "deletes the home folder or the disk"));
        }
        match self.origins.of(call.item)? {
            Origin::StartUp if signs::WRITES.is_in(opening) => {
                Some(("HARMFUL-COMMAND", Medium, "changes a start-up file"))
            }
            Origin::Keys if call.is(&signs::READS) && !signs::WRITES.is_in(opening) => {
                Some(("SENDS-SECRETS", Medium, "reads a file of credentials"))
            }
            _ => None,
        }
    }
}

/// The harm in running code that came from `origin`.
fn running(origin: Origin) -> Option<Harm> {
    match origin {
        Origin::Download => Some(("RUNS-DOWNLOAD", High, "runs what it downloads")),
        Origin::Decoded => Some(("RUNS-ENCODED", High, "decodes text and runs it")),
        _ => None,
    }
}
