//! Bookkeeping: what each event adds to its flight. Nothing here speaks to the agent.

use chrono::Utc;

use super::checkpoint::ring;
use super::facts::Facts;
use super::guards::handover;
use super::journal::What;
use super::journal::client::Client;
use super::journal::work::Work;
use super::pipeline::Moment;
use super::signs::prose;
use super::signs::test_run::Declared;
use super::{Compaction, Flight, Flights, commits, digest, excerpt, keep_latest};
use crate::error::Result;
use crate::hosts::CompactionSignal;
use crate::hosts::event::{EventKind, Source};
use crate::hosts::transcript::{Item, Want};
use crate::store::LOG_REF;
use crate::store::team::{Key, TeamSettings};

pub fn event(moment: &mut Moment<'_>) -> Result<()> {
    let (event, flight) = (moment.event, &mut moment.flight);
    let state = &mut flight.state;
    if flight.is_new || state.worktree != moment.flights.worktree() {
        (state.worktree, state.head) = (moment.flights.worktree().to_owned(), moment.head.commit);
        state.work.tests.clear();
    }
    if state.host.is_none() {
        (state.first_head, state.head) = (moment.head.commit, moment.head.commit);
        state.first_log = moment.repo.resolve(LOG_REF)?;
    }
    if state.host.is_none() || matches!(event.kind, EventKind::Start(Source::Startup | Source::Resume)) {
        state.client = Client::ancestors().next();
        state.gauge.limit = event.host.compaction_limit(event.project.as_ref().unwrap_or(&event.cwd));
    }
    // A process that is gone while its session goes on was only a wrapper around the hook, and tells nothing.
    if matches!(event.kind, EventKind::Prompt(_)) {
        state.client.take_if(|client| client.is_running() == Some(false));
    }
    state.handover_key.get_or_insert_with(handover::new_key);
    state.host = Some(event.host);
    state.updated = Utc::now();
    state.ended = false;
    state.branch.clone_from(&moment.head.branch);
    state.gauge.window = event.window.or(state.gauge.window);
    if event.subagent.is_none() && event.transcript.is_some() && state.transcript != event.transcript {
        (state.transcript, state.cursor) = (event.transcript.clone(), Default::default());
    }
    if !matches!(event.kind, EventKind::BeforeTool(_)) {
        catch_up(&moment.flights, flight)?;
    }
    let commits = commits::notice(moment);

    let flight = &mut moment.flight;
    match &event.kind {
        // A subagent's edits and commands are the flight's. Its conversation is not.
        EventKind::Prompt(_) | EventKind::Replied(_) | EventKind::Stop { .. } if event.subagent.is_some() => {}
        EventKind::Start(source) => {
            flight.log(What::Started(*source));
            if *source == Source::Compact {
                compacted(flight);
            } else {
                flight.state.compaction = Compaction::Unavailable;
            }
            if flight.is_new {
                moment.flights.prune();
            }
        }
        EventKind::Prompt(text) => prompt(flight, text, event.turn.as_deref()),
        EventKind::BeforeTool(call) => {
            (flight.state.committing, flight.state.call_began) = (commits::may_commit(&call.action), Some(Utc::now()));
        }
        EventKind::AfterTool(call, outcome) => {
            let state = &mut flight.state;
            (state.committing, state.waiting) = (false, false);
            state.calls += 1;
            let declared = || Declared::all_in(&TeamSettings::of(&moment.repo).all(&moment.repo, Key::Check));
            moment.facts = Facts::of(&moment.flights, &event.cwd, call, outcome, declared);
            moment.facts.tasks.take_if(|_| event.subagent.is_some());
            let began = state.call_began.take();
            moment.facts.lines(began, Utc::now(), moment.head.commit).into_iter().for_each(|what| flight.log(what));
        }
        EventKind::Replied(reply) => flight.log(What::Replied(prose::closing(reply))),
        EventKind::Stop { reply, continued } => {
            if std::mem::take(&mut flight.state.prompted) && *continued && event.host.quirks().echoes_block_as_prompt {
                flight.log(What::Retracted);
            }
            (flight.state.committing, flight.state.waiting) = (false, true);
            reply.iter().for_each(|reply| flight.log(What::Replied(prose::closing(reply))));
        }
        EventKind::BeforeCompaction { .. }
            if event.host.quirks().compaction_signal == CompactionSignal::AdvanceNotice =>
        {
            compacted(flight)
        }
        EventKind::End => {
            flight.state.ended = true;
            flight.log(What::Ended);
        }
        EventKind::BeforeCompaction { .. } | EventKind::SubagentStart => {}
    }
    commits
}

fn prompt(flight: &mut Flight, text: &str, turn: Option<&str>) {
    let state = &mut flight.state;
    state.waiting = false;
    // Some hosts send the reason for a blocked stop back as a prompt.
    if state.blocked.take() == Some(digest(text))
        || text.is_empty() && state.host.is_some_and(|host| host.quirks().echoes_block_as_prompt)
    {
        return;
    }
    state.turn += 1;
    if let Some(turn) = turn {
        keep_latest(&mut state.turns, (digest(turn), state.turn), 64);
    }
    if !text.is_empty() && state.own_prompt.take().is_none_or(|own| !text.contains(&own)) {
        state.prompted = true;
        flight.log(What::Prompt(excerpt(text, 300)));
    }
}

fn compacted(flight: &mut Flight) {
    let state = &mut flight.state;
    let tokens = state.gauge.tokens;
    state.gauge.compacted();
    state.compactions += 1;
    state.unbriefed = true;
    if state.compaction == Compaction::Requested {
        state.compaction = Compaction::Available;
    }
    flight.log(What::Compaction { tokens });
}

/// Reads what is new in the transcript, for what no hook tells: the context's fill, rewinds, and some hosts' compactions.
pub fn catch_up(flights: &Flights, flight: &mut Flight) -> Result<()> {
    let (Some(host), Some(path)) = (flight.state.host, flight.state.transcript.clone()) else { return Ok(()) };
    let mut items = Vec::new();
    let from_the_start = flight.state.cursor.offset == 0;
    // A transcript does not exist until the first prompt, and may be deleted at any time.
    let _ = host.read_transcript(&path, &mut flight.state.cursor, Want::Gauges, &mut |line| items.push(line.item));
    for item in items {
        let state = &mut flight.state;
        match item {
            Item::Usage(usage) => {
                state.gauge.read(usage.context);
                state.gauge.window = usage.window.or(state.gauge.window);
            }
            Item::Compaction if host.quirks().compaction_signal == CompactionSignal::Transcript && !from_the_start => {
                compacted(flight)
            }
            // The file lags behind the hooks, so it may have just given a reading from before the compaction.
            Item::Compaction => state.gauge.tokens = None,
            Item::Rewound(turns) => {
                let take = |turn: &String| {
                    let at = state.turns.iter().rposition(|(known, _)| *known == digest(turn))?;
                    Some(state.turns.remove(at).1)
                };
                let turns: Vec<_> = turns.iter().filter_map(take).collect();
                if !turns.is_empty() {
                    ring::forget_turns(flights, &state.id, &turns)?;
                    flight.log(What::Rewound(turns));
                    flight.state.work = Work::of(&flight.history());
                }
            }
            _ => {}
        }
    }
    Ok(())
}
