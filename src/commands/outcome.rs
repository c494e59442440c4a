//! What a command returns.

use std::process::ExitCode;

use crate::error::Result;

/// What a command returns: its exit code, or the error that decides it.
pub(crate) type Outcome = Result<ExitCode>;

pub(crate) const DONE: Outcome = Ok(ExitCode::SUCCESS);

/// The outcome of a command that has already printed why it passed or failed.
pub(crate) fn exit(passed: bool) -> Outcome {
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
