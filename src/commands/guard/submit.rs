//! Passes a command's request on to the guards.

use crate::commands::Context;
use crate::error::Result;
use crate::flight::FlightState;
use crate::flight::guards::handover::Handover;
use crate::flight::guards::requests::GuardRequest;

/// Applies a request. If a sandbox forbids that, prints it for the post-tool hook to apply.
pub(crate) fn submit(request: GuardRequest, flight: Option<&FlightState>, context: &Context) -> Result<()> {
    let repo = context.repo()?;
    if let Err(error) = request.clone().submit(&repo, flight) {
        context.notice(Handover::GuardRequest(request).instead_of(error, &repo)?);
    }
    Ok(())
}
