//! Reminds the agent of traps and decisions at the moment when they apply: when it touches their files, or meets their
//! error.

pub mod commands;
pub mod dependents;
mod failed_output;
pub mod own_writes;
mod rewritten;
pub mod telling;

use self::failed_output::FailedOutput;
use self::telling::MOST_AT_ONCE;
use super::call_summary::RanCommand;
use super::hook_run::HookRun;
use crate::entry::text::short;
use crate::entry::{Field, Item, Kind, Status, glob};
use crate::error::Result;
use crate::hosts::digest;
use crate::hosts::event::{Action, EventKind};
use crate::messages::say;
use crate::recorder::Recorder;
use crate::store::Store;

/// The most items that are read from the log to choose those.
const WEIGHED: usize = 24;

pub(super) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    let event = hook.event;
    let paths: Vec<_> = match &event.kind {
        EventKind::BeforeTool(call) if event.carries_context() => match &call.action {
            Action::Edit { paths, .. } => paths.iter().filter_map(|path| hook.flights.relative(path)).collect(),
            _ => return Ok(()),
        },
        EventKind::AfterTool(call, outcome) => {
            // If the host gives no exit code, the command may have failed, so its output is searched too.
            let may_have_failed = |ran: &RanCommand| ran.failed || ran.exit.is_none() && !ran.script.only_reads();
            if let (Action::Shell { command }, true) =
                (&call.action, hook.call.ran.as_ref().is_some_and(may_have_failed))
                && on_failure(hook, &FailedOutput::new(command, &outcome.output))?
            {
                return Ok(());
            }
            [&hook.call.edited[..], &hook.call.read].concat()
        }
        _ => return Ok(()),
    };
    if paths.is_empty() { Ok(()) } else { on_files(hook, &paths) }
}

/// Reminds the agent of the traps that match a failed command's output. Returns whether anything was said.
fn on_failure(hook: &mut HookRun<'_>, failure: &FailedOutput) -> Result<bool> {
    let recorder = hook.recorder()?;
    let mut traps = Vec::new();
    for cue in recorder.store().cues()?.iter().filter(|cue| failure.is(cue)).take(WEIGHED) {
        traps.extend(recorder.item(cue.id)?.filter(|trap| trap.status == Status::Active));
    }
    hook.is_known_trap = !traps.is_empty();
    let heading = say!(hook.lang, error_matches_trap);
    say_best(hook, heading, traps, &[])
}

fn on_files(hook: &mut HookRun<'_>, paths: &[String]) -> Result<()> {
    let context = (&hook.event.subagent, hook.flight.state.context.compactions);
    let view = digest((Store::version_of(&hook.repo)?, &hook.head.branch, context));
    let is_new = |path: &&String| hook.flight.state.reminders.first_look((path, view));
    let new: Vec<_> = paths.iter().take(12).filter(is_new).collect();
    if new.is_empty() {
        return Ok(());
    }
    let recorder = hook.recorder()?;
    recorder.store().db().read(|| remind_about_files(hook, &recorder, &new, paths))
}

fn remind_about_files(hook: &mut HookRun<'_>, recorder: &Recorder, new: &[&String], paths: &[String]) -> Result<()> {
    let (mut items, mut about) = (Vec::<Item>::new(), Vec::new());
    for path in new {
        let mut found = about_path(recorder, path)?;
        found.retain(|item| items.iter().all(|known| known.id != item.id));
        found.retain(|item| !own_writes::is_in_context(hook, item.id));
        about.extend((!found.is_empty()).then_some(path.as_str()));
        items.extend(found);
    }
    let about = short(&about.join(", "), 200);
    let heading = say!(hook.lang, on_record_about, about);
    say_best(hook, heading, items, paths).map(drop)
}

/// The most specific and newest traps and decisions in force for a path.
fn about_path(recorder: &Recorder, path: &str) -> Result<Vec<Item>> {
    // The index knows neither this branch nor a revision's paths, so each is checked.
    let holds = |item: &Item| {
        matches!(item.kind(), Kind::Trap | Kind::Decision)
            && item.status == Status::Active
            && item.content.all(Field::Path).iter().any(|own| glob::matches(own, path))
    };
    let named = recorder.store().naming_path(path, WEIGHED)?;
    let items = named.into_iter().filter_map(|id| recorder.item(id).transpose());
    items.filter(|item| item.as_ref().map_or(true, holds)).take(2 * MOST_AT_ONCE).collect()
}

/// Says those of the best few items that have not been said before, and returns whether there were any. Lower-ranked
/// items are not said later in their place.
fn say_best(hook: &mut HookRun<'_>, heading: String, mut items: Vec<Item>, touched: &[String]) -> Result<bool> {
    items.sort_by_key(|item| {
        std::cmp::Reverse((item.kind() == Kind::Trap, item.content.confidence(), item.header.time))
    });
    items.truncate(MOST_AT_ONCE);
    telling::tell(hook, heading, items, touched)
}
