//! The guards' part in each event of a flight, but for the judging of a call.

use std::io::Write;
use std::process::{Command, Stdio};

use super::habit::Habits;
use super::settings::{self, Settings};
use super::stall::STRIKES_TO_HALT;
use super::{calls, claims, file, filing, handover, words};
use crate::error::Result;
use crate::flight::pipeline::Moment;
use crate::flight::{digest, excerpt, keep_latest};
use crate::guard::verdict::{Mode, Phase, Severity, Verdict};
use crate::hosts::event::{Call, EventKind, Outcome, Source};

const MOST_NAMES: usize = 32;

pub fn on_event(moment: &mut Moment<'_>) -> Result<()> {
    let guards = &mut moment.flight.state.guards;
    // The hook has the host's own environment, which the agent's shell cannot change.
    guards.autonomy = settings::autonomy();
    guards.budget = settings::budget().unwrap_or_default();
    if guards.autonomy.is_some() {
        guards.mode = Mode::Strike;
    } else if moment.flight.is_new {
        guards.mode = filing::take_next_mode(&moment.flights);
    }
    let event = moment.event;
    match &event.kind {
        EventKind::Start(Source::Startup | Source::Resume) => {
            guards.watch.end_session();
            Habits::of(&moment.repo).prune();
            let Some(fault) = Settings::of(&moment.repo).faults().next() else { return Ok(()) };
            moment.reply.notice.get_or_insert_with(|| format!("flightwake: {}", excerpt(&fault.message, 200)));
            Err(fault)
        }
        EventKind::Prompt(text) => {
            let named = guards.named.get_or_insert_default();
            file_names(text).take(MOST_NAMES).for_each(|name| keep_latest(named, digest(name), MOST_NAMES));
            look_between_turns(moment)
        }
        EventKind::BeforeTool(call) => calls::before(moment, call),
        EventKind::AfterTool(call, outcome) => after(moment, call, outcome),
        EventKind::Stop { continued, .. } if event.subagent.is_none() => stop(moment, *continued),
        _ => Ok(()),
    }
}

fn file_names(prompt: &str) -> impl Iterator<Item = String> {
    let words = prompt.split(|mark: char| !(mark.is_ascii_alphanumeric() || "._-".contains(mark)));
    words.map(|word| word.trim_end_matches('.')).filter(|word| word.contains('.')).map(str::to_lowercase)
}

/// Settles who changed the files that the agent wrote.
pub(super) fn look_at_files(moment: &mut Moment<'_>) -> Result<()> {
    let state = &mut moment.flight.state;
    if state.guards.watch.is_empty() { Ok(()) } else { Habits::of(&moment.repo).look(state, moment.head.commit) }
}

/// Between turns no call is running, even one that was refused or interrupted and so was never seen to end.
fn look_between_turns(moment: &mut Moment<'_>) -> Result<()> {
    let looked = look_at_files(moment);
    moment.flight.state.guards.watch.running = 0;
    looked
}

fn after(moment: &mut Moment<'_>, call: &Call, outcome: &Outcome) -> Result<()> {
    if moment.flight.state.guards.autonomy.is_some() {
        moment.flight.state.guards.stall.after_call(call, outcome, moment.facts.ran.as_ref().map(|ran| &ran.script));
    }
    spend(moment);
    let handed_over = handover::collect(moment, &outcome.output);
    if !moment.facts.edited.is_empty() {
        let habits = Habits::of(&moment.repo);
        for path in &moment.facts.edited {
            habits.agent_wrote(&mut moment.flight.state, path, moment.head.commit)?;
        }
    }
    let script = moment.facts.ran.as_ref().map(|ran| &ran.script);
    if script.map_or(calls::is_mcp(&call.tool), |script| !script.only_reads()) {
        let running = moment.flight.state.guards.watch.running.max(1);
        moment.flight.state.guards.watch.running = running;
        look_at_files(moment)?;
        moment.flight.state.guards.watch.running = running - 1;
    }
    handed_over
}

