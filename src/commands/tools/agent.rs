//! `hook agent`: a host's event in, its answer out.

use super::{host_input, session_repo};
use crate::commands::{Context, DONE, Outcome};
use crate::error::{Error, ErrorKind};
use crate::flight::{Host, pipeline};
use crate::hosts;
use crate::mcp::OUTSIDE;
use crate::store::{discard_databases, faults};

/// Answer an agent host's event, given as JSON on standard input
#[derive(clap::Args)]
pub struct Args {
    /// The host, where its input does not tell
    #[arg(long)]
    host: Option<Host>,
}

pub fn run(args: &Args, context: &Context) -> Outcome {
    let Some(payload) = hosts::parse(host_input(context)?, args.host)? else { return DONE };
    let event = &payload.event;
    let repo = session_repo(Some(&event.session), &event.cwd, event.project.as_deref())?;
    let (reply, errors) =
        pipeline::handle(repo.clone(), event, OUTSIDE).unwrap_or_else(|error| (Default::default(), vec![error]));
    for Error { kind, message, .. } in errors {
        faults::note(&repo, &format!("hook agent {}", payload.name), &message);
        if kind == ErrorKind::Damaged {
            discard_databases(&repo)?;
        }
    }
    hosts::answer(&payload, &reply).map_or(DONE, |answer| context.print(&(answer + "\n")))
}
