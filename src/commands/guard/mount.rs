use std::ffi::OsString;

use serde_json::json;

use super::options::FlightArg;
use super::submit::submit;
use crate::commands::{Context, Outcome};
use crate::flight::excerpt;
use crate::flight::guards::requests::GuardRequest;
use crate::recorder::user_command::Job;

/// Run a linter, a build or any other tool, and file its result as a finding
///
/// The command runs without a shell. Its failure is a warning, never a stop, so mount itself still exits 0.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The name of the part, as `status` and `report` show it
    #[arg(long = "as", value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    /// Give up on the command after this long
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
    #[command(flatten)]
    flight_arg: FlightArg,
    /// The command and its arguments
    #[arg(last = true, required = true, value_name = "CMD")]
    command: Vec<OsString>,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let flight = args.flight_arg.optional(context)?;
    let mut job = Job::program(&args.command[0], &args.command[1..]).merged();
    if let Some(seconds) = args.timeout {
        job = job.timeout(std::time::Duration::from_secs(seconds.into()));
    }
    let (code, output) = match job.run() {
        Ok(ran) if ran.timed_out => (ran.run.exit, "timed out".into()),
        Ok(ran) => (ran.run.exit, ran.last_lines(3)),
        Err(error) => (-1, excerpt(&error.message, 200)),
    };
    let (name, command) = (excerpt(&args.name, 40), excerpt(&args.command.join(" ".as_ref()).to_string_lossy(), 200));
    submit(
        GuardRequest::Mount { name: name.clone(), command, exit: code, output: output.clone() },
        flight.as_ref(),
        context,
    )?;
    if flight.is_none() {
        context.notice("No flight is live, so the finding was not filed.");
    }
    let severity = if code == 0 { "note" } else { "warn" };
    context.show(
        || json!({"part": name, "exit": code, "severity": severity, "output": output}),
        || {
            let lines: String = output.lines().map(|line| format!("  {line}\n")).collect();
            if code == 0 {
                format!("{name} passed\n{lines}")
            } else {
                format!("warning: {name} failed with exit {code}\n{lines}")
            }
        },
    )
}
