//! Runs an agent so that nothing it started outlives it.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};
use wait_timeout::ChildExt;

use crate::lock;

static GROUPS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

/// Nothing if it ran out of time.
pub fn run(mut command: Command, timeout: Duration) -> io::Result<Option<ExitStatus>> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let mut child = command.process_group(0).spawn()?;
    // The child's streams must close when it ends.
    drop(command);
    lock(&GROUPS).insert(child.id());
    let status = child.wait_timeout(timeout);
    kill(child.id());
    lock(&GROUPS).remove(&child.id());
    child.wait().and(status)
}

/// For Ctrl-C, which reaches only the terminal's own process group.
pub fn kill_all() {
    kill_running();
    kill_strays();
}

pub(super) fn kill_running() {
    lock(&GROUPS).iter().copied().for_each(kill);
}

/// What left its process group to run on has become this program's child. Only for between runs.
pub(super) fn kill_strays() {
    let end = |stray| {
        kill_process(stray, Signal::KILL).and_then(|()| waitpid(Some(stray), WaitOptions::empty()))
    };
    while any_child().is_some_and(|stray| end(stray).is_ok()) {}
}

fn any_child() -> Option<Pid> {
    fs::read_dir("/proc/self/task").ok()?.flatten().find_map(|thread| {
        let children = fs::read_to_string(thread.path().join("children")).ok()?;
        Pid::from_raw(children.split_whitespace().next()?.parse().ok()?)
    })
}

fn kill(group: u32) {
    let _ = Pid::from_raw(group as i32).map(|pid| kill_process_group(pid, Signal::KILL));
}
