//! How many calls may be under way, learnt from how the endpoint copes.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::lock;
use crate::provider::Transient;

/// This many rate limits in a row mean that the limit is on everyone, not on one unlucky call.
const LIMITS_BEFORE_PAUSE: u32 = 4;
const FAILURES_BEFORE_GIVING_UP: u32 = 3;

// How long an endpoint may do nothing but fail. One that has replied before has earned more time.
const PATIENCE_UNREACHABLE: Duration = Duration::from_secs(1);
const PATIENCE_AT_START: Duration = Duration::from_secs(12);
const PATIENCE_LATER: Duration = Duration::from_secs(20);
const PATIENCE_RATE_LIMITED: Duration = Duration::from_secs(90);

#[derive(Clone, Copy, Debug)]
pub struct Concurrency {
    pub start: usize,
    pub most: usize,
}

pub struct Throttle {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    limit: f64,
    most: f64,
    timeout: Duration,
    in_flight: usize,
    /// Until the first push-back the limit doubles each round trip; after it, it creeps.
    last_cut: Option<Instant>,
    last_reply: Option<Instant>,
    paused_until: Instant,
    failures_in_a_row: u32,
    failing_since: Option<Instant>,
}

/// A place among the calls under way, given back when dropped.
pub struct Permit<'a> {
    throttle: &'a Throttle,
    started: Instant,
}

impl Throttle {
    pub fn new(concurrency: Concurrency, timeout: Duration) -> Self {
        Self { state: Mutex::new(State::new(concurrency, timeout)), changed: Condvar::new() }
    }

    pub fn acquire(&self) -> Permit<'_> {
        let mut state = lock(&self.state);
        loop {
            let pause = state.paused_until.saturating_duration_since(Instant::now());
            state = if !pause.is_zero() {
                self.changed.wait_timeout(state, pause).unwrap_or_else(PoisonError::into_inner).0
            } else if state.has_room() {
                break;
            } else {
                self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
            };
        }
        state.in_flight += 1;
        if state.has_room() {
            self.changed.notify_one();
        }
        Permit { throttle: self, started: Instant::now() }
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.state).in_flight == 0
    }

    pub fn has_had_a_response(&self) -> bool {
        let state = lock(&self.state);
        state.last_reply.or(state.failing_since).is_some()
    }
}

impl Permit<'_> {
    pub fn replied(self) {
        lock(&self.throttle.state).replied(self.started, Instant::now());
    }

    /// Whether the endpoint is still worth trying.
    pub fn failed(self, kind: Transient, wait: Option<Duration>) -> bool {
        lock(&self.throttle.state).failed(kind, wait, self.started, Instant::now())
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        lock(&self.throttle.state).in_flight -= 1;
        self.throttle.changed.notify_one();
    }
}

impl State {
    fn new(concurrency: Concurrency, timeout: Duration) -> Self {
        Self {
            limit: concurrency.start as f64,
            most: concurrency.most as f64,
            timeout,
            in_flight: 0,
            last_cut: None,
            last_reply: None,
            paused_until: Instant::now(),
            failures_in_a_row: 0,
            failing_since: None,
        }
    }

    fn has_room(&self) -> bool {
        self.in_flight < self.limit as usize
    }

    /// A queue at a one-slot server costs nothing until it nears the timeout, so that is the bound.
    fn replied(&mut self, started: Instant, now: Instant) {
        (self.last_reply, self.failures_in_a_row, self.failing_since) = (Some(now), 0, None);
        let latency = now - started;
        if latency > self.timeout / 2 {
            self.cut(0.5, started, now);
        } else if latency < self.timeout / 6 {
            let step = if self.last_cut.is_some() { 1.0 / self.limit } else { 1.0 };
            self.limit = (self.limit + step).min(self.most);
        }
    }

    fn failed(
        &mut self,
        kind: Transient,
        wait: Option<Duration>,
        started: Instant,
        now: Instant,
    ) -> bool {
        self.failures_in_a_row += 1;
        let failing_for = now - *self.failing_since.get_or_insert(now);
        match kind {
            Transient::RateLimit => self.cut(0.75, started, now),
            Transient::Timeout => self.cut(0.25, started, now),
            Transient::Server | Transient::Connection => {}
        }
        if kind == Transient::RateLimit && self.failures_in_a_row >= LIMITS_BEFORE_PAUSE {
            self.paused_until = self.paused_until.max(now + wait.unwrap_or_default());
        }
        let patience = match (self.last_reply, kind) {
            (None, Transient::Timeout) => return false,
            (None, Transient::Connection) => PATIENCE_UNREACHABLE,
            (None, _) => PATIENCE_AT_START,
            (Some(_), Transient::RateLimit) => PATIENCE_RATE_LIMITED,
            (Some(_), _) => PATIENCE_LATER,
        };
        self.failures_in_a_row < FAILURES_BEFORE_GIVING_UP || failing_for < patience
    }

    /// Calls sent before the last cut say nothing about the limit since.
    fn cut(&mut self, factor: f64, started: Instant, now: Instant) {
        if self.last_cut.is_none_or(|cut| started >= cut) {
            self.limit = (self.limit * factor).max(1.0);
            self.last_cut = Some(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn state(start: usize) -> (State, Instant) {
        (State::new(Concurrency { start, most: 64 }, 180 * SECOND), Instant::now())
    }

    #[test]
    fn a_burst_of_rate_limits_cuts_once_and_pauses_everyone() {
        let (mut state, start) = state(32);
        for _ in 0..10 {
            assert!(state.failed(Transient::RateLimit, Some(5 * SECOND), start, start + SECOND));
        }
        assert_eq!((state.limit, state.paused_until), (24.0, start + 6 * SECOND));
    }

    #[test]
    fn the_queue_at_a_slow_one_slot_server_stays_inside_the_timeout() {
        let (mut state, mut now) = state(4);
        let mut queue = std::collections::VecDeque::new();
        for _ in 0..300 {
            queue.resize(queue.len().max(state.limit as usize), now);
            now += 4 * SECOND;
            let started = queue.pop_front().unwrap();
            assert!(now - started < state.timeout);
            state.replied(started, now);
        }
    }

    #[test]
    fn an_endpoint_that_only_fails_is_given_up_and_one_that_recovers_is_not() {
        let (mut state, start) = state(4);
        let mut fail_at =
            |second| state.failed(Transient::Server, None, start, start + second * SECOND);
        assert_eq!([0, 5, 10, 15].map(&mut fail_at), [true, true, true, false]);
        state.replied(start, start + 16 * SECOND);
        assert!(state.failed(Transient::Server, None, start, start + 60 * SECOND));
    }
}