fn spend(moment: &mut Moment<'_>) {
    let (calls, guards) = (moment.flight.state.calls, &moment.flight.state.guards);
    // A subagent cannot land the flight, and in a melee the one warning would be lost among what is held.
    let can_act = moment.event.subagent.is_none() && guards.melee.is_none();
    let Some(budget) = guards.budget.filter(|_| can_act && guards.must_land(calls)) else { return };
    if moment.flight.first_time(("budget", budget, calls >= budget)) {
        let spent = format!("{calls} of {budget} tool calls spent");
        if file(&mut moment.flight, "budget", (Severity::Warn, Phase::After), "flight", &spent) == Verdict::Advise {
            moment.reply.context.push(words::land(moment.lang, calls, budget));
        }
    }
}

fn stop(moment: &mut Moment<'_>, continued: bool) -> Result<()> {
    let guards = &moment.flight.state.guards;
    if let Some(action) = guards.melee.as_ref().map(|melee| melee.action.clone()) {
        file(&mut moment.flight, "melee", (Severity::Note, Phase::After), &action, "a turn ended with it open");
    } else if guards.autonomy.is_some() && !guards.halted {
        judge_turn(moment)?;
    }
    if moment.flight.state.guards.is_halted() {
        // Whatever another part asks of the agent would be denied.
        moment.reply.block.clear();
    } else if !continued {
        refuse_open_claims(moment);
    }
    look_between_turns(moment)
}

fn refuse_open_claims(moment: &mut Moment<'_>) {
    let open = claims::Claims::of(&moment.repo).open_in(&moment.flight.state.id);
    let mut refused = Vec::new();
    for claim in open {
        let key = ("claim", &claim.action, claim.made, moment.flight.state.guards.conditions().in_melee);
        if moment.flight.first_time((key, moment.flight.state.guards.mode == Mode::Cruise))
            && file(
                &mut moment.flight,
                "gate",
                (Severity::Stop, Phase::Claim),
                &claim.action,
                "open at the end of a turn",
            ) == Verdict::Refuse
        {
            refused.push(format!("{:?}", claim.action));
        }
    }
    if !refused.is_empty() {
        moment.reply.block.push(words::open_claims(moment.lang, &refused.join(", ")));
    }
}

fn judge_turn(moment: &mut Moment<'_>) -> Result<()> {
    let settings = Settings::of(&moment.repo);
    let stall = &mut moment.flight.state.guards.stall;
    if !stall.end_turn(settings.stall_turns) {
        return Ok(());
    }
    let strikes = stall.strikes;
    let halts = strikes >= STRIKES_TO_HALT;
    let severity = if halts { Severity::Stop } else { Severity::Warn };
    let observed = format!("strike {strikes} of {STRIKES_TO_HALT}: turns with no effect");
    file(&mut moment.flight, "stall", (severity, Phase::After), "flight", &observed);
    if !halts {
        moment.reply.context.push(words::strike(moment.lang, strikes));
        return Ok(());
    }
    moment.flight.state.guards.halted = true;
    moment.reply.context.push(words::halted(moment.lang));
    let state = &moment.flight.state;
    let project = state.worktree.file_name().unwrap_or_default().display();
    let id = &state.id;
    let line =
        format!("flightwake halted a stalled flight in {project}. Go on with: git flightwake release --flight {id}");
    moment.reply.notice = Some(line.clone());
    settings.alert_command.map_or(Ok(()), |command| alert(&command, &line))
}

/// Starts the user's own command, and does not wait for it. The line is never part of the command's text.
fn alert(command: &str, line: &str) -> Result<()> {
    let mut shell = Command::new(gix::path::env::shell());
    shell.args(["-c", command]).env("FLIGHTWAKE_ALERT", line);
    crate::git::child::own_process_group(&mut shell);
    let child = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    // It may have no use for its input.
    let _ = child.stdin.map(|mut input| writeln!(input, "{line}"));
    Ok(())
}
