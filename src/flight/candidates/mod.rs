//! Candidates: traps and decisions that flights have noticed and nobody has vouched for.
//!
//! They stay in this clone. Only [`accept`] puts one in the shared log.

pub mod trouble;

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use self::trouble::{Failure, LOOP_ROUNDS};
use super::facts::Ran;
use super::journal::locked;
use super::pipeline::Moment;
use super::signs::prose;
use super::signs::symptom::Symptom;
use super::{Flights, digest, keep_latest, one_by_prefix};
use crate::entry::{Content, Field, Kind, secrets};
use crate::error::Result;
use crate::hosts::event::EventKind;
use crate::messages::{Lang, say};
use crate::recorder::{Draft, Recorder, Written};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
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
struct Shelf {
    open: Vec<Candidate>,
    /// Errors met in one flight so far: the id that each would have, and that flight.
    sightings: Vec<(String, String)>,
    /// Accepted or dismissed, and so never proposed again.
    settled: Vec<String>,
}

fn path(flights: &Flights) -> PathBuf {
    flights.root().join("candidates.json")
}

fn id_of(key: u64) -> String {
    format!("{:08x}", key as u32)
}

impl Shelf {
    /// Notes that `flight` met something, and returns its candidate unless that is settled.
    fn propose(&mut self, id: String, kind: Kind, title: &str, flight: &str) -> Option<&mut Candidate> {
        if self.settled.contains(&id) {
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

    pub fn line(&self, lang: Lang) -> String {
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
pub fn list(flights: &Flights) -> Vec<Candidate> {
    locked::peek::<Shelf>(&path(flights)).unwrap_or_default().open.into_iter().rev().collect()
}

pub fn find(flights: &Flights, prefix: &str) -> Result<Candidate> {
    one_by_prefix(list(flights), |candidate| &candidate.id, prefix, "candidate", "candidate list")
}

pub fn dismiss(flights: &Flights, prefix: &str) -> Result<Candidate> {
    let candidate = find(flights, prefix)?;
    locked::update(&path(flights), |shelf: &mut Shelf| {
        shelf.open.retain(|other| other.id != candidate.id);
        keep_latest(&mut shelf.settled, candidate.id.clone(), 1000);
    })?;
    Ok(candidate)
}

/// Writes a candidate to the log, with the `given` fields in place of the drafted ones.
pub fn accept(recorder: &Recorder, prefix: &str, given: &Content) -> Result<Written> {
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
        content.push(Field::Error, super::signs::symptom::pattern(&candidate.title));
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

/// What a flight is offered as it wraps up: the candidates that it met.
pub fn offer(flights: &Flights, flight: &mut super::Flight, lang: Lang) -> Option<String> {
    let mut met = list(flights);
    met.retain(|candidate| candidate.flights.contains(&flight.state.id));
    let unoffered = met.iter().filter(|candidate| flight.first_time(("offered", &candidate.id)));
    let lines: Vec<_> = unoffered.take(3).map(|candidate| candidate.line(lang)).collect();
    let heading = say!(lang, candidates_offer);
    (!lines.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n")))
}

pub(super) fn on_event(moment: &mut Moment<'_>) -> Result<()> {
    if let EventKind::Prompt(text) = &moment.event.kind
        && let Some(sentence) = prose::decision(text).filter(|_| secrets::find(text).is_empty())
    {
        let (id, flight) = (id_of(digest(sentence.to_lowercase())), &moment.flight.state.id);
        return locked::update(&path(&moment.flights), |shelf: &mut Shelf| {
            _ = shelf.propose(id, Kind::Decision, &sentence, flight)
        });
    }
    let facts = std::mem::take(&mut moment.facts);
    facts.edited.iter().for_each(|file| moment.flight.state.trouble.edited(file));
    let learned = facts.ran.as_ref().map_or(Ok(()), |ran| after_command(moment, ran));
    moment.facts = facts;
    learned
}

fn after_command(moment: &mut Moment<'_>, ran: &Ran) -> Result<()> {
    let trouble = &mut moment.flight.state.trouble;
    if let Some(file) = ran.tests_passed().and_then(|passed| trouble.tested(passed)) {
        moment.reply.context.push(say!(moment.lang, edit_loop, loop_rounds = LOOP_ROUNDS, file));
    }
    match &ran.symptom {
        Some(symptom) if !moment.is_known_trap => failed(moment, ran, symptom),
        None if (ran.exit == Some(0) || ran.tests_passed().is_some()) && !ran.failed => {
            let fixed = trouble.succeeded(&ran.command, || !ran.script.only_reads() && ran.tests_passed().is_none());
            fixed.into_iter().try_for_each(|failure| keep_fix(moment, failure))
        }
        _ => Ok(()),
    }
}

fn failed(moment: &mut Moment<'_>, ran: &Ran, symptom: &Symptom) -> Result<()> {
    let state = &mut moment.flight.state;
    // A mistyped path to `cat`, or a bare "mismatched types", is no lesson for anyone.
    if ran.script.only_reads() || symptom.is_routine && !symptom.names_something() {
        return Ok(());
    }
    state.trouble.failed(&ran.command, symptom);
    let (id, flight) = (id_of(symptom.key), state.id.clone());
    let returned = locked::update(&path(&moment.flights), |shelf: &mut Shelf| {
        let sighted = shelf.sightings.iter().find(|(known, _)| *known == id).map(|(_, by)| by.clone());
        let elsewhere = sighted.clone().filter(|by| *by != flight && !symptom.is_routine);
        if sighted.is_none() {
            keep_latest(&mut shelf.sightings, (id.clone(), flight.clone()), 200);
        }
        if let Some(other) = &elsewhere {
            shelf.propose(id.clone(), Kind::Trap, &symptom.line, other);
        }
        shelf.open.iter().find(|known| known.id == id)?;
        let candidate = shelf.propose(id, Kind::Trap, &symptom.line, &flight)?;
        candidate.command.get_or_insert_with(|| ran.command.clone());
        Some(candidate.clone())
    })?;
    if let Some(candidate) = returned.filter(|candidate| moment.flight.first_time(("returned", &candidate.id))) {
        let line = candidate.line(moment.lang);
        moment.reply.context.push(say!(moment.lang, error_matches_candidate, line));
    }
    Ok(())
}

fn keep_fix(moment: &Moment<'_>, failure: Failure) -> Result<()> {
    locked::update(&path(&moment.flights), |shelf: &mut Shelf| {
        if let Some(candidate) = shelf.propose(id_of(failure.key), Kind::Trap, &failure.line, &moment.flight.state.id) {
            (candidate.command, candidate.edited, candidate.ran) = (Some(failure.command), failure.edited, failure.ran);
        }
    })
}
