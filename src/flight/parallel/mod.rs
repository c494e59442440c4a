//! Tells an agent about work that goes on beside its own: other live flights in this clone, and pushed branches.
//!
//! Another flight's prompts are never shown, nor anything that was drafted from them.

mod branches;
mod roster;

use self::branches::OpenBranch;
use self::roster::Member;
use super::checkpoint::format::age;
use super::hook_run::HookRun;
use super::{FlightState, Flights};
use crate::entry::text::short;
use crate::error::Result;
use crate::hosts::event::EventKind;
use crate::messages::{Lang, say};
use crate::recorder::Recorder;
use crate::render::Section;

/// The most files that one notice names.
const MOST_FILES_IN_NOTICE: usize = 5;

/// Keeps the roster, and says once when the flight edits a file that another live flight has edited.
pub(super) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    let (id, edited) = (hook.flight.state.id.clone(), hook.call.edited.clone());
    match hook.event.kind {
        EventKind::End => return roster::remove(&hook.flights, &id),
        EventKind::Start(_) | EventKind::Prompt(_) => {}
        _ if edited.is_empty() => return Ok(()),
        _ => {}
    }
    let (own, others): (Vec<_>, Vec<_>) = roster::read(&hook.flights).into_iter().partition(|member| member.id == id);
    for member in others.iter().rev() {
        let is_news = |path: &&String| member.has_edited(path) && !hook.flight.has_said(("shared file", path));
        let shared: Vec<_> = edited.iter().filter(is_news).take(MOST_FILES_IN_NOTICE).cloned().collect();
        let Some(other) = (!shared.is_empty()).then(|| member.live_state(&hook.flights)).flatten() else { continue };
        shared.iter().for_each(|path| _ = hook.flight.first_time(("shared file", path)));
        let (who, files) = (who(&other, &hook.flights, hook.lang), shared.join(", "));
        hook.reply.context.push(say!(hook.lang, parallel_edit, who, files));
    }
    let is_up_to_date = own.first().is_some_and(|own| edited.iter().all(|path| own.has_edited(path)));
    if is_up_to_date { Ok(()) } else { roster::add(&hook.flights, &id, &edited) }
}

/// The other live flights, the most recently active first.
fn others(flights: &Flights, own: Option<&str>) -> Vec<(Member, FlightState)> {
    let members = roster::read(flights).into_iter().filter(|member| Some(member.id.as_str()) != own);
    let mut live: Vec<_> =
        members.filter_map(|member| member.live_state(flights).map(|state| (member, state))).collect();
    live.sort_by_key(|(_, state)| std::cmp::Reverse(state.updated));
    live
}

/// The handoff or next step from the log that a flight was told to carry on with, while it is still at it.
fn taken_task(flight: &FlightState) -> Option<String> {
    let task = flight.work.progress().task.filter(|_| !flight.work.recorded);
    task.filter(|task| flight.briefing.taken.as_ref() == Some(task))
}

/// The handoffs and next steps that other live flights are working on.
pub(super) fn taken_by_others(flights: &Flights, own: &str) -> Vec<String> {
    others(flights, Some(own)).iter().filter_map(|(_, flight)| taken_task(flight)).collect()
}

/// The brief's sections on parallel work. One with no lines is not shown.
pub(super) fn brief(recorder: &Recorder, flights: &Flights, own: Option<&FlightState>) -> Result<[Section; 2]> {
    let lang = recorder.lang();
    let live = others(flights, own.map(|own| own.id.as_str()));
    let live = live.iter().map(|(member, flight)| flight_line(member, flight, flights, lang)).collect();
    let pushed = recorder.reading(|| branches::with_open_work(recorder))?;
    let pushed = pushed.iter().map(|branch| branch_line(branch, recorder)).collect();
    Ok([
        Section::new(say!(lang, heading_live_flights), "status --all", 10, live),
        Section::new(say!(lang, heading_pushed_branches), "log --all", 10, pushed),
    ])
}

/// Such as "codex on coupons, in this worktree".
fn who(flight: &FlightState, flights: &Flights, lang: Lang) -> String {
    let host: &str = flight.host.map_or("", Into::into);
    let branch = short(flight.git.branch.as_deref().unwrap_or("HEAD"), 60);
    if flight.worktree == flights.worktree() {
        say!(lang, parallel_flight_here, host, branch)
    } else {
        say!(lang, parallel_flight_elsewhere, host, branch)
    }
}

fn flight_line(member: &Member, flight: &FlightState, flights: &Flights, lang: Lang) -> String {
    let mut line = format!("- {}", who(flight, flights, lang));
    if let Some(task) = taken_task(flight) {
        line += &say!(lang, parallel_has_taken, task = short(&task, 160));
    }
    let mut files: Vec<_> = member.latest_files.iter().rev().map(|path| short(path, 80)).collect();
    let more = member.file_count().saturating_sub(files.len());
    files.extend((more > 0).then(|| format!("+{more}")));
    if !files.is_empty() {
        line += &say!(lang, parallel_has_changed, files = files.join(", "));
    }
    line
}

/// The branch's text is left for `show`, so that unmerged plans are never taken for this branch's own.
fn branch_line(OpenBranch { name, item }: &OpenBranch, recorder: &Recorder) -> String {
    let (name, author) = (short(name, 60), short(item.author(), 40));
    let age = age(recorder.repo().now() - item.header.time, recorder.lang());
    format!("- {name} ({author}, {age}) [{}]", item.id.short())
}
