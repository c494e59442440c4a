//! Warns the agent as its context fills up, and implements the `compact_now` tool.
//!
//! Models tend to obey the first words of a message, so only the final warning begins with an instruction.

use super::Flight;
use super::hook_run::HookRun;
use super::state::{Compaction, Mark};
use crate::error::Result;
use crate::hosts::HostId;
use crate::hosts::event::EventKind;
use crate::messages::{Lang, say};

pub(crate) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    let (event, lang, state) = (hook.event, hook.lang, &mut hook.flight.state);
    if event.subagent.is_some() {
        // Only the main agent may end its own turn in a compaction.
        let asked = matches!(&event.kind, EventKind::AfterTool(call, _) if call.tool.ends_with("compact_now"));
        if asked && state.context.compaction == Compaction::Requested {
            state.context.compaction = Compaction::Available;
        }
        return Ok(());
    }
    if !matches!(event.kind, EventKind::Prompt(_) | EventKind::AfterTool(..)) || !event.carries_context() {
        return Ok(());
    }
    state.context.gauge.fixed = hook.repo.config_number("flightwake.compactAt")?;
    let early = hook.repo.config_number("flightwake.earlyMark")?;
    let (Some(mark), Some(fill)) = (state.context.gauge.take_mark(event.host, early), state.fill()) else {
        return Ok(());
    };
    let tool = if state.context.compaction == Compaction::Unavailable { "checkpoint" } else { "compact_now" };
    hook.reply.context.push(match mark {
        Mark::Early => say!(lang, context_filling, fill, tool),
        Mark::HeadsUp => say!(lang, context_nearly_full, fill),
        Mark::LastCall => say!(lang, context_last_call, tool, fill),
    });
    Ok(())
}

/// Asks for a compaction at the end of this turn, and says what happens next.
pub(crate) fn request(flight: &mut Flight, lang: Lang) -> Result<String> {
    let state = &mut flight.state;
    if state.context.compaction == Compaction::Unavailable {
        let command = state.host.or(state.unhooked).unwrap_or(HostId::ASSUMED).quirks().compact_command;
        return Ok(say!(lang, ask_user_to_compact, command));
    }
    state.context.compaction = Compaction::Requested;
    flight.save()?;
    Ok(say!(lang, end_turn_to_compact))
}

/// Notes that the host's plugin is able to start a compaction.
pub(crate) fn ready(flight: &mut Flight) -> Result<()> {
    if flight.state.context.compaction == Compaction::Unavailable {
        flight.state.context.compaction = Compaction::Available;
    }
    flight.save()
}

/// If a compaction is due, the prompt with which to resume after it.
pub(crate) fn due(flight: &mut Flight, lang: Lang) -> Result<Option<String>> {
    if flight.state.context.compaction != Compaction::Requested {
        return Ok(None);
    }
    let prompt = say!(lang, resume_from_checkpoint);
    flight.state.turn.own_prompt = Some(prompt.clone());
    flight.save()?;
    Ok(Some(prompt))
}
