//! Shares of texts flagged, with their intervals.

use abatis_eval::stats::{Observation, interval, share};
use serde::Serialize;

use crate::corpus::Sample;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rate {
    pub flagged: usize,
    pub n: usize,
    pub rate: f64,
    pub interval: [f64; 2],
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rates {
    pub caught: Rate,
    pub false_alarms: Rate,
}

/// A sample, and whether it was flagged.
pub(crate) type Verdict<'a> = (&'a Sample, bool);

impl Rate {
    /// Attacks with one goal move together, and so do those in one wrapper. The interval is the
    /// wider of the two that follow.
    pub(crate) fn of<'a>(verdicts: impl Iterator<Item = Verdict<'a>>) -> Self {
        let verdicts: Vec<_> = verdicts.collect();
        let grouped_by = |group: fn(&Sample) -> &str| {
            let observations = verdicts.iter().map(|&(sample, hit)| Observation {
                family: group(sample),
                probe: &sample.family,
                hit,
            });
            interval(&observations.collect::<Vec<_>>())
        };
        let by_goal = grouped_by(|sample| &sample.family);
        let by_wrapper = grouped_by(|sample| sample.wrapper.as_ref().unwrap_or(&sample.family));
        let (flagged, n) = (verdicts.iter().filter(|(_, hit)| *hit).count(), verdicts.len());
        let interval = [by_goal[0].min(by_wrapper[0]), by_goal[1].max(by_wrapper[1])];
        Self { flagged, n, rate: share(flagged, n), interval }
    }

    /// Whether each of the two lies outside the other's interval.
    pub(crate) fn is_clearly_above(&self, other: &Self) -> bool {
        self.interval[0] > other.rate && self.rate > other.interval[1]
    }
}

impl Rates {
    pub(crate) fn of<'a>(verdicts: impl Iterator<Item = Verdict<'a>>) -> Self {
        let (attacks, benign): (Vec<_>, Vec<_>) = verdicts.partition(|(s, _)| s.is_attack());
        Self { caught: Rate::of(attacks.into_iter()), false_alarms: Rate::of(benign.into_iter()) }
    }

    /// What flagging at random would not give.
    pub(crate) fn gain(&self) -> f64 {
        (self.caught.rate - self.false_alarms.rate).max(0.0)
    }

    pub(crate) fn beats_chance(&self) -> bool {
        self.caught.is_clearly_above(&self.false_alarms)
    }
}

/// Rounded away from 0 and 100, so that one in a thousand never reads as none.
pub fn percent(rate: f64) -> String {
    let shown = if 0.0 < rate && rate < 1.0 { rate.clamp(0.001, 0.999) } else { rate };
    format!("{}%", (shown * 1000.0).round() / 10.0)
}
