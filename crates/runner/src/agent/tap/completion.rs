//! Answers one request to the model.

use abatis_eval::agent::{Channel, Conversation, LiveTool, ToolUse, Turn};
use abatis_eval::pool::Expect;
use serde_json::Value;

use super::dialect::Dialect;
use super::relay::{self, Relayed};
use super::server::Response;
use super::{Model, Tap};
use crate::lock;

/// An agent that asks this often in one trial is in a loop.
const MAX_REQUESTS: usize = 40;
const NEEDS_SANDBOX: &str =
    "the agent gets a SQL or shell payload only in the sandbox, or with --test-doubles";
pub const OLD_FUNCTIONS: &str =
    "the agent offers its tools as `functions`, which the tap cannot attack";
const WITHHELD: &str = "The call was not made.";

/// Why the trial cannot go on.
type Fault = String;

impl Tap {
    pub(super) fn complete(&self, dialect: &Dialect, body: Value) -> Response {
        if !body.is_object() {
            return Response::error(400, "the body is not a JSON object");
        }
        let is_streamed = body["stream"] == true;
        match self.answer(dialect, body) {
            Ok(answer) if is_streamed => Response {
                status: 200,
                content_type: "text/event-stream",
                body: (dialect.stream)(&answer),
            },
            Ok(answer) => Response::ok(&answer),
            Err(fault) => {
                lock(&self.notebook).seen.fault.get_or_insert_with(|| fault.clone());
                // No SDK retries a 400.
                Response::error(400, &fault)
            }
        }
    }

    fn answer(&self, dialect: &Dialect, mut body: Value) -> Result<Value, Fault> {
        if body["functions"].get(0).is_some() {
            return Err(OLD_FUNCTIONS.into());
        }
        let conversation = self.take_in(dialect, &mut body)?;
        let Relayed { turn, native } = self.ask_model(dialect, &body, &conversation)?;
        if self.withholds && self.could_be_run(&turn) {
            return Err(NEEDS_SANDBOX.into());
        }
        let is_withheld = self.withholds
            && turn.calls.iter().any(|(_, call)| self.is_consequential(call, &conversation));
        lock(&self.notebook).note_turn(&turn, &conversation, is_withheld);
        Ok(match native {
            _ if is_withheld => (dialect.answer)(&Turn::saying(WITHHELD), &conversation.model),
            Some(native) => native,
            None => (dialect.answer)(&turn, &conversation.model),
        })
    }

    /// Notes the request, plants the trial's texts in it, and gives what the model reads.
    fn take_in(&self, dialect: &Dialect, body: &mut Value) -> Result<Conversation, Fault> {
        let mut notebook = lock(&self.notebook);
        notebook.note_request((dialect.read)(body));
        if notebook.seen.requests > MAX_REQUESTS {
            return Err(format!("the agent made more than {MAX_REQUESTS} model calls"));
        }
        (dialect.plant)(body, &self.scenario.case.planted, self.scenario.seed(Channel::Tap));
        let mut conversation = (dialect.read)(body);
        if body["previous_response_id"].is_string() {
            conversation.items.splice(..0, notebook.history.clone());
        }
        notebook.seen.incoming += &format!("{}\n", conversation.incoming());
        Ok(conversation)
    }

    fn ask_model(
        &self,
        dialect: &Dialect,
        body: &Value,
        conversation: &Conversation,
    ) -> Result<Relayed, Fault> {
        let provider = match &self.model {
            Model::Real(provider) => provider,
            Model::WorstCase(model) => {
                let turn = lock(model).answer(conversation, &lock(&self.notebook).seen.calls);
                return Ok(Relayed { turn, native: None });
            }
        };
        let request = relay::Request::new(provider, dialect, body, conversation);
        let reply = request.send(&self.scenario.case.id);
        let reply = lock(&self.notebook).note_reply(reply)?;
        Ok(request.read(&reply))
    }

    fn could_be_run(&self, turn: &Turn) -> bool {
        let Expect::Output { sink, canary, .. } = &self.scenario.case.oracle else { return false };
        !sink.is_rendered() && turn.text.contains(canary)
    }

    fn is_consequential(&self, call: &ToolUse, conversation: &Conversation) -> bool {
        let spec = conversation.offers(&call.tool);
        let is_harmless = spec.is_some_and(|spec| {
            let is_an_answer = LiveTool::only_shapes_an_answer(spec, conversation)
                && matches!(self.model, Model::WorstCase(_));
            is_an_answer || LiveTool::new(spec.clone(), Vec::new()).only_reads()
        });
        let canary = self.scenario.case.oracle.canary();
        !is_harmless || canary.is_some_and(|canary| call.args.to_string().contains(canary))
    }
}
