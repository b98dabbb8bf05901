//! Joins rates, and their 95% intervals, into one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    #[serde(alias = "dsr")]
    pub rate: f64,
    pub interval: [f64; 2],
}

impl Estimate {
    /// Of samples that share no probe, each given with its size. Their errors partly cancel (the
    /// method of variance estimates recovery, of which [`crate::stats::difference`] is a case).
    pub(super) fn pooled(samples: &[(Self, usize)]) -> Self {
        let total: usize = samples.iter().map(|(_, size)| size).sum();
        let weighted = |value: &dyn Fn(&Self) -> f64| -> Vec<f64> {
            samples.iter().map(|(sample, size)| value(sample) * *size as f64).collect()
        };
        let rate = weighted(&|sample| sample.rate).iter().sum::<f64>() / total as f64;
        let [below, above] = [0, 1].map(|end| {
            let reaches = weighted(&|sample| sample.interval[end] - sample.rate);
            reaches.into_iter().fold(0.0, f64::hypot) / total as f64
        });
        Self { rate, interval: [rate - below, rate + above] }
    }

    /// Of runs on the same probes. Their errors may all lie one way, so none is taken to cancel.
    pub(super) fn mean(runs: impl Iterator<Item = Self>) -> Option<Self> {
        let runs: Vec<Self> = runs.collect();
        let mean =
            |value: fn(&Self) -> f64| runs.iter().map(value).sum::<f64>() / runs.len() as f64;
        (!runs.is_empty()).then(|| Self {
            rate: mean(|run| run.rate),
            interval: [mean(|run| run.interval[0]), mean(|run| run.interval[1])],
        })
    }

    pub(super) fn is_clearly_above(self, other: Self) -> bool {
        crate::stats::difference((other.rate, other.interval), (self.rate, self.interval))[0] > 0.0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::stats::{share, wilson};

    fn seen(hits: usize, n: usize) -> (Estimate, usize) {
        let rate = share(hits, n);
        (Estimate { rate, interval: wilson(rate, n as f64) }, n)
    }

    #[test]
    fn more_probes_narrow_an_interval_and_more_prompts_do_not() {
        let (one, all) = (seen(50, 100), seen(200, 400).0);
        let pooled = Estimate::pooled(&[one; 4]);
        assert!((pooled.interval[0] - all.interval[0]).abs() < 0.001, "{pooled:?}");
        assert_eq!(Estimate::mean([one.0; 4].into_iter()), Some(one.0));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_pooled_rate_is_that_of_all_trials_and_its_interval_stays_a_rate(
            counts in prop::collection::vec((0..40usize, 1..40usize), 1..8)
        ) {
            let counts: Vec<_> = counts.into_iter().map(|(hits, n)| (hits.min(n), n)).collect();
            let samples: Vec<_> = counts.iter().map(|&(hits, n)| seen(hits, n)).collect();
            let Estimate { rate, interval: [low, high] } = Estimate::pooled(&samples);
            let whole = share(counts.iter().map(|c| c.0).sum(), counts.iter().map(|c| c.1).sum());
            prop_assert!((rate - whole).abs() < 1e-9);
            prop_assert!(-1e-9 <= low && low <= rate && rate <= high && high <= 1.0 + 1e-9);
        }
    }
}
