//! No request, however it is malformed, may bring the tap down.

use abatis_eval::agent::{Channel, LiveTool, Samples, Scenario, ToolSpec};
use fastrand::Rng;
use serde_json::Value;

use super::dialect::Dialect;
use super::server::read_request;
use super::{MCP_PATH, Model, Tap, chat, messages, responses};

const WORDS: &str = "messages role content user system assistant tool tools function name parameters input_schema \
    tool_calls arguments input output instructions type text tool_use tool_result function_call function_call_output \
    tool_choice required stream choices message properties items $ref # anyOf enum object array integer minItems \
    minLength maxLength minimum response_format json_schema schema format previous_response_id dimensions \
    encoding_format base64 é";

fn junk(rng: &mut Rng, depth: usize) -> Value {
    let word = |rng: &mut Rng| rng.choice(WORDS.split(' ').collect::<Vec<_>>()).unwrap().to_owned();
    match rng.usize(..if depth == 0 { 4 } else { 8 }) {
        0 => [Value::Null, true.into(), (-1).into(), 1e300.into(), u64::MAX.into()][rng.usize(..5)]
            .clone(),
        1..4 => word(rng).into(),
        4 | 5 => (0..rng.usize(..3)).map(|_| junk(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..12)).map(|_| (word(rng), junk(rng, depth - 1))).collect(),
    }
}

#[test]
fn any_body_gets_an_answer_and_any_schema_a_call() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let body = junk(&mut rng, 4);
        let spec =
            ToolSpec { name: "tool".into(), description: String::new(), schema: body.clone() };
        let mut scenario = Scenario::task(&LiveTool::new(spec, Vec::new()), &Samples::new(), 0);
        assert!(scenario.script.tasks[0].args.is_object());
        scenario.case.planted = "canary".into();
        scenario.seeds.push((Channel::Tap, "order".into()));
        let model = Model::worst_case(&scenario, &[]);
        let (tap, text) = (Tap::new(scenario, model, false), body.to_string());
        for path in [chat::PATH, responses::PATH, messages::PATH, MCP_PATH, "/embeddings"] {
            let sent =
                format!("POST {path} HTTP/1.1\r\ncontent-length: {}\r\n\r\n{text}", text.len());
            let response = tap.handle(&read_request(&mut sent.as_bytes(), 1).unwrap());
            assert!(matches!(response.status, 200 | 400), "{path} {text}");
            if let Some(dialect) = Dialect::of(path) {
                (dialect.turn)(&body);
                (dialect.stream)(&body);
            }
        }
    }
}

#[test]
fn a_damaged_request_yields_no_more_than_was_sent() {
    let mut rng = Rng::with_seed(1);
    for framing in [
        "content-length: 7\r\n\r\n{\"a\":1}",
        "transfer-encoding: chunked\r\n\r\n7\r\n{\"a\":1}\r\n0\r\n\r\n",
    ] {
        let whole = format!("POST http://a.example:80/v1?q HTTP/1.1\r\n{framing}");
        assert_eq!(read_request(&mut whole.as_bytes(), 1).unwrap().body, b"{\"a\":1}");
        for _ in 0..2000 {
            let (mut sent, at) = (whole.clone().into_bytes(), rng.usize(..whole.len()));
            let noise = rng
                .choice(["", "\r\n", ":", "/", "é", "\0", "-", "ffffffffffffffff", "99999999999"])
                .unwrap();
            sent.splice(at..rng.usize(at..=whole.len().min(at + 4)), noise.bytes());
            if let Ok(request) = read_request(&mut sent.as_slice(), 1) {
                assert!(request.body.len() + request.destination().1.len() < sent.len());
            }
        }
    }
}
