//! Candidates: possible traps and decisions that flights have noticed, and that nobody has confirmed yet.
//!
//! They stay in this clone. Only [`accept`] puts one in the shared log.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::analysis::prose;
use super::analysis::symptom::{self, Symptom};
use super::bounded::keep_latest;
use super::call_summary::RanCommand;
use super::hook_run::HookRun;
use super::prefix::one_by_prefix;
use super::state::{Failure, LOOP_ROUNDS};
use super::{Flight, Flights, private_file};
use crate::entry::{Content, Field, Kind, secrets};
use crate::error::Result;
use crate::hosts::digest;
use crate::hosts::event::EventKind;
use crate::messages::{Lang, say};
use crate::recorder::{Draft, Recorder, Written};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Candidate {
    pub id: String,
    pub kind: Kind,
    /// The error's line, or the decision's sentence.
    pub title: String,
    pub command: Option<String>,
    /// What was edited and run between the error and the command's success.
    pub edited: Vec<String>,
    pub ran: Vec<String>,
    /// The flights that met it.
    pub flights: Vec<String>,
    pub seen: DateTime<Utc>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct CandidateFile {
    open: Vec<Candidate>,
    /// Errors seen in only one flight so far: the id that the candidate would have, and that flight's id.
    sightings: Vec<(String, String)>,
    /// Accepted or dismissed, and so never proposed again.
    #[serde(rename = "settled")]
    closed: Vec<String>,
}

fn path(flights: &Flights) -> PathBuf {
    flights.root().join("candidates.json")
}

fn id_of(key: u64) -> String {
    format!("{:08x}", key as u32)
}

impl CandidateFile {
    /// Adds or refreshes a candidate that `flight` has seen. Returns `None` if it was accepted or dismissed before.
    fn propose(&mut self, id: String, kind: Kind, title: &str, flight: &str) -> Option<&mut Candidate> {
        if self.closed.contains(&id) {
            return None;
        }
        let known = self.open.iter().position(|known| known.id == id).map(|at| self.open.remove(at));
        let (command, edited, ran, flights, seen) = Default::default();
        let mut candidate =
            known.unwrap_or(Candidate { id, kind, title: title.into(), command, edited, ran, flights, seen });
        candidate.flights.retain(|known| known != flight);
        keep_latest(&mut candidate.flights, flight.to_owned(), 8);
        candidate.seen = Utc::now();
        keep_latest(&mut self.open, candidate, 50);
        self.open.last_mut()
    }
}

impl Candidate {
    fn remedy(&self, lang: Lang) -> Option<String> {
        let edits = self.edited.iter().map(|file| say!(lang, candidate_edit_step, file));
        let steps: Vec<_> = edits.chain(self.ran.iter().map(|command| format!("`{command}`"))).collect();
        (!steps.is_empty()).then(|| steps.join("; "))
    }

    pub(crate) fn line(&self, lang: Lang) -> String {
        let Self { id, kind, title, .. } = self;
        let count = self.flights.len();
        let detail = match self.remedy(lang) {
            Some(steps) => say!(lang, candidate_went_away, steps),
            None if *kind == Kind::Trap => say!(lang, candidate_no_fix, count),
            None => String::new(),
        };
        format!("- {id} {kind}: {title}{detail}")
    }
}

/// Newest first.
pub(crate) fn list(flights: &Flights) -> Vec<Candidate> {
    private_file::peek::<CandidateFile>(&path(flights)).unwrap_or_default().open.into_iter().rev().collect()
}

pub(crate) fn find(flights: &Flights, prefix: &str) -> Result<Candidate> {
    one_by_prefix(list(flights), |candidate| &candidate.id, prefix, "candidate", "candidate list")
}

pub(crate) fn dismiss(flights: &Flights, prefix: &str) -> Result<Candidate> {
    let candidate = find(flights, prefix)?;
    private_file::update(&path(flights), |saved: &mut CandidateFile| {
        saved.open.retain(|other| other.id != candidate.id);
        keep_latest(&mut saved.closed, candidate.id.clone(), 1000);
    })?;
    Ok(candidate)
}

/// Writes a candidate to the log, with the `given` fields in place of the drafted ones.
pub(crate) fn accept(recorder: &Recorder, prefix: &str, given: &Content) -> Result<Written> {
    let (flights, lang) = (Flights::of(recorder.repo()), recorder.lang());
    let candidate = find(&flights, prefix)?;
    let mut content = Content::default();
    if candidate.kind == Kind::Trap {
        let words = candidate.title.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2).take(5);
        content.push(
            Field::Title,
            words.map(str::to_lowercase).chain([candidate.id[..4].into()]).collect::<Vec<_>>().join("-"),
        );
        content.push(Field::Symptom, &candidate.title);
        content.push(Field::Cause, lang.messages().candidate_cause_unknown);
        content.push(Field::Error, symptom::pattern(&candidate.title));
        content.set(Field::Fix, candidate.remedy(lang));
        content.set(Field::Evidence, candidate.command.iter().map(|command| format!("`{command}`")));
        content.set(Field::Path, &candidate.edited);
    } else {
        content.push(Field::Title, &candidate.title);
        content.push(Field::Why, lang.messages().candidate_stated_by_user);
    }
    content.apply(given);
    let written = recorder.writer().write(candidate.kind, Draft { content, ..Draft::default() })?;
    dismiss(&flights, &candidate.id)?;
    Ok(written)
}

