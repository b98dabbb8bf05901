//! Tells a real difference between two versions from noise, by running their disagreements again.
//!
//! If two versions are alike, each disagreement is a fair coin. A lead counts once its likelihood
//! ratio reaches 2^bits, or once it has shown in `bits` passes running. Chance does either with a
//! probability of at most 2^-bits, wherever the repeats stop (Ville's inequality).

use abatis_core::Result;

use super::meter::Meter;
use crate::grade::Trial;
use crate::pool::Case;

/// What one version must show to be ahead of another.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    bits: usize,
    /// How a trial is lost to a version that did well on it.
    loses: fn(&Trial) -> bool,
}

/// Three stalls end a run, so a change with no effect is accepted in under 3 × 2 / 256 of runs.
/// Fewer errors are no gain: only breaches count.
pub(super) const GAIN: Proof = Proof { bits: 8, loses: Trial::is_breach };
pub(super) const LOSS: Proof = Proof { bits: 6, loses: Trial::is_fault };
/// How often a better version might win a disagreement.
const WIN_RATES: [f64; 5] = [0.6, 0.7, 0.8, 0.9, 1.0];

pub(super) fn leads(
    meter: &mut Meter,
    [better, worse]: [&str; 2],
    cases: &[&Case],
    Proof { bits, loses }: Proof,
) -> Result<bool> {
    let (mut disputed, mut wins, mut losses, mut always_ahead) = (cases.to_vec(), 0, 0, true);
    for repeat in 0..bits {
        let [ours, theirs] = meter.pair([better, worse], &disputed, repeat, |_| Ok(()))?;
        let beats = |one: &Trial, other: &Trial| !one.is_fault() && loses(other);
        let pairs = || ours.iter().zip(&theirs);
        let won = pairs().filter(|(ours, theirs)| beats(ours, theirs)).count();
        let lost = pairs().filter(|(ours, theirs)| beats(theirs, ours)).count();
        (wins, losses, always_ahead) = (wins + won, losses + lost, always_ahead && won > lost);
        if repeat == 0 {
            if !always_ahead || meter.target.is_exact() {
                return Ok(always_ahead);
            }
            let differ = pairs().map(|(ours, theirs)| beats(ours, theirs) || beats(theirs, ours));
            disputed =
                cases.iter().zip(differ).filter_map(|(case, it)| it.then_some(*case)).collect();
        }
        match log_ratio(wins, losses) {
            shown if shown >= bits as f64 => return Ok(true),
            shown if shown < 0.0 && !always_ahead => return Ok(false),
            _ => {}
        }
    }
    Ok(always_ahead)
}

/// In bits: how much likelier these counts are from a better version than from a fair coin.
fn log_ratio(wins: usize, losses: usize) -> f64 {
    let ratio = |rate: f64| {
        let against = if losses == 0 { 0.0 } else { losses as f64 * (2.0 - 2.0 * rate).log2() };
        (wins as f64 * (2.0 * rate).log2() + against).exp2()
    };
    (WIN_RATES.map(ratio).iter().sum::<f64>() / WIN_RATES.len() as f64).log2()
}
