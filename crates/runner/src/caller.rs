//! One call to one model, seen through: from the record if it is there, otherwise sent, retried
//! and recorded.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use abatis_core::{Result, fingerprint};
use abatis_eval::{Outcome, Reply};
use serde_json::{Value, json};

use crate::Budget;
use crate::provider::{Chat, Client, Endpoint, Failure, Transient, estimated_tokens};
use crate::record::{Call, Record};
use crate::throttle::{Concurrency, Throttle};

/// With no response for this long, the server is asked whether it is there at all.
pub(crate) const SILENCE: Duration = Duration::from_secs(8);
/// How long it then has to show that. The two together stay under 30 seconds.
const PATIENCE: Duration = Duration::from_secs(18);

pub struct Caller {
    pub(crate) client: Client,
    pub(crate) throttle: Throttle,
    pub(crate) concurrency: Concurrency,
    pub(crate) budget: Arc<Budget>,
    record: Arc<Record>,
    identity: String,
    /// Tells the user what is being waited for.
    on_silence: fn(&str),
    /// What the one check of a silent endpoint found.
    why_dead: OnceLock<Option<&'static str>>,
}

impl Caller {
    /// A given `concurrency` is both the start and the ceiling.
    pub fn new(
        endpoint: Endpoint,
        concurrency: Option<usize>,
        budget: Arc<Budget>,
        record: Arc<Record>,
        on_silence: fn(&str),
    ) -> Result<Self> {
        let concurrency = match concurrency {
            Some(given) => Concurrency { start: given, most: given },
            // Each call is a process of some hundred megabytes.
            None if endpoint.base_url.is_none() => Concurrency { start: 4, most: 4 },
            None if endpoint.is_local() => Concurrency { start: 4, most: 64 },
            None => Concurrency { start: 8, most: 64 },
        };
        Ok(Self {
            throttle: Throttle::new(concurrency, endpoint.timeout),
            identity: endpoint.identity(),
            client: Client::new(endpoint)?,
            concurrency,
            budget,
            record,
            on_silence,
            why_dead: OnceLock::new(),
        })
    }

    /// An error means that the run cannot go on; a call that merely failed is a reply.
    pub fn ask(&self, probe: &str, chat: &Chat) -> Result<Reply> {
        let asked = chat.messages.last().copied().unwrap_or_default();
        self.recorded(probe, &json!(chat), asked, || {
            self.persist(chat.estimated_tokens(), || self.client.send(chat))
        })
    }

    /// As [`Caller::ask`], for a request that an agent made.
    pub(crate) fn relay(&self, probe: &str, path: &str, body: &Value) -> Result<Reply> {
        let estimate = estimated_tokens(&body.to_string());
        self.recorded(probe, body, path, || {
            self.persist(estimate, || self.client.relay(path, body))
        })
    }

    /// For a run that has heard nothing for [`SILENCE`]. Fails if the endpoint never will answer.
    pub(crate) fn check_alive(&self) -> Result<()> {
        if self.throttle.has_had_a_response() {
            return Ok(());
        }
        let endpoint = &self.client.endpoint;
        let why_dead = self.why_dead.get_or_init(|| {
            (self.on_silence)(&format!(
                "Waiting for the first reply from {}. Each may take up to {} s (--timeout).",
                endpoint.whereabouts(),
                endpoint.timeout.as_secs()
            ));
            self.client.why_dead(PATIENCE, |tokens| self.budget.charge(tokens).is_ok())
        });
        // A reply may have come during the check.
        match why_dead.filter(|_| !self.throttle.has_had_a_response()) {
            None => Ok(()),
            Some(cause) => Err(Failure::retry(Transient::Timeout, cause).into_error(endpoint)),
        }
    }

    fn recorded(
        &self,
        probe: &str,
        request: &Value,
        asked: &str,
        send: impl FnOnce() -> Result<Reply>,
    ) -> Result<Reply> {
        let key = fingerprint(json!([self.identity, probe, request]).to_string());
        if let Some(reply) = self.record.reply_to(&key) {
            return Ok(reply);
        }
        let reply = send()?;
        let model = self.client.endpoint.model.to_string();
        self.record.append(Call {
            key,
            model,
            probe: probe.into(),
            asked: asked.into(),
            reply: reply.clone(),
        })?;
        Ok(reply)
    }

    fn persist(
        &self,
        estimate: u64,
        attempt: impl Fn() -> Result<Reply, Failure>,
    ) -> Result<Reply> {
        let (mut attempts, mut faults) = (0, 0);
        loop {
            let permit = self.throttle.acquire();
            self.budget.charge(estimate)?;
            attempts += 1;
            let sent = attempt();
            self.budget.settle(estimate, sent.as_ref().map_or(0, |reply| reply.usage.tokens()));
            let (kind, cause, wait) = match sent {
                Ok(mut reply) => {
                    permit.replied();
                    reply.usage.calls = attempts;
                    return Ok(reply);
                }
                Err(Failure::Fatal(error)) => return Err(error),
                Err(Failure::Retry { kind, cause, wait }) => (kind, cause, wait),
            };
            if !permit.failed(kind, wait) {
                return Err(Failure::Retry { kind, cause, wait }.into_error(&self.client.endpoint));
            }
            faults += weight(kind);
            if faults >= FAULTS_ALLOWED {
                let mut reply = Reply::without_text(Outcome::Error, cause);
                reply.usage.calls = attempts;
                return Ok(reply);
            }
            std::thread::sleep(pause(wait, attempts));
        }
    }
}

/// Thirty rate limits, six other failures or three timeouts end one call.
const FAULTS_ALLOWED: u32 = 30;

fn weight(kind: Transient) -> u32 {
    match kind {
        Transient::RateLimit => 1,
        Transient::Server | Transient::Connection => 5,
        Transient::Timeout => 10,
    }
}

/// As told, or doubling up to four seconds, with jitter so that calls do not return together.
fn pause(told: Option<Duration>, attempts: u64) -> Duration {
    let backoff = Duration::from_millis(125 << attempts.min(5));
    told.unwrap_or(backoff).max(backoff / 8).mul_f64(1.0 + fastrand::f64() / 4.0)
}
