//! `hook agent`: a host's event in, its answer out.

use std::io::Read;

use super::{host_input, session_repo};
use crate::commands::{Context, DONE, Outcome};
use crate::error::{Error, ErrorKind};
use crate::flight::event::Reply;
use crate::flight::{Host, guards, pipeline, sweep};
use crate::hosts::{self, Skim};
use crate::mcp::OUTSIDE;
use crate::render::Lang;
use crate::store::{discard_databases, faults};

/// How much more of an oversized payload is read, in bytes, so that the host can finish writing it.
const MOST_SKIMMED: u64 = 1 << 30;

/// Answer an agent host's event, given as JSON on standard input
#[derive(clap::Args)]
pub struct Args {
    /// The host, where its input does not tell
    #[arg(long)]
    host: Option<Host>,
}

pub fn run(args: &Args, context: &Context) -> Outcome {
    let input = host_input(context)?;
    let payload = match hosts::parse(input, args.host) {
        Ok(Some(payload)) => payload,
        Ok(None) => return DONE,
        Err(error) if guards::settings::autonomy().is_some() => {
            return deny_unreadable(input, args.host, context).and(Err(error));
        }
        Err(error) => return Err(error),
    };
    let event = &payload.event;
    let repo = session_repo(Some(&event.session), &event.cwd, event.project.as_deref())?;
    let (reply, errors) =
        pipeline::handle(repo.clone(), event, OUTSIDE).unwrap_or_else(|error| (Default::default(), vec![error]));
    for Error { kind, message, .. } in errors.into_iter().chain(sweep::if_due(&repo).err()) {
        faults::note(&repo, &format!("hook agent {}", payload.name), &message);
        if kind == ErrorKind::Damaged {
            discard_databases(&repo)?;
        }
    }
    hosts::answer(&payload, &reply).map_or(DONE, |answer| context.print(&(answer + "\n")))
}

/// Silence would let an unattended agent run a call that no guard has seen.
fn deny_unreadable(input: &[u8], host: Option<Host>, context: &Context) -> Outcome {
    let mut skim = Skim::of(input);
    // What was read before a failure is enough to answer.
    let _ = std::io::copy(&mut std::io::stdin().take(MOST_SKIMMED), &mut skim);
    let Some(payload) = hosts::unreadable_call(&skim.finish(), host) else { return DONE };
    let lang = context.repo().map(|repo| Lang::of(&repo)).unwrap_or_default();
    let reply = Reply { deny: Some(guards::unreadable_call(lang)), ..Reply::default() };
    hosts::answer(&payload, &reply).map_or(DONE, |answer| context.print(&(answer + "\n")))
}
