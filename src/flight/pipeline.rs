//! One event, from arrival to reply: lock its flight, keep the books, let each part speak, save.

use std::mem::discriminant;
use std::rc::Rc;

use chrono::{TimeDelta, Utc};

use super::context::compaction;
use super::facts::Facts;
use super::{
    Flight, Flights, State, briefing, candidates, checkpoint, digest, guards, keep_latest, landing, observe, reminders,
};
use crate::error::{Error, Result};
use crate::git::{Head, Repo};
use crate::hosts::event::{EventKind, Reply};
use crate::hosts::hook::Event;
use crate::messages::Lang;
use crate::recorder::Recorder;
use crate::store::Store;

/// Events that carry no id are the same event if they are alike, follow each other, and come within this time.
const ECHO: TimeDelta = TimeDelta::seconds(3);

/// An event being handled, with its flight locked.
pub struct Moment<'a> {
    pub repo: Rc<Repo>,
    pub head: Head,
    pub lang: Lang,
    pub flights: Flights,
    pub flight: Flight,
    pub event: &'a Event,
    /// After a tool, what it did.
    pub facts: Facts,
    /// After a command, whether its error is a recorded trap's.
    pub is_known_trap: bool,
    pub reply: Reply,
    recorder: Option<Rc<Recorder>>,
}

impl Moment<'_> {
    /// Opened on first use, since most events need nothing from the log.
    pub fn recorder(&mut self) -> Result<Rc<Recorder>> {
        let recorder = match self.recorder.take() {
            Some(recorder) => recorder,
            None => Rc::new(Recorder::of(self.repo.clone())?.via(super::via::of_agent(Some(&self.flight.state)))),
        };
        Ok(self.recorder.insert(recorder).clone())
    }
}

/// One part's failure silences that part alone, and is returned beside the reply.
pub fn handle(repo: Rc<Repo>, event: &Event) -> Result<(Reply, Vec<Error>)> {
    let flights = Flights::of(&repo);
    let mut flight = flights.lock(&event.session)?;
    let head = repo.head()?;
    let is_repeat = is_second_delivery(&mut flight.state, event, &repo, &head);
    // A call that was denied is judged again however soon it comes back, since silence would let it run.
    let call = if let EventKind::BeforeTool(call) = &event.kind { Some(call) } else { None };
    let call_mark = || call.map(|call| digest((&call.tool, call.input.to_string())));
    let is_retry = is_repeat && call_mark().is_some_and(|mark| flight.state.denied.contains(&mark));
    let is_repeat = is_repeat && !is_retry;
    if is_repeat && !matches!(event.kind, EventKind::Stop { .. }) {
        return Ok(Default::default());
    }
    let (facts, is_known_trap, reply) = Default::default();
    let lang = Lang::of(&repo);
    let mut moment = Moment { repo, head, lang, flights, flight, event, facts, is_known_trap, reply, recorder: None };
    let all = [
        observe::event,
        checkpoint::on_event,
        briefing::on_event,
        reminders::on_event,
        reminders::on_edit,
        candidates::on_event,
        landing::on_event,
        compaction::on_event,
        guards::on_event,
    ];
    // A stop that only looks like the last may follow a push, and its block is given once whoever asks.
    let parts: &[fn(&mut Moment<'_>) -> Result<()>] = if is_repeat { &[landing::on_event] } else { &all };
    let mut faults: Vec<_> = parts.iter().filter_map(|part| part(&mut moment).err()).collect();

    let Moment { mut flight, mut reply, .. } = moment;
    let state = &mut flight.state;
    if reply.deny.is_some() {
        if is_retry {
            // Nothing is saved, so it counts once.
            return Ok((Reply { deny: reply.deny, ..Reply::default() }, faults));
        }
        call_mark().into_iter().for_each(|mark| keep_latest(&mut state.denied, mark, 8));
    }
    if !event.carries_context() || reply.deny.is_some() {
        reply.context.drain(..).for_each(|text| keep_latest(&mut state.held, text, 8));
    } else if event.subagent.is_none() {
        reply.context.splice(..0, state.held.drain(..));
    }
    if !reply.block.is_empty() {
        state.blocked = Some(digest(reply.block.join("\n\n").trim()));
        state.waiting = false;
    }
    if let Err(error) = flight.save() {
        // A block that cannot be remembered would come back at every stop.
        reply.block.clear();
        faults.push(error);
    }
    Ok((reply, faults))
}

/// A host delivers an event once for each place that installs the hook, such as settings and a plugin.
fn is_second_delivery(state: &mut State, event: &Event, repo: &Repo, head: &Head) -> bool {
    // With no id to go by, a commit or a write to the log in between shows that this is a new question.
    let log = || event.stamp.is_none().then(|| (head.commit, Store::version_of(repo).ok()));
    let content = match &event.kind {
        EventKind::BeforeTool(call) => digest((&call.tool, call.input.to_string(), log())),
        EventKind::AfterTool(call, outcome) => digest((
            &call.tool,
            call.input.to_string(),
            outcome.failed,
            &outcome.output,
            event.stamp.is_none().then_some(head.commit),
        )),
        EventKind::Start(source) => digest((source, log())),
        other => digest((format!("{other:?}"), head.commit)),
    };
    let id = digest((discriminant(&event.kind), event.stamp, &event.subagent)) as u32;
    let mark = (id, digest((content, &event.turn)));
    let seen = match event.stamp {
        // Some model providers use one id for many calls, so only its latest use counts.
        Some(_) => state.delivered.iter().rfind(|(known, _)| *known == id) == Some(&mark),
        None => state.delivered.last() == Some(&mark) && Utc::now() - state.updated < ECHO,
    };
    if !seen {
        keep_latest(&mut state.delivered, mark, 32);
    }
    seen
}
