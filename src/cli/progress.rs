//! Threads and the progress bar, for commands that work hard.

use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use sowlang::Progress;

/// Work that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Args)]
pub(super) struct Threads {
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(super) fn number(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }
}

/// Drawn on standard error, and only if that is a terminal.
pub(super) struct Bar {
    bar: ProgressBar,
    began: Instant,
    shown: std::sync::Once,
}

impl Bar {
    pub(super) fn new() -> Bar {
        let bar = ProgressBar::hidden().with_finish(indicatif::ProgressFinish::AndClear);
        Bar { bar, began: Instant::now(), shown: std::sync::Once::new() }
    }

    fn show(&self, template: &str) {
        if self.began.elapsed() > PATIENCE {
            self.shown.call_once(|| {
                self.bar
                    .set_style(ProgressStyle::with_template(template).unwrap_or(self.bar.style()));
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            });
        }
    }
}

impl Progress for Bar {
    fn expect(&self, parts: u64) {
        self.bar.set_length(parts);
    }

    fn advance(&self, parts: u64) {
        self.show("{wide_bar} {percent}%, {eta} left");
        self.bar.inc(parts);
    }

    fn say(&self, news: &str) {
        self.show("{spinner} {elapsed} {wide_msg}");
        self.bar.set_message(news.to_owned());
        self.bar.tick();
    }
}
