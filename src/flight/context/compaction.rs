//! Getting ready for a compaction: the pressure marks, and `compact_now`.
//!
//! Models act on a note's first words, so only the last call opens with an order.

use super::pressure::Mark;
use crate::error::Result;
use crate::flight::pipeline::Moment;
use crate::flight::{Compaction, Flight};
use crate::hosts::HostId;
use crate::hosts::event::EventKind;
use crate::messages::{Lang, say};

pub fn on_event(moment: &mut Moment<'_>) -> Result<()> {
    let (event, lang, state) = (moment.event, moment.lang, &mut moment.flight.state);
    if event.subagent.is_some() {
        // Only the main agent may end its own turn in a compaction.
        let asked = matches!(&event.kind, EventKind::AfterTool(call, _) if call.tool.ends_with("compact_now"));
        if asked && state.compaction == Compaction::Requested {
            state.compaction = Compaction::Available;
        }
        return Ok(());
    }
    if !matches!(event.kind, EventKind::Prompt(_) | EventKind::AfterTool(..)) || !event.carries_context() {
        return Ok(());
    }
    state.gauge.fixed = moment.repo.config_number("flightwake.compactAt")?;
    let early = moment.repo.config_number("flightwake.earlyMark")?;
    let (Some(mark), Some(fill)) = (state.gauge.take_mark(event.host, early), state.fill()) else { return Ok(()) };
    let tool = if state.compaction == Compaction::Unavailable { "checkpoint" } else { "compact_now" };
    moment.reply.context.push(match mark {
        Mark::Early => say!(lang, context_filling, fill, tool),
        Mark::HeadsUp => say!(lang, context_nearly_full, fill),
        Mark::LastCall => say!(lang, context_last_call, tool, fill),
    });
    Ok(())
}

/// Asks for a compaction at the end of this turn, and says what happens next.
pub fn request(flight: &mut Flight, lang: Lang) -> Result<String> {
    let state = &mut flight.state;
    if state.compaction == Compaction::Unavailable {
        let command = state.host.or(state.unhooked).unwrap_or(HostId::ASSUMED).quirks().compact_command;
        return Ok(say!(lang, ask_user_to_compact, command));
    }
    state.compaction = Compaction::Requested;
    flight.save()?;
    Ok(say!(lang, end_turn_to_compact))
}

/// The plugin module says that it can start a compaction.
pub fn ready(flight: &mut Flight) -> Result<()> {
    if flight.state.compaction == Compaction::Unavailable {
        flight.state.compaction = Compaction::Available;
    }
    flight.save()
}

/// If a compaction is due, the prompt with which to resume after it.
pub fn due(flight: &mut Flight, lang: Lang) -> Result<Option<String>> {
    if flight.state.compaction != Compaction::Requested {
        return Ok(None);
    }
    let prompt = say!(lang, resume_from_checkpoint);
    flight.state.own_prompt = Some(prompt.clone());
    flight.save()?;
    Ok(Some(prompt))
}
