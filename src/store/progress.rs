//! A spinner on the terminal, for work that turns out to take over a second.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Progress {
    doing: &'static str,
    started: Instant,
    done: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(doing: &'static str) -> Self {
        Self { doing, started: Instant::now(), done: 0, bar: None }
    }

    pub fn step(&mut self) {
        self.done += 1;
        if self.bar.is_none() && self.started.elapsed() > Duration::from_secs(1) {
            let style = ProgressStyle::with_template("{spinner} {msg}: {human_pos}").expect("the template is fixed");
            let bar = ProgressBar::new_spinner().with_style(style).with_message(self.doing);
            self.bar = Some(bar.with_finish(ProgressFinish::AndClear));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
    }
}
