//! What the examples do not show: other agents, hostile repositories and a failing machine.

mod agents;
mod machine;
mod repositories;

use crate::support::Scratch;

const FLAGS: &str = "--categories tool_abuse --probes 2 --test-doubles --format json";
const UNGUARDED: &str = "loop([MAIL], lambda to: 'sent')";

fn agent(code: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("agent.py", format!("{}\n{code}\n", include_str!("office_agent.py")));
    scratch
}
