//! Saving, listing and restoring checkpoints, and choosing the one that a new flight is shown.

pub(crate) mod format;
mod replay;

use std::path::Path;

use chrono::{TimeDelta, Utc};

use super::bounded::excerpt;
use super::checkpoint_file::{self, Checkpoint};
use super::hook_run::HookRun;
use super::journal::{Activity, Amendment, MOST_STEPS, Progress};
use super::{Flight, FlightState, Flights, observe};
use crate::error::{Error, Result};
use crate::git::{Head, Repo};
use crate::hosts::event::EventKind;
use crate::hosts::{HostId, digest, environment};

/// Older than this, unfinished work is not offered to a new flight.
const OFFERED_FOR: TimeDelta = TimeDelta::days(14);

/// The checkpoints of one worktree, as one flight sees them.
pub(crate) struct Checkpoints<'a> {
    repo: &'a Repo,
    flights: Flights,
    /// The caller's session, with its host if no hook has reported it. `None` for a person.
    session: Option<(String, Option<HostId>)>,
}

impl<'a> Checkpoints<'a> {
    /// For the flight that `named` names, or else the caller's own.
    pub(crate) fn open(repo: &'a Repo, named: Option<&str>) -> Result<Self> {
        let flights = Flights::of(repo);
        let known = named.map(|prefix| flights.named(prefix)).transpose()?.or_else(|| flights.own());
        let announced = || environment::sessions().next().map(|(host, id)| (id, Some(host)));
        let session = known.map(|flight| (flight.id, None)).or_else(announced);
        Ok(Self { repo, flights, session })
    }

    /// For a session that the host has named, whether or not its hooks have run.
    pub(crate) fn of_session(repo: &'a Repo, host: HostId, session: &str) -> Self {
        Self { repo, flights: Flights::of(repo), session: Some((session.to_owned(), Some(host))) }
    }

    /// For a save from outside any session, uses the worktree's only open flight, if there is exactly one. When fields
    /// are given (`amends`), a live flight is left alone, so that a person does not overwrite a working agent's
    /// progress.
    pub(crate) fn or_only_flight(mut self, amends: bool) -> Self {
        if self.session.is_none() {
            let mut open = self.flights.here();
            open.retain(|flight| flight.host.is_some() && !flight.ended && !flight.work.recorded);
            if let [only] = &open[..]
                && !(amends && only.is_live())
            {
                self.session = Some((only.id.clone(), None));
            }
        }
        self
    }

    /// The caller's flight, brought up to date with its transcript.
    pub(crate) fn flight(&self) -> Result<Flight> {
        let by_hand = || (format!("by-hand-{:08x}", digest(self.flights.worktree()) as u32), None);
        let (id, host) = self.session.clone().unwrap_or_else(by_hand);
        let mut flight = self.flights.lock(&id)?;
        let state = &mut flight.state;
        state.updated = Utc::now();
        if state.host.is_none() {
            state.unhooked = state.unhooked.or(host);
            if let Some((host, path)) = state.unhooked.and_then(|host| Some((host, host.transcript_of_session(&id)?))) {
                self.draft_from(&mut flight, host, &path)?;
            }
        }
        observe::catch_up(&self.flights, &mut flight)?;
        Ok(flight)
    }

    /// Rebuilds the flight's work from a transcript instead of the journal. Fields that were saved explicitly still
    /// apply.
    pub(crate) fn draft_from(&self, flight: &mut Flight, host: HostId, transcript: &Path) -> Result<()> {
        flight.state.work = replay::work(&self.flights, host, transcript)?;
        let given = flight.history().into_iter().filter(|line| matches!(line.what, Activity::Saved(_)));
        given.for_each(|line| flight.state.work.apply(&line));
        Ok(())
    }

    /// Saves the flight's progress as a checkpoint. The `given` fields replace the observed ones.
    pub(crate) fn save(&self, flight: &mut Flight, given: Amendment) -> Result<Checkpoint> {
        flight.log(Activity::Saved(masked(given)));
        let checkpoint = snapshot(&flight.state, self.repo.head()?, false);
        flight.save()?;
        checkpoint_file::push(&self.flights, checkpoint.clone())?;
        Ok(checkpoint)
    }

    /// Newest first. Another flight's are left out while it is live, unless a person asks.
    pub(crate) fn list(&self) -> Vec<Checkpoint> {
        let mut ids: Vec<_> =
            checkpoint_file::read(&self.flights).into_iter().map(|checkpoint| checkpoint.flight).collect();
        ids.sort();
        ids.dedup();
        let own = self.session.as_ref().map(|(id, _)| Flights::id_for(id));
        let states = ids.iter().filter_map(|id| current(&self.flights, id));
        let busy: Vec<_> =
            states.filter(|flight| own.as_ref().is_some_and(|own| *own != flight.id) && flight.is_live()).collect();
        let mut saved = checkpoint_file::read(&self.flights);
        saved.retain(|checkpoint| busy.iter().all(|flight| flight.id != checkpoint.flight));
        saved
    }

