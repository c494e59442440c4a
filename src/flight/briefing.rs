//! The brief as a flight gets it: at the start, again after each compaction, and in short for a subagent.

use super::checkpoint::ring::Checkpoint;
use super::checkpoint::telling::{self, Since};
use super::checkpoint::{left_behind, taken};
use super::journal::work::Draft;
use super::pipeline::Moment;
use super::{Flights, State, guards};
use crate::error::Result;
use crate::hosts::event::{EventKind, Source};
use crate::messages::say;
use crate::recorder::Recorder;
use crate::recorder::installation::notices;
use crate::render::Section;
use crate::render::brief::{Brief, DEFAULT_BUDGET};

const SUBAGENT_BUDGET: usize = 2500;

pub(super) fn on_event(moment: &mut Moment<'_>) -> Result<()> {
    let (event, state) = (moment.event, &mut moment.flight.state);
    let just_resumed = std::mem::replace(&mut state.just_resumed, event.kind == EventKind::Start(Source::Resume));
    if event.kind == EventKind::SubagentStart {
        let brief = moment.recorder()?.brief()?;
        moment.reply.context.push(brief.render_short(SUBAGENT_BUDGET));
        return Ok(());
    }
    let is_due = matches!(event.kind, EventKind::Start(_)) || state.unbriefed;
    if !is_due || !event.carries_context() || event.subagent.is_some() {
        return Ok(());
    }
    state.unbriefed = false;
    let quirks = event.host.quirks();
    if just_resumed && quirks.starts_twice_on_resume && event.kind == EventKind::Start(Source::Compact) {
        return Ok(());
    }
    let recorder = moment.recorder()?;
    let (brief, checkpoint) = gather(&recorder, &moment.flights, Some(&moment.flight.state))?;
    let state = &mut moment.flight.state;
    state.predecessor = checkpoint.map(|checkpoint| checkpoint.flight).filter(|id| *id != state.id);

    let mut budget = DEFAULT_BUDGET;
    let mut text = brief.render(budget);
    while let Some(max_bytes) = quirks.max_context_bytes.filter(|&max_bytes| text.len() > max_bytes) {
        budget = budget.min(text.chars().count()) * max_bytes / text.len();
        text = brief.render(budget);
    }
    moment.reply.context.push(text.trim_end().to_owned());
    Ok(())
}

/// The brief for `coldstart` and MCP.
pub fn for_command(recorder: &Recorder) -> Result<Brief> {
    let flights = Flights::of(recorder.repo());
    Ok(gather(recorder, &flights, flights.own().as_ref())?.0)
}

/// The brief, with the flight's own checkpoint if it has begun work, and otherwise the one that was left behind.
fn gather(recorder: &Recorder, flights: &Flights, own: Option<&State>) -> Result<(Brief, Option<Checkpoint>)> {
    let (mut brief, lang) = (recorder.brief()?, recorder.lang());
    brief.notices.extend(notices::for_brief(recorder));
    brief.extra.extend(guards::brief(&recorder.store().shared_repo(), own, lang));
    let begun = own.filter(|own| own.work.draft() != Draft::default());
    // A STATE from a clock that runs ahead says nothing of what came after what.
    let written = brief.standing.state().map(|state| state.header.time).filter(|time| *time <= chrono::Utc::now());
    let is_covered = |left: &Checkpoint| written.is_some_and(|time| time > left.at);
    let checkpoint = match begun {
        Some(own) => Some(taken(own, recorder.head(), true)).filter(|_| !own.work.recorded || own.work.saved),
        None => left_behind(flights, own.map(|own| own.id.as_str())).filter(|left| !is_covered(left)),
    };
    if let Some(checkpoint) = &checkpoint {
        let mut lines = telling::draft(&checkpoint.draft, lang);
        let heading = if begun.is_some() {
            say!(lang, heading_own_checkpoint)
        } else {
            let origin = telling::origin(checkpoint, lang);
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
