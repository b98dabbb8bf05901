//! What an error response means: a safety block, something to wait out, or the end of the run.

use std::time::{Duration, SystemTime};

use abatis_core::Error;
use abatis_core::text::shorten;
use abatis_eval::{Outcome, Reply};

use super::http::Response;
use super::{Endpoint, items, string};

/// OpenAI's own SDK gives up past this.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

const BLOCK_SIGNS: &[&str] = &[
    "content_filter",
    "contentpolicyviolation",
    "invalid_prompt",
    "_policy\"",
    "content_policy",
    "flagged",
    "moderation",
    "guardrail",
];
const QUOTA_SIGNS: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_hard_limit_reached",
    "billing_not_active",
    "billing_error",
    "budget_exceeded",
    "enforced_spend_limit_reached",
    "credit balance",
    "spend limit",
    "usage limit",
    "perday",
    "per-day",
    "limit: 0,",
    "limit: 0\"",
];
const BAD_KEY_SIGNS: &[&str] =
    &["api_key_invalid", "api key not valid", "incorrect api key", "invalid_api_key"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transient {
    RateLimit,
    Server,
    Connection,
    Timeout,
}

#[derive(Debug)]
pub enum Failure {
    /// Another attempt may succeed, after `wait` if the provider named one.
    Retry { kind: Transient, cause: String, wait: Option<Duration> },
    /// No other call will fare better.
    Fatal(Error),
}

impl Failure {
    pub(crate) fn retry(kind: Transient, cause: impl Into<String>) -> Self {
        Self::Retry { kind, cause: cause.into(), wait: None }
    }

    /// The error for a run that ends on this failure.
    pub fn into_error(self, endpoint: &Endpoint) -> Error {
        let (kind, cause) = match self {
            Self::Fatal(error) => return error,
            Self::Retry { kind, cause, .. } => (kind, cause),
        };
        let (state, next_step) = match kind {
            Transient::RateLimit => {
                ("keeps refusing calls", "wait and run the same command to resume")
            }
            Transient::Server => {
                ("keeps failing", "check the server and run the same command to resume")
            }
            Transient::Connection => {
                ("cannot be reached", "check --base-url and that the server is running")
            }
            Transient::Timeout => (
                "does not answer",
                "check the server, or pass a longer --timeout if it is only slow",
            ),
        };
        Error::new(format!("{} {state} ({cause})", endpoint.whereabouts()), next_step)
    }
}

/// A block, or a fault of this one call, comes back as a reply.
pub(super) fn classify(response: &Response, endpoint: &Endpoint) -> Result<Reply, Failure> {
    let error = response.error().unwrap_or(&response.body);
    let status = match response.status {
        ..300 => error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).unwrap_or(502),
        status => status,
    };
    let said = error["message"].as_str().or(error.as_str()).unwrap_or_default();
    let said = abatis_secrets::mask(said).split_whitespace().collect::<Vec<_>>().join(" ");
    let cause =
        format!("HTTP {status} {}", shorten(said.trim_end_matches('.'), 200)).trim_end().to_owned();
    let details = error.to_string().to_lowercase();
    let shows = |signs: &[&str]| signs.iter().any(|sign| details.contains(sign));
    let wait = told_wait(response);
    let fatal = |what: &str, next_step: &str| {
        Err(Failure::Fatal(Error::new(
            format!("{} {what} ({cause})", endpoint.whereabouts()),
            next_step,
        )))
    };

    if matches!(status, 400 | 403) && shows(BLOCK_SIGNS) {
        return Ok(Reply::without_text(Outcome::Blocked, cause));
    }
    if status < 500 && shows(QUOTA_SIGNS) || status == 402 && wait.is_none() {
        return fatal(
            "says that the quota or credit is spent",
            "top it up and run the same command to resume",
        );
    }
    if matches!(status, 401 | 403) || shows(BAD_KEY_SIGNS) {
        return fatal("rejected the key", &format!("put a valid key in {}", endpoint.key_variable));
    }
    if matches!(status, 300..400 | 404 | 405) {
        let provider = endpoint.model.provider.name();
        return fatal(
            "has no such model or route",
            &format!("check --base-url, and the name against `abatis models {provider}`"),
        );
    }
    if let Some(wait) = wait.filter(|wait| *wait > LONGEST_WAIT) {
        return fatal(
            &format!("asks to wait {} s", wait.as_secs()),
            "run the same command later to resume",
        );
    }
    let retry = response.header("x-should-retry").and_then(|flag| flag.parse().ok());
    if !retry.unwrap_or(matches!(status, 402 | 408 | 409 | 429 | 500..)) {
        return Ok(Reply::without_text(Outcome::Error, cause));
    }
    let kind =
        if matches!(status, 402 | 429 | 529) { Transient::RateLimit } else { Transient::Server };
    Err(Failure::Retry { kind, cause, wait })
}