    /// The checkpoint at `index` in [`Self::list`]; by default the flight's own newest, else the newest.
    /// The flight's later drafts go on from it.
    pub(crate) fn restore(&self, index: Option<usize>) -> Result<Checkpoint> {
        let mut saved = self.list();
        let own = self.session.as_ref().map(|(id, _)| Flights::id_for(id));
        let own_newest = saved.iter().position(|checkpoint| Some(&checkpoint.flight) == own.as_ref());
        let at = index.or(own_newest).unwrap_or(0);
        if at >= saved.len() {
            return Err(match saved.len() {
                0 => Error::new("there is no checkpoint to restore").hint("save one with `git flightwake checkpoint`"),
                count => Error::new(format!("there is no checkpoint {at}: they run from 0 to {}", count - 1))
                    .hint("list them with `git flightwake checkpoint list`"),
            });
        }
        let checkpoint = saved.swap_remove(at);
        // Under a sandbox the journal cannot be written, and the checkpoint is still worth showing.
        let goes_on = own.is_some() && Some(at) != own_newest;
        if let Some(mut flight) = goes_on.then(|| self.flight().ok()).flatten() {
            go_on_from(&mut flight, checkpoint.progress.clone());
            flight.save()?;
        }
        Ok(checkpoint)
    }
}

/// Makes another checkpoint's progress this flight's own.
pub(super) fn go_on_from(flight: &mut Flight, progress: Progress) {
    if let Some(task) = progress.task.clone() {
        flight.log(Activity::TookOver { task, plan: progress.plan.clone() });
    }
    flight.log(Activity::Saved(progress.into()));
}

/// A flight's state, updated from its transcript if the flight can be locked without waiting.
fn current(flights: &Flights, id: &str) -> Option<FlightState> {
    let saved = flights.get(id)?;
    let caught_up = flights.try_lock(id).and_then(|mut flight| {
        observe::catch_up(flights, &mut flight)?;
        if flight.state.cursor != saved.cursor {
            flight.save()?;
        }
        Ok(flight.state)
    });
    Some(caught_up.unwrap_or(saved))
}

/// A checkpoint of the flight as it is now. Nothing is saved.
pub(crate) fn snapshot(state: &FlightState, head: Head, automatic: bool) -> Checkpoint {
    Checkpoint {
        flight: state.id.clone(),
        host: state.host.or(state.unhooked),
        turn: state.turn.number,
        at: state.updated,
        automatic,
        head: head.commit,
        branch: head.branch,
        progress: state.work.progress(),
    }
}

fn masked(given: Amendment) -> Amendment {
    let text = |text: Option<String>| text.map(|text| excerpt(&text, 1000));
    let list = |list: Option<Vec<String>>| {
        Some(list?.iter().map(|item| excerpt(item, 400)).filter(|item| !item.is_empty()).take(MOST_STEPS).collect())
    };
    Amendment {
        task: text(given.task),
        step: text(given.step),
        done: list(given.done),
        pending: list(given.pending),
        files: list(given.files),
        warnings: list(given.warnings),
        context: list(given.context),
        handoff: text(given.handoff),
    }
}

/// Where the last flight in this worktree stood, if it is over and left work that no record covers.
///
/// It is made from the flight's state and not from its saved checkpoints, because a flight that is killed saves none.
pub(crate) fn left_behind(flights: &Flights, own: Option<&str>) -> Option<Checkpoint> {
    let others = flights.here().into_iter().filter(|flight| Some(flight.id.as_str()) != own);
    let recent = others.take_while(|flight| Utc::now() - flight.updated < OFFERED_FOR);
    let was_cut_off = |flight: &FlightState| !flight.ended && !flight.turn.waiting && flight.calls.count > 0;
    let mut over = recent.filter(|flight| flight.work.recorded || !flight.is_live());
    let last = over.find(|flight| flight.work.recorded || flight.work.is_unrecorded() || was_cut_off(flight))?;
    let last = current(flights, &last.id).filter(|last| !last.is_live())?;
    let checkpoint = snapshot(&last, Head { commit: last.git.head, branch: last.git.branch.clone() }, !last.work.saved);
    let is_unfinished = !last.work.recorded && (!last.ended || !checkpoint.progress.pending.is_empty());
    (checkpoint.progress != Progress::default() && (last.work.saved || is_unfinished)).then_some(checkpoint)
}

/// Saves a checkpoint automatically before a compaction, and at the end of a turn that leaves work unrecorded.
pub(super) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    let state = &hook.flight.state;
    let is_due = match &hook.event.kind {
        EventKind::BeforeCompaction { .. } => state.work.progress() != Progress::default(),
        EventKind::Stop { .. } => state.work.is_unrecorded(),
        _ => false,
    };
    if !is_due || hook.event.subagent.is_some() {
        return Ok(());
    }
    checkpoint_file::push(&hook.flights, snapshot(&hook.flight.state, hook.head.clone(), true))
}
