//! What a long run shows while it goes, and how it ends on Ctrl-C.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use abatis_eval::grade::Trial;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::output::note;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn note_above_bar(message: &str) {
    BARS.suspend(|| note(message));
}

/// Every reply is on disk as it comes, so there is nothing to save.
pub fn end_on_interrupt() {
    let _ = ctrlc::set_handler(|| {
        abatis_runner::agent::kill_all();
        note("\nabatis: interrupted; run the same command to resume.");
        std::process::exit(2);
    });
}

/// Shown on a terminal only, and cleared when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    breached: AtomicUsize,
}

impl Progress {
    pub fn new(label: &str, trials: usize) -> Self {
        let style = ProgressStyle::with_template(
            "{prefix} {wide_bar} {pos}/{len}, {msg} breached, {eta} left",
        );
        let bar = BARS.add(ProgressBar::new(trials as u64));
        let bar = bar.with_style(style.expect("a valid template"));
        let bar = bar.with_prefix(abatis_report::escape::line(label, 40)).with_message("0");
        bar.tick();
        Self { bar, breached: AtomicUsize::new(0) }
    }

    pub fn add(&self, trial: &Trial) {
        let more = usize::from(trial.evidence().is_some());
        self.bar.set_message((self.breached.fetch_add(more, Ordering::Relaxed) + more).to_string());
        self.bar.inc(1);
    }
}
