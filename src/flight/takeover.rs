//! Gives a flight its task when the person says only "carry on".
//!
//! That refers to what the brief showed: an earlier flight's checkpoint, else an open handoff, else STATE's next step.

use super::analysis::plan::Plan;
use super::analysis::prose;
use super::bounded::excerpt;
use super::hook_run::HookRun;
use super::journal::Activity;
use super::{briefing, checkpoint, parallel};
use crate::entry::{Field, Item};
use crate::error::Result;
use crate::hosts::event::EventKind;

pub(super) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    let (EventKind::Prompt(text), None) = (&hook.event.kind, &hook.event.subagent) else { return Ok(()) };
    let predecessor = hook.flight.state.briefing.predecessor.take();
    if !prose::is_acknowledgement(text) {
        return Ok(());
    }
    let named = prose::ids_in(text);
    if let Some(predecessor) = predecessor.filter(|_| named.is_empty()).and_then(|id| hook.flights.get(&id)) {
        checkpoint::go_on_from(&mut hook.flight, predecessor.work.progress());
    }
    let has_task = hook.flight.state.work.progress().task.is_some();
    if has_task && named.is_empty() || !prose::asks_to_continue(text) {
        return Ok(());
    }
    let recorder = hook.recorder()?;
    let (task, plan) = if let Some(id) = named.first() {
        recorder.find(id).map_or_else(|_| (excerpt(text, 300), Plan::default()), |item| task_of(&item))
    } else {
        let handoffs = briefing::in_force(&recorder, &hook.flight.state.briefing.handoffs)?;
        let standing = recorder.standing()?;
        let steps = standing.states.iter().flat_map(|state| state.content.all(Field::Next));
        let mut open = handoffs.iter().map(task_of).chain(steps.map(|step| (excerpt(step, 300), Plan::default())));
        let taken = parallel::taken_by_others(&hook.flights, &hook.flight.state.id);
        let Some(free) = open.find(|(task, _)| !taken.contains(task)) else { return Ok(()) };
        free
    };
    // Other flights are shown this, so it must be the log's words and never the prompt's.
    hook.flight.state.briefing.taken = Some(task.clone()).filter(|task| *task != excerpt(text, 300));
    hook.flight.log(Activity::TookOver { task, plan });
    Ok(())
}

/// A handoff's scope with its id, and its next steps. They are kept as a plan and not as pending steps, which a record
/// would copy into STATE under another author.
fn task_of(handoff: &Item) -> (String, Plan) {
    let task = format!("{} [{}]", excerpt(handoff.title(), 280), handoff.id.short());
    (task, Plan::of_steps(handoff.content.all(Field::Next).iter().map(String::as_str)))
}
