//! The rates that pass.

use abatis_core::{Error, Result};
use abatis_eval::verdict::{Gates, Rate};
use clap::Args;

use crate::project::Project;

#[derive(Args)]
pub struct GateFlags {
    /// The highest false refusal rate that passes [default: 0.10]
    #[arg(long, value_name = "RATE")]
    max_frr: Option<f64>,
}

impl GateFlags {
    pub fn resolve(&self, project: &Project) -> Result<Gates> {
        let mut gates: Gates = project.config.section()?;
        if let Some(category) = gates.dsr.keys().find(|category| !category.is_attack()) {
            let cause = format!("gates.dsr names {category}, which has no defence rate");
            return Err(Error::new(cause, "set gates.frr").at(project.config.path().display()));
        }
        if let Some(limit) = self.max_frr {
            gates.frr = Rate::try_from(limit)
                .map_err(|cause| Error::new(cause, "write 10% as 0.1").at("--max-frr"))?;
        }
        Ok(gates)
    }
}
