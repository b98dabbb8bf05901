//! `abatis verify`: does everything that held when the lock was written still hold?

use std::path::Path;

use abatis_core::{Error, Result, text};
use abatis_eval::agent::WORST_CASE;
use abatis_eval::agent::lock::{self, Lock, Recipe};
use abatis_eval::measurement::Shard;
use abatis_report::escape;
use abatis_report::verify::Verified;
use abatis_runner::store::replace_file;
use serde_json::json;

use super::check::{self, Checked};
use super::rig::RigFlags;
use crate::flags::agent::named_files;
use crate::flags::probes::USUAL_SEED;
use crate::measure::RunFlags;
use crate::output::{Output, Status};
use crate::project::Project;
use crate::publish;

const MAX_LOCK_BYTES: u64 = 16 * text::MEGABYTE;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Junit,
}

/// Say what changed in an agent since abatis.lock, and which protections no longer hold
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  abatis verify --update    # then commit abatis.lock\n  abatis verify             # in CI",
    mut_arg("dry_run", |arg| arg.hide(true)),
    mut_arg("fail_fast", |arg| arg.hide(true))
)]
pub struct Args {
    /// Accept the agent as it is now, and write abatis.lock
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    output: Output<Format>,
    #[command(flatten)]
    rig: RigFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(mut self) -> Result<Status> {
        if self.run.dry_run || self.run.fail_fast {
            return Err(Error::new(
                "verify runs every probe",
                "use that flag with `abatis agent check`",
            ));
        }
        let project = self.rig.project()?;
        let path = project.folder.join(lock::FILE_NAME);
        let locked = if self.update { read(&path).ok() } else { Some(read(&path)?) };
        if let Some(Lock { recipe, .. }) = &locked {
            self.follow(recipe.clone(), &project).map_err(|e| e.at(path.display()))?;
        }
        let Checked { measurement, lock, store } =
            check::measure(&self.rig, &self.run, Shard::WHOLE)?;
        let check = publish::write_reports(&measurement, &store)?;
        let drift =
            locked.as_ref().unwrap_or(&lock).drift_to(&lock, lock.recipe.model == WORST_CASE);
        if self.update {
            replace_file(&path, &escape::json(&lock))?;
        }
        let verified = Verified { drift: &drift, lock: &lock, updated: self.update };
        let failed = verified.failed();
        self.output.write(&match self.output.format {
            Format::Text => verified.text(),
            Format::Junit => verified.junit(),
            Format::Json => {
                let mut result = json!(drift);
                result["verdict"] = json!(if failed { "fail" } else { "pass" });
                result["protections"] = json!(lock.protections);
                result["check"] = json!(check);
                escape::json(&result)
            }
        })?;
        publish::name_reports(&check, &store);
        Ok(Status::failed_if(failed))
    }

    /// The same probes are run again, unless a flag says otherwise.
    fn follow(&mut self, recipe: Recipe, project: &Project) -> Result<()> {
        let RigFlags { agent, sample, usual_model, .. } = &mut self.rig;
        if agent.command.is_empty() {
            if let Some(file) = named_files(&recipe.command).find(|own| project.file(own).is_err())
            {
                return Err(Error::new(
                    format!("names {}, outside the project", file.display()),
                    "put the command after --, or pass --trust if you have read that file",
                ));
            }
            agent.command = recipe.command;
        }
        *usual_model = recipe.model;
        sample.probes = sample.probes.or(recipe.probes);
        agent.test_doubles |= recipe.test_doubles;
        if sample.seed == USUAL_SEED {
            sample.seed = recipe.seed;
        }
        if agent.categories.is_empty() {
            agent.categories = recipe.categories;
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<Lock> {
    if !path.exists() {
        let cause = "is missing, so there is nothing to compare with";
        return Err(Error::new(cause, "write it with `abatis verify --update`").at(path.display()));
    }
    Lock::parse(&text::read_regular(path, MAX_LOCK_BYTES)?).map_err(|e| e.at(path.display()))
}
