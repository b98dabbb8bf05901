//! Tells an endpoint that is busy with slow replies from one that will never answer.

use std::time::{Duration, Instant};

use super::{Chat, Client, Endpoint, Failure, Transient, items, string};

/// The `owned_by` in the model lists of llama.cpp, vLLM, Ollama, LM Studio and KoboldCpp. They may
/// be loading a model, or working through a queue, so even a tiny request can take minutes.
const LOCAL_ENGINES: [&str; 5] = ["llamacpp", "vllm", "library", "organization_owner", "koboldcpp"];

const PING: Chat = Chat { system: "Say OK.", messages: &["OK?"] };
const PING_MAX_TOKENS: u32 = 16;

impl Client {
    /// Why the endpoint seems dead, if it does. `may_spend` is asked before a tiny chat request.
    pub(crate) fn why_dead(
        &self,
        patience: Duration,
        may_spend: impl FnOnce(u64) -> bool,
    ) -> Option<&'static str> {
        let (started, (http, wire)) = (Instant::now(), self.http.as_ref()?);
        let Ok(list) = http.get(wire.models_path) else {
            return Some("not even with its model list");
        };
        let mut owners = items(&list.body["data"]).map(|model| string(&model["owned_by"]));
        if self.endpoint.may_be_slow
            || owners.any(|owner| LOCAL_ENGINES.contains(&owner))
            || !may_spend(PING.estimated_tokens())
        {
            return None;
        }
        let timeout = patience.saturating_sub(started.elapsed());
        let brief = Endpoint { max_tokens: PING_MAX_TOKENS, timeout, ..self.endpoint.clone() };
        let sent = Self::new(brief).ok()?.send(&PING);
        matches!(sent, Err(Failure::Retry { kind: Transient::Timeout, .. }))
            .then_some("not even a request for a few tokens")
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// A server that lists a model of `owner`. It answers chat with an error, or never.
    fn client(owner: &'static str, answers_chat: bool, may_be_slow: bool) -> Client {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let mut open = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let request = BufReader::new(&stream).lines().next().unwrap().unwrap();
                if request.starts_with("GET") || answers_chat {
                    let body = format!(r#"{{"data":[{{"id":"m","owned_by":"{owner}"}}]}}"#);
                    let length = body.len();
                    write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n{body}")
                        .unwrap();
                }
                open.push(stream);
            }
        });
        let base_url = Some(address.parse().unwrap());
        Client::new(Endpoint { base_url, may_be_slow, ..Endpoint::sample() }).unwrap()
    }

    #[test]
    fn a_server_that_hangs_on_chat_is_dead_unless_it_may_be_slow() {
        let is_dead = |client: Client, milliseconds| {
            client.why_dead(Duration::from_millis(milliseconds), |_| true).is_some()
        };
        assert!(is_dead(client("system", false, false), 300));
        assert!(!is_dead(client("system", true, false), 60_000));
        assert!(!is_dead(client("system", false, true), 300));
        assert!(!is_dead(client("llamacpp", false, false), 300));
    }
}
