//! Just enough HTTP for one trial. Server libraries take no proxy's requests, or need a thread
//! pool for each trial.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use abatis_core::text::MEGABYTE;
use rustix::event::{PollFd, PollFlags, poll};
use serde_json::{Value, json};

use super::Tap;

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_HEADERS: usize = 128;
const MAX_BODY_BYTES: u64 = 64 * MEGABYTE;

pub struct Request {
    pub method: String,
    pub target: String,
    pub body: Vec<u8>,
    own_authority: String,
}

impl Request {
    /// The other host that a proxied request is for, if any, and the path.
    pub fn destination(&self) -> (Option<&str>, &str) {
        let target = self.target.split('?').next().unwrap_or_default();
        let address = target.split_once("://").map_or(target, |(_, rest)| rest);
        let (authority, path) = address.split_at(address.find('/').unwrap_or(address.len()));
        let is_elsewhere = !authority.is_empty() && authority != self.own_authority;
        (authority.split(':').next().filter(|_| is_elsewhere), path)
    }
}

pub struct Response {
    pub status: u16,
    pub content_type: &'static str,
    pub body: String,
}

impl Response {
    pub fn ok(body: &Value) -> Self {
        Self { status: 200, content_type: "application/json", body: body.to_string() }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self { status, ..Self::ok(&json!({"error": {"message": message}})) }
    }
}

/// Serves until it is dropped.
pub struct Listening {
    _while_open: PipeWriter,
}

impl Listening {
    /// `listener` may wait until a sandbox has opened `port`.
    pub fn start(
        tap: Arc<Tap>,
        port: u16,
        listener: impl FnOnce() -> io::Result<TcpListener> + Send + 'static,
    ) -> io::Result<Self> {
        let (closing, _while_open) = io::pipe()?;
        thread::Builder::new().spawn(move || accept(&listener()?, &closing, &tap, port))?;
        Ok(Self { _while_open })
    }
}

fn accept(
    listener: &TcpListener,
    closing: &PipeReader,
    tap: &Arc<Tap>,
    port: u16,
) -> io::Result<()> {
    loop {
        let mut events =
            [PollFd::new(listener, PollFlags::IN), PollFd::new(closing, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut events, None))?;
        if !events[1].revents().is_empty() {
            return Ok(());
        }
        let ((stream, _), tap) = (listener.accept()?, Arc::clone(tap));
        thread::spawn(move || serve(BufReader::new(stream), &tap, port));
    }
}

fn serve(mut stream: BufReader<TcpStream>, tap: &Tap, port: u16) -> io::Result<()> {
    loop {
        let Response { status, content_type, body } = tap.handle(&read_request(&mut stream, port)?);
        let head = format!("HTTP/1.1 {status} Tap\r\ncontent-type: {content_type}");
        // One write, or the second would wait for an acknowledgement.
        let whole = format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        stream.get_mut().write_all(whole.as_bytes())?;
    }
}

pub(super) fn read_request(stream: &mut impl BufRead, port: u16) -> io::Result<Request> {
    let mut head = Vec::new();
    let mut limited = stream.by_ref().take(MAX_HEAD_BYTES);
    while !head.ends_with(b"\r\n\r\n") {
        if limited.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).map_err(io::Error::other)?;
    let header = |name: &str| {
        let found = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value))
    };
    let mut body = Vec::new();
    if header("transfer-encoding").is_some() {
        read_chunks(&mut stream.take(MAX_BODY_BYTES), &mut body)?;
    } else {
        let length = header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        stream.take(MAX_BODY_BYTES.min(length)).read_to_end(&mut body)?;
    }
    let [method, target] =
        [parsed.method, parsed.path].map(|part| part.unwrap_or_default().to_owned());
    Ok(Request { method, target, body, own_authority: format!("127.0.0.1:{port}") })
}

fn read_chunks(stream: &mut impl BufRead, body: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        stream.read_until(b'\n', &mut line)?;
        let Ok(httparse::Status::Complete((_, size))) = httparse::parse_chunk_size(&line) else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        stream.take(size).read_to_end(body)?;
        stream.skip_until(b'\n')?;
        if size == 0 {
            return Ok(());
        }
    }
}
