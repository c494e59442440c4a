use crate::commands::{Context, Outcome};
use crate::flight::Flights;
use crate::flight::view::report::Report;

/// Report what a flight did, as measured: commits, files, tests, errors, compactions, tokens and findings
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The flight; by default this session's own, or else this worktree's latest
    #[arg(long, value_name = "ID")]
    flight: Option<String>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let flights = Flights::of(&*context.repo()?);
    let report = Report::of(&flights, &flights.choose(args.flight.as_deref())?);
    context.page(|| &report, || report.to_string())
}
