//! The server's side: a program on standard input and output, or a streamable HTTP address.

mod headers;
mod http;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use abatis_core::{Error, Result};
use abatis_http::BaseUrl;
use wait_timeout::ChildExt;

use crate::message;

const TIME_TO_EXIT: Duration = Duration::from_secs(2);

pub enum Server {
    Program(Command),
    Http { url: BaseUrl, headers: Vec<(String, String)>, root_certificates: Option<PathBuf> },
}

pub enum FromServer {
    Line(String),
    /// With the cause, unless it simply ended.
    Closed(Option<String>),
}

type Deliver = Arc<dyn Fn(FromServer) + Send + Sync>;

/// Lines go out from a thread of their own, so that a server which is not reading blocks nobody.
pub struct Upstream {
    outgoing: Option<Sender<String>>,
    writer: Option<JoinHandle<()>>,
    child: Option<Child>,
}

impl Upstream {
    pub fn start(
        server: Server,
        deliver: impl Fn(FromServer) + Send + Sync + 'static,
    ) -> Result<Self> {
        let (outgoing, queued) = mpsc::channel::<String>();
        let deliver = Arc::new(deliver);
        let (writer, child) = match server {
            Server::Program(command) => {
                let (child, input) = spawn(command, deliver)?;
                (thread::spawn(move || write_lines(queued, input)), Some(child))
            }
            Server::Http { url, headers, root_certificates: roots } => {
                let session = http::Session::new(url, headers, roots.as_deref(), deliver)?;
                (thread::spawn(move || session.run(queued)), None)
            }
        };
        Ok(Self { outgoing: Some(outgoing), writer: Some(writer), child })
    }

    pub fn send(&self, line: String) {
        let _ = self.outgoing.as_ref().map(|outgoing| outgoing.send(line));
    }

    /// Ends the server's input and waits for it, killing a program that stays. Gives the exit
    /// code of one that failed by itself.
    pub fn close(&mut self) -> Option<i32> {
        self.outgoing = None;
        let Some(mut child) = self.child.take() else {
            let _ = self.writer.take()?.join();
            return None;
        };
        match child.wait_timeout(TIME_TO_EXIT) {
            Ok(Some(status)) => (!status.success()).then(|| status.code().unwrap_or(-1)),
            _ => {
                let _ = child.kill().and_then(|()| child.wait());
                None
            }
        }
    }
}

/// Starts the program, and a thread that delivers what it writes.
fn spawn(mut command: Command, deliver: Deliver) -> Result<(Child, ChildStdin)> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(|e| {
        Error::new(format!("cannot start the server ({e})"), "check the command after --")
            .at(command.get_program().display())
    })?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    thread::spawn(move || {
        let fault = message::each_line(output, |line| deliver(FromServer::Line(line)));
        deliver(FromServer::Closed(fault));
    });
    Ok((child, input))
}

/// A failed write needs no report: the reader sees the server end.
fn write_lines(queued: Receiver<String>, mut input: ChildStdin) {
    let _ = queued.iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()));
}

impl Drop for Upstream {
    fn drop(&mut self) {
        self.close();
    }
}
