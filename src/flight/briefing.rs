//! Gives the agent the brief: when the session starts, again after each compaction, and in a short form to a subagent.

use super::checkpoint::format::{self, Since};
use super::checkpoint::{left_behind, snapshot};
use super::checkpoint_file::Checkpoint;
use super::hook_run::HookRun;
use super::journal::Progress;
use super::{FlightState, Flights, guards};
use crate::error::Result;
use crate::hosts::event::{EventKind, Source};
use crate::messages::say;
use crate::recorder::Recorder;
use crate::recorder::installation::notices;
use crate::render::Section;
use crate::render::brief::{Brief, DEFAULT_BUDGET};

const SUBAGENT_BUDGET: usize = 2500;

pub(super) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    let (event, state) = (hook.event, &mut hook.flight.state);
    let just_resumed =
        std::mem::replace(&mut state.briefing.just_resumed, event.kind == EventKind::Start(Source::Resume));
    if event.kind == EventKind::SubagentStart {
        let brief = hook.recorder()?.brief()?;
        hook.reply.context.push(brief.render_short(SUBAGENT_BUDGET));
        return Ok(());
    }
    let is_due = matches!(event.kind, EventKind::Start(_)) || state.briefing.is_due;
    if !is_due || !event.carries_context() || event.subagent.is_some() {
        return Ok(());
    }
    state.briefing.is_due = false;
    let quirks = event.host.quirks();
    if just_resumed && quirks.starts_twice_on_resume && event.kind == EventKind::Start(Source::Compact) {
        return Ok(());
    }
    let recorder = hook.recorder()?;
    let (brief, checkpoint) = gather(&recorder, &hook.flights, Some(&hook.flight.state))?;
    let state = &mut hook.flight.state;
    state.briefing.predecessor = checkpoint.map(|checkpoint| checkpoint.flight).filter(|id| *id != state.id);

    let mut budget = DEFAULT_BUDGET;
    let mut text = brief.render(budget);
    while let Some(max_bytes) = quirks.max_context_bytes.filter(|&max_bytes| text.len() > max_bytes) {
        budget = budget.min(text.chars().count()) * max_bytes / text.len();
        text = brief.render(budget);
    }
    hook.reply.context.push(text.trim_end().to_owned());
    Ok(())
}

/// The brief for `coldstart` and MCP.
pub fn for_command(recorder: &Recorder) -> Result<Brief> {
    let flights = Flights::of(recorder.repo());
    Ok(gather(recorder, &flights, flights.own().as_ref())?.0)
}

/// Builds the brief with one checkpoint in it: the flight's own if it has begun work, and otherwise the one that an
/// earlier flight left unrecorded.
fn gather(recorder: &Recorder, flights: &Flights, own: Option<&FlightState>) -> Result<(Brief, Option<Checkpoint>)> {
    let (mut brief, lang) = (recorder.brief()?, recorder.lang());
    brief.notices.extend(notices::for_brief(recorder));
    brief.extra.extend(guards::brief(&recorder.store().shared_repo(), own, lang));
    let begun = own.filter(|own| own.work.progress() != Progress::default());
    // A STATE dated in the future cannot show that it was written after the checkpoint.
    let written = brief.standing.state().map(|state| state.header.time).filter(|time| *time <= chrono::Utc::now());
    let is_covered = |left: &Checkpoint| written.is_some_and(|time| time > left.at);
    let checkpoint = match begun {
        Some(own) => Some(snapshot(own, recorder.head(), true)).filter(|_| !own.work.recorded || own.work.saved),
        None => left_behind(flights, own.map(|own| own.id.as_str())).filter(|left| !is_covered(left)),
    };
    if let Some(checkpoint) = &checkpoint {
        let mut lines = format::progress_lines(&checkpoint.progress, lang);
        let heading = if begun.is_some() {
            say!(lang, heading_own_checkpoint)
        } else {
            let origin = format::origin(checkpoint, lang);
            lines.splice(
                1.min(lines.len())..1.min(lines.len()),
                Since::of(recorder.repo(), checkpoint).lines(checkpoint, lang),
            );
            say!(lang, heading_earlier_checkpoint, origin)
        };
        brief.extra.push(Section::new(heading, "checkpoint restore", 35, lines));
    }
    Ok((brief, checkpoint))
}