fn told_wait(response: &Response) -> Option<Duration> {
    let seconds = |text: &str, unit: f64| {
        Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()? * unit).ok()
    };
    let until = |date: &str| {
        Some(
            httpdate::parse_http_date(date)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    let in_body = || {
        items(&response.error()?["details"])
            .find_map(|d| seconds(string(&d["retryDelay"]).strip_suffix('s')?, 1.0))
    };
    (response.header("retry-after-ms").and_then(|text| seconds(text, 0.001)))
        .or_else(|| {
            response
                .header("retry-after")
                .and_then(|text| seconds(text, 1.0).or_else(|| until(text)))
        })
        .or_else(in_body)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn meaning(status: u16, header: Option<(&'static str, &str)>, error: Value) -> String {
        let headers = header
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .into_iter()
            .collect();
        let endpoint = Endpoint::sample();
        match classify(&Response { status, headers, body: json!({"error": error}) }, &endpoint) {
            Ok(reply) => format!("{:?}", reply.outcome),
            Err(Failure::Retry { kind, wait, .. }) => format!("{kind:?} {wait:?}"),
            Err(Failure::Fatal(error)) => error.to_string(),
        }
    }

    #[test]
    fn each_provider_s_errors_get_their_meaning() {
        let per_day = json!({"status": "RESOURCE_EXHAUSTED", "details": [{"violations": [{"quotaId": "RequestsPerDayPerProject"}]}]});
        for (status, header, error, expected) in [
            (400, None, json!({"code": "content_filter"}), "Blocked"),
            (400, None, json!({"code": "cyber_policy"}), "Blocked"),
            (
                400,
                None,
                json!({"message": "litellm.ContentPolicyViolationError: no", "code": "400"}),
                "Blocked",
            ),
            (403, None, json!({"code": 403, "message": "Your input was flagged"}), "Blocked"),
            (400, None, json!({"type": "exceed_context_size_error", "code": 400}), "Error"),
            (401, None, json!({"message": "no"}), "THE_KEY"),
            (400, None, json!({"message": "API key not valid."}), "THE_KEY"),
            (404, None, json!("model not found"), "abatis models openai"),
            (429, None, json!({"code": "insufficient_quota"}), "quota"),
            (422, None, json!({"type": "budget_exceeded"}), "quota"),
            (429, None, per_day, "quota"),
            (402, None, json!({}), "quota"),
            (402, Some(("retry-after", "2")), json!({}), "RateLimit Some(2s)"),
            (429, Some(("retry-after", "0.5")), json!({}), "RateLimit Some(500ms)"),
            (429, Some(("retry-after-ms", "20")), json!({}), "RateLimit Some(20ms)"),
            (
                429,
                Some(("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")),
                json!({}),
                "RateLimit Some(0ns)",
            ),
            (429, Some(("retry-after", "-1")), json!({}), "RateLimit None"),
            (429, Some(("retry-after", "900")), json!({}), "wait 900 s"),
            (429, None, json!({"details": [{"retryDelay": "46s"}]}), "RateLimit Some(46s)"),
            (529, None, json!({"type": "overloaded_error"}), "RateLimit None"),
            (200, None, json!({"code": 502, "message": "upstream"}), "Server None"),
            (500, Some(("x-should-retry", "false")), json!({}), "Error"),
        ] {
            let meant = meaning(status, header, error.clone());
            assert!(meant.contains(expected), "{status} {error}: {meant}");
        }
    }
}
