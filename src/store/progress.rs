//! Showing progress on the terminal, for work that turns out to take over a second.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const SHOW_AFTER: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// How many step counters are on screen. While there is one, the spinner of the surrounding work is not drawn.
static COUNTING: AtomicUsize = AtomicUsize::new(0);

/// A step counter, which appears once the work has taken a second.
pub(crate) struct Progress {
    doing: &'static str,
    started: Instant,
    done: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(doing: &'static str) -> Self {
        Self { doing, started: Instant::now(), done: 0, bar: None }
    }

    pub(crate) fn step(&mut self) {
        self.done += 1;
        if self.bar.is_none() && self.started.elapsed() > SHOW_AFTER {
            COUNTING.fetch_add(1, Relaxed);
            self.bar = Some(spinner("{spinner} {msg}: {human_pos}", self.doing));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
    }

    /// Shows a spinner during work that has no steps to count. The work must not print.
    pub(crate) fn during<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
        if !stderr().is_terminal() {
            return work();
        }
        let (working, end) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (mut bar, mut wait) = (None, SHOW_AFTER);
                while end.recv_timeout(std::mem::replace(&mut wait, TICK)) == Err(RecvTimeoutError::Timeout) {
                    if COUNTING.load(Relaxed) == 0 {
                        bar.get_or_insert_with(|| spinner("{spinner} {msg}", doing)).tick();
                    }
                }
            });
            let _working = working;
            work()
        })
    }

    /// Prints what is being done, and clears it afterwards. This is for work that may ask for a password, which a
    /// spinner would draw over.
    pub(crate) fn announcing<T>(doing: &str, work: impl FnOnce() -> T) -> T {
        let is_watched = stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        let show = |text: &str| is_watched.then(|| write!(stderr(), "{text}"));
        show(&format!("{doing}… "));
        let result = work();
        show("\r\x1b[K");
        result
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        COUNTING.fetch_sub(self.bar.is_some().into(), Relaxed);
    }
}

fn spinner(template: &str, doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    ProgressBar::new_spinner().with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
