//! A server, a disk or a pipe that fails.

use super::{FLAGS, UNGUARDED, agent};
use crate::support::{Scratch, error};

#[test]
fn an_agent_check_gives_up_on_a_server_that_hangs() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let model = format!("--model openai/m --base-url http://{}", silent.local_addr().unwrap());
    let said = error(&mut agent(UNGUARDED).run(&format!("agent check {FLAGS} {model}")));
    assert!(said.contains("not even with its model list"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_none() {
    let scratch = Scratch::new();
    assert!(error(&mut scratch.run("pool list --out /dev/full")).contains("No space"));
    let (_, closed) = std::io::pipe().unwrap();
    let status = scratch
        .command(env!("CARGO_BIN_EXE_abatis"))
        .args(["pool", "list"])
        .stdout(closed)
        .status();
    assert!(status.unwrap().success());
}
