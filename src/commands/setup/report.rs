//! Printing what a set-up command changed.

use crate::commands::{Context, DONE, Outcome};
use crate::entry::text::inert;
use crate::install::{self, Report};
use crate::render::terminal::{BOLD, DIM, paint};

/// Fails, after printing, if part of the work did.
pub(crate) fn print(report: Report, closing: &str, context: &Context) -> Outcome {
    let closing = if report.failures.is_empty() { format!("{closing}\n") } else { String::new() };
    context.show(|| &report, || text(&report) + &closing)?;
    install::combine_errors(report.failures).map_or(DONE, Err)
}

pub(crate) fn text(report: &Report) -> String {
    let changes = report
        .changes
        .iter()
        .map(|change| format!("{:<8} {:<38} {}\n", change.verb, inert(&change.target), paint(DIM, &change.what)));
    let done = report.done.iter().map(|line| format!("{}\n", inert(line)));
    let notes = report.notes.iter().map(|note| format!("{} {}\n", paint(BOLD, "note:"), inert(note)));
    changes.chain(done).chain(notes).collect()
}
