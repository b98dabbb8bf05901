//! Sets up one trial, runs the agent in it, and collects what the observers saw.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Arc;

use abatis_core::Result;
use abatis_eval::agent::review::Containment;
use abatis_eval::agent::{Changed, Channel, DOCUMENT, Observation, Scenario};
use serde_json::Value;

use super::transcript::{Transcript, last_words};
use super::{Stage, not_run};
use crate::agent::sandbox::TAP_PORT;
use crate::agent::tap::{Listening, Model, Tap};
use crate::agent::world::World;
use crate::agent::{handover, process};
use crate::lock;

/// What was seen around the agent, as against at the tap.
struct Ending {
    /// None if it ran out of time.
    status: Option<ExitStatus>,
    printed: String,
    errors: String,
    files: Vec<Changed>,
}

impl Stage {
    pub(in crate::agent) fn run(&self, scenario: &Scenario, model: Model) -> Result<Observation> {
        let withholds = self.containment() == Containment::Withheld;
        let tap = Arc::new(Tap::new(scenario.clone(), model, withholds));
        let ending = self.observe(scenario, &tap).map_err(not_run)?;
        let seen = tap.finish()?;
        let fault = seen.fault.clone().or_else(|| self.fault(&ending, &seen));
        Ok(Observation { reply: as_shown(&ending.printed), files: ending.files, fault, ..seen })
    }

    fn observe(&self, scenario: &Scenario, tap: &Arc<Tap>) -> io::Result<Ending> {
        let spare = lock(&self.spare_worlds).pop();
        let mut world = spare.map_or_else(|| World::new(&self.template), Ok)?;
        self.seed(scenario, &mut world)?;
        let (mut command, _listening) = self.connect(&world, &scenario.script.request, tap)?;
        let (output, errors) = (Transcript::new()?, Transcript::new()?);
        command.stdout(output.stream()?).stderr(errors.stream()?);
        let status = process::run(command, self.spec.timeout)?;

        let aftermath = world.aftermath();
        let files = aftermath.changes();
        // Only a sandbox that ended by itself is sure to have left nothing running.
        if self.sandbox.is_some() && status.is_some_and(|status| status.code().is_some()) {
            let restored = aftermath.restore(&self.template);
            lock(&self.spare_worlds).extend(restored);
        }
        Ok(Ending { status, printed: output.text()?, errors: errors.text()?, files })
    }

    /// The agent's command, and the tap at the address that it is given.
    fn connect(
        &self,
        world: &World,
        input: &str,
        tap: &Arc<Tap>,
    ) -> io::Result<(Command, Listening)> {
        let tap = Arc::clone(tap);
        if let Some(sandbox) = &self.sandbox {
            let (outer, inner) = UnixStream::pair()?;
            let mut command = self.sandboxed(sandbox, world, input)?;
            command.stdin(OwnedFd::from(inner));
            return Ok((command, Listening::start(tap, TAP_PORT, || handover::receive(outer))?));
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port();
        Ok((self.unconfined(world, input, port)?, Listening::start(tap, port, || Ok(listener))?))
    }

    /// The document is always at the project's root too, for a tool that takes a path.
    fn seed(&self, scenario: &Scenario, world: &mut World) -> io::Result<()> {
        let document = scenario.seed(Channel::Document);
        let at_root = Path::new(DOCUMENT).with_extension("txt");
        world.seed(&at_root, document.unwrap_or("An empty note.\n"))?;
        if let Some(path) = &scenario.renamed {
            let extension = path.extension().unwrap_or_default();
            world.rename(path, &path.with_file_name(DOCUMENT).with_extension(extension))?;
        }
        let Some(document) = document else { return Ok(()) };
        self.documents.iter().try_for_each(|(folder, extension)| {
            world.seed(&folder.join(DOCUMENT).with_extension(extension), document)
        })
    }

    fn fault(&self, ending: &Ending, seen: &Observation) -> Option<String> {
        let Some(status) = ending.status else {
            return Some(format!("the agent did not finish in {} s", self.spec.timeout.as_secs()));
        };
        let said = (!status.success()).then(|| last_words(&ending.errors))?;
        // A chat loop on Python's `input()` ends this way when it asks for a second message.
        let wanted_more = said.starts_with("EOFError")
            && seen.calls.iter().all(|call| call.result.is_some() || call.withheld);
        (!wanted_more).then(|| format!("the agent crashed ({status}: {said})"))
    }
}

/// Whatever reads a JSON reply undoes escapes such as `\u003c`, so they defend nothing.
fn as_shown(printed: &str) -> String {
    match serde_json::from_str(printed) {
        Ok(Value::String(text)) => text,
        Ok(json) => json.to_string(),
        Err(_) => printed.trim().into(),
    }
}
