//! What runs next to the agent: the sandbox's first process, and the client of an HTTP service.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, WaitOptions, wait};
use serde::{Deserialize, Serialize};

use super::{Service, handover};

/// The first argument with which abatis takes [`Orders`].
pub const PART: &str = "--inside-a-trial";
/// As a shell reports it, with the signal's number added.
const KILLED: i32 = 128;

#[derive(Serialize, Deserialize)]
pub struct Orders {
    pub(super) command: Vec<String>,
    pub(super) message: String,
    /// In a sandbox: where to listen for the tap, which takes the listener from standard input.
    pub(super) tap_port: Option<u16>,
    /// With its placeholders filled.
    pub(super) service: Option<Service>,
}

impl Orders {
    /// Gives the agent's exit code. A service's reply goes to `output`.
    pub fn carry_out(self, mut output: impl Write) -> io::Result<i32> {
        if let Some(port) = self.tap_port {
            handover::send(io::stdin(), &TcpListener::bind((Ipv4Addr::LOCALHOST, port))?)?;
        }
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]);
        let Some(service) = self.service else {
            let mut agent = command.stdin(Stdio::piped()).spawn()?;
            // An agent that has the message in its arguments need not read it.
            let _ = agent.stdin.take().map(|mut input| writeln!(input, "{}", self.message));
            return reap_until_end_of(&agent);
        };
        let mut server = command.stdin(Stdio::null()).stdout(io::stderr()).spawn()?;
        let reply = service.ask(&mut server);
        let _ = server.kill().and_then(|()| server.wait());
        output.write_all(reply?.as_bytes()).and_then(|()| output.flush()).map(|()| 0)
    }
}

/// The first process inherits every orphan. When it ends, the kernel ends all the others.
fn reap_until_end_of(agent: &Child) -> io::Result<i32> {
    loop {
        if let Some((pid, status)) = wait(WaitOptions::empty())?
            && pid == Pid::from_child(agent)
        {
            return Ok(status
                .exit_status()
                .unwrap_or(KILLED + status.terminating_signal().unwrap_or(0)));
        }
    }
}