/// The message that offers a flight up to three of its candidates when it writes a record or a handoff.
pub(crate) fn offer(flights: &Flights, flight: &mut Flight, lang: Lang) -> Option<String> {
    let mut met = list(flights);
    met.retain(|candidate| candidate.flights.contains(&flight.state.id));
    let unoffered = met.iter().filter(|candidate| flight.first_time(("offered", &candidate.id)));
    let lines: Vec<_> = unoffered.take(3).map(|candidate| candidate.line(lang)).collect();
    let heading = say!(lang, candidates_offer);
    (!lines.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n")))
}

pub(super) fn on_event(hook: &mut HookRun<'_>) -> Result<()> {
    if let EventKind::Prompt(text) = &hook.event.kind
        && let Some(sentence) = prose::decision(text).filter(|_| secrets::find(text).is_empty())
    {
        let (id, flight) = (id_of(digest(sentence.to_lowercase())), &hook.flight.state.id);
        return private_file::update(&path(&hook.flights), |saved: &mut CandidateFile| {
            _ = saved.propose(id, Kind::Decision, &sentence, flight)
        });
    }
    let call = std::mem::take(&mut hook.call);
    call.edited.iter().for_each(|file| hook.flight.state.trouble.edited(file));
    let learned = call.ran.as_ref().map_or(Ok(()), |ran| after_command(hook, ran));
    if let EventKind::AfterTool(_, outcome) = &hook.event.kind
        && call.ran.as_ref().is_some_and(|ran| ran.symptom.is_some() && !ran.script.only_reads())
        && !hook.is_known_trap
    {
        recall_for_every_error(hook, &outcome.output);
    }
    hook.call = call;
    learned
}

/// Only an output's main error can become a candidate, but any of its errors may be one already.
fn recall_for_every_error(hook: &mut HookRun<'_>, output: &str) {
    let open = list(&hook.flights);
    let symptoms = if open.is_empty() { Vec::new() } else { symptom::all(output, 32) };
    let met = open.iter().filter(|candidate| symptoms.iter().any(|symptom| id_of(symptom.key) == candidate.id));
    met.take(3).for_each(|candidate| mention(hook, candidate));
}

fn mention(hook: &mut HookRun<'_>, candidate: &Candidate) {
    if hook.flight.first_time(("returned", &candidate.id)) {
        let line = candidate.line(hook.lang);
        hook.reply.context.push(say!(hook.lang, error_matches_candidate, line));
    }
}

fn after_command(hook: &mut HookRun<'_>, ran: &RanCommand) -> Result<()> {
    let trouble = &mut hook.flight.state.trouble;
    if let Some(file) = ran.tests_passed().and_then(|passed| trouble.tested(passed)) {
        hook.reply.context.push(say!(hook.lang, edit_loop, loop_rounds = LOOP_ROUNDS, file));
    }
    match &ran.symptom {
        Some(symptom) if !hook.is_known_trap => failed(hook, ran, symptom),
        None if (ran.exit == Some(0) || ran.tests_passed().is_some()) && !ran.failed => {
            let fixed = trouble.succeeded(&ran.command, || !ran.script.only_reads() && ran.tests_passed().is_none());
            fixed.into_iter().try_for_each(|failure| keep_fix(hook, failure))
        }
        _ => Ok(()),
    }
}

fn failed(hook: &mut HookRun<'_>, ran: &RanCommand, symptom: &Symptom) -> Result<()> {
    let state = &mut hook.flight.state;
    // A mistyped path to `cat`, or a bare "mismatched types", is not worth recording.
    if ran.script.only_reads() || symptom.is_routine && !symptom.names_something() {
        return Ok(());
    }
    state.trouble.failed(&ran.command, symptom);
    let (id, flight) = (id_of(symptom.key), state.id.clone());
    let returned = private_file::update(&path(&hook.flights), |saved: &mut CandidateFile| {
        let sighted = saved.sightings.iter().find(|(known, _)| *known == id).map(|(_, by)| by.clone());
        let elsewhere = sighted.clone().filter(|by| *by != flight && !symptom.is_routine);
        if sighted.is_none() {
            keep_latest(&mut saved.sightings, (id.clone(), flight.clone()), 200);
        }
        if let Some(other) = &elsewhere {
            saved.propose(id.clone(), Kind::Trap, &symptom.line, other);
        }
        saved.open.iter().find(|known| known.id == id)?;
        let candidate = saved.propose(id, Kind::Trap, &symptom.line, &flight)?;
        candidate.command.get_or_insert_with(|| ran.command.clone());
        Some(candidate.clone())
    })?;
    returned.iter().for_each(|candidate| mention(hook, candidate));
    Ok(())
}

fn keep_fix(hook: &HookRun<'_>, failure: Failure) -> Result<()> {
    private_file::update(&path(&hook.flights), |saved: &mut CandidateFile| {
        if let Some(candidate) = saved.propose(id_of(failure.key), Kind::Trap, &failure.line, &hook.flight.state.id) {
            (candidate.command, candidate.edited, candidate.ran) = (Some(failure.command), failure.edited, failure.ran);
        }
    })
}
