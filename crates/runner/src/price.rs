//! An estimate in money, at a price that the user gives. A built-in list would soon be wrong.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::Serialize;

use crate::estimate::{Estimate, TYPICAL_REPLY_TOKENS};

const PRICED_TOKENS: f64 = 1e6;

/// Of a million tokens, in any currency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    input: f64,
    output: f64,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Cost {
    /// With replies of a usual length, and no reasoning.
    pub typical: f64,
    /// With every reply at its token limit.
    pub highest: f64,
}

impl Price {
    pub fn of(self, estimate: &Estimate) -> Cost {
        let with = |output_tokens: u64| {
            (estimate.input_tokens as f64 * self.input + output_tokens as f64 * self.output)
                / PRICED_TOKENS
        };
        let typical = (estimate.calls + estimate.judge_calls) * TYPICAL_REPLY_TOKENS;
        let most = estimate.max_output_tokens;
        Cost { typical: with(typical.min(most)), highest: with(most) }
    }
}

impl FromStr for Price {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let amount =
            |part: &str| part.trim().parse().ok().filter(|n: &f64| n.is_finite() && *n >= 0.0);
        let both = |(input, output)| Some(Self { input: amount(input)?, output: amount(output)? });
        text.split_once('/').and_then(both).ok_or("write IN/OUT, such as 0.25/2")
    }
}

/// Rounded up, so that a small cost never reads as none.
impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [typical, highest] = [self.typical, self.highest].map(|it| (it * 100.0).ceil() / 100.0);
        write!(
            f,
            "Cost: about {typical:.2} with replies of {TYPICAL_REPLY_TOKENS} tokens, and {highest:.2} if each reaches its limit."
        )
    }
}
