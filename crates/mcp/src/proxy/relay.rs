//! Moves lines between the two sides until one of them ends.

use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use abatis_core::{Error, Result};

use super::{Effect, Proxy};
use crate::message::{self, INTERNAL_ERROR};
use crate::upstream::{FromServer, Server, Upstream};

const TICK: Duration = Duration::from_secs(5);
/// A side that sends faster than the other reads is held up, not buffered.
const LINES_BUFFERED: usize = 16;

enum Input {
    Client(String),
    ClientClosed(Option<String>),
    Server(FromServer),
}

#[derive(Default)]
struct State {
    client_closed: bool,
    has_ended: bool,
    fault: Option<String>,
}

impl Proxy {
    /// `carry_out` gets every effect but those for the server. If it fails, as on a full disk
    /// under the log, the proxy ends and nothing more passes.
    pub fn run(
        mut self,
        server: Server,
        client: impl Read + Send + 'static,
        mut carry_out: impl FnMut(Effect) -> Result<()>,
    ) -> Result<()> {
        let (sender, inputs) = mpsc::sync_channel(LINES_BUFFERED);
        let for_server = sender.clone();
        let mut upstream =
            Upstream::start(server, move |sent| drop(for_server.send(Input::Server(sent))))?;
        thread::spawn(move || {
            let fault = message::each_line(client, |line| drop(sender.send(Input::Client(line))));
            let _ = sender.send(Input::ClientClosed(fault));
        });

        let mut state = State::default();
        while !state.has_ended {
            let input = inputs.recv_timeout(TICK);
            self.take(input, &mut state)?;
            for effect in self.effects.drain(..) {
                match effect {
                    Effect::ToServer(line) => upstream.send(line),
                    other => carry_out(other)?,
                }
            }
        }
        drop(inputs);
        let code = upstream.close().filter(|_| !state.client_closed);
        match state.fault.or(code.map(|code| format!("the server exited with code {code}"))) {
            Some(cause) => Err(Error::new(cause, "check the server by running it alone")),
            None => Ok(()),
        }
    }

    fn take(&mut self, input: Result<Input, RecvTimeoutError>, state: &mut State) -> Result<()> {
        for held in self.approvals.expired(Instant::now()) {
            self.abandon(held);
        }
        match input {
            Ok(Input::Client(line)) => self.each_message(&line, Self::on_client)?,
            Ok(Input::Server(FromServer::Line(line))) => {
                self.each_message(&line, Self::on_server)?
            }
            Ok(Input::ClientClosed(None)) => state.client_closed = true,
            Ok(Input::ClientClosed(fault) | Input::Server(FromServer::Closed(fault))) => {
                (state.has_ended, state.fault) = (true, fault);
            }
            Err(RecvTimeoutError::Timeout) => state.has_ended = state.client_closed,
            Err(RecvTimeoutError::Disconnected) => state.has_ended = true,
        }
        // A client that has finished writing may still be reading, so its requests are seen out.
        state.has_ended |= state.client_closed && self.awaited.is_empty();
        if state.has_ended {
            self.wind_up();
        }
        Ok(())
    }

    fn each_message(
        &mut self,
        line: &str,
        handle: fn(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        message::unbatched(line)
            .into_iter()
            .filter(|line| !line.trim().is_empty())
            .try_for_each(|line| handle(self, line))
    }

    fn wind_up(&mut self) {
        for held in self.approvals.all() {
            self.abandon(held);
        }
        for id in std::mem::take(&mut self.awaited).into_keys() {
            let id = serde_json::from_str(&id).unwrap_or_default();
            self.reject(&id, INTERNAL_ERROR, "the server ended before it answered");
        }
    }
}
