//! How much a run may do at once, and spend in all.

use std::sync::Arc;

use abatis_core::Result;
use abatis_runner::provider::Endpoint;
use abatis_runner::record::Record;
use abatis_runner::{Budget, Caller};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::access::require_key;
use crate::progress::note_above_bar;

#[derive(Args)]
#[command(next_help_heading = "Run")]
pub struct Limits {
    /// The most calls or trials at once [default: as the endpoint and the machine allow]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    pub concurrency: Option<usize>,
    /// Stop after this many calls, retries and the judge's included
    #[arg(long, value_name = "N")]
    budget_calls: Option<u64>,
    /// Start no call once this many tokens are spent
    #[arg(long, value_name = "N")]
    budget_tokens: Option<u64>,
}

impl Limits {
    /// Makes callers that share one budget and one record.
    pub fn callers(
        &self,
        record: &Arc<Record>,
    ) -> impl Fn(Endpoint) -> Result<Arc<Caller>> + use<> {
        let budget = Arc::new(Budget::new(self.budget_calls, self.budget_tokens));
        let (concurrency, record) = (self.concurrency, Arc::clone(record));
        move |endpoint| {
            require_key(&endpoint)?;
            Caller::new(
                endpoint,
                concurrency,
                Arc::clone(&budget),
                Arc::clone(&record),
                note_above_bar,
            )
            .map(Arc::new)
        }
    }
}
