//! The tools that write entries.

use std::path::Path;

use super::{Call, reading};
use crate::entry::{Content, Field, Kind};
use crate::error::{Error, Result};
use crate::flight::landing::{self, Landed};
use crate::flight::{Flights, candidates};
use crate::recorder::{Draft, Revision, StateChange, Wrapup, Written};

impl Call<'_> {
    /// The named arguments, as an entry's fields.
    fn draft(&self, fields: &[(&str, Field)]) -> Result<Draft> {
        let mut content = Content::default();
        for &(name, field) in fields {
            content.set(field, self.arguments.list(name).unwrap_or_default());
        }
        let paths = self.arguments.list("paths").unwrap_or_default();
        content.set(Field::Path, paths.iter().map(|path| self.path_from_root(path)).collect::<Result<Vec<_>>>()?);
        Ok(Draft { content, ..Draft::default() })
    }

    /// Agents give paths in full as often as from the root.
    pub(super) fn path_from_root(&self, path: &str) -> Result<String> {
        if !Path::new(path).is_absolute() && !path.contains("..") {
            return Ok(path.trim_start_matches("./").to_owned());
        }
        let flights = Flights::of(self.recorder.repo());
        let full = gix::path::normalize(flights.worktree().join(path).into(), flights.worktree());
        let inside = full
            .and_then(|full| if full == flights.worktree() { Some(".".to_owned()) } else { flights.relative(&full) });
        inside
            .ok_or_else(|| Error::new(format!("'{path}' is outside the repository")).hint("give a path from its root"))
    }

    fn write(&self, kind: Kind, fields: &[(&str, Field)]) -> Result<String> {
        Ok(said("Wrote", &self.recorder.write(kind, self.draft(fields)?)?))
    }
}

fn said(verb: &str, written: &Written) -> String {
    let ready =
        if written.is_ready { " Its work is pushed already: publish it with `git flightwake sync`." } else { "" };
    format!("{verb} {} {}.{ready}", written.kind, written.id.short())
}

fn with_remarks(first: String, Landed { remarks, .. }: Landed) -> String {
    [first].into_iter().chain(remarks).collect::<Vec<_>>().join("\n")
}

pub fn record(call: &Call<'_>) -> Result<String> {
    let given = call.arguments;
    let change = StateChange {
        state: given.owned("state"),
        next: given.list("next").unwrap_or_default(),
        done: given.list("done").unwrap_or_default(),
        health: given.text("health").and_then(|health| health.parse().ok()),
        tests: given.owned("tests"),
        ..StateChange::default()
    };
    let draft = call.draft(&[("summary", Field::Title), ("prod", Field::Prod)])?;
    let landed = landing::record(&call.recorder, call.session, Wrapup { draft, change }).map_err(in_our_terms)?;
    let standing = call.recorder.standing()?;
    let health = standing.health().map(|health| health.to_string()).unwrap_or_default();
    let first = format!(
        "{} Health: {health} ({}).",
        said("Wrote", &landed.written),
        standing.evidence_text(call.recorder.lang())
    );
    Ok(with_remarks(first, landed))
}

/// The library's hints name flags, and `--verify` has no counterpart here: the agent's own shell runs the tests.
fn in_our_terms(mut error: Error) -> Error {
    for hint in &mut error.hints {
        if hint.contains("--verify") {
            *hint = "run the tests after your last edit and call again, or say in `tests` what you checked".into();
        }
        *hint = hint.replace("with -m TEXT", "in `summary`").replace("with --next TEXT", "in `next`");
    }
    error
}

pub fn handoff(call: &Call<'_>) -> Result<String> {
    let fields = [
        ("scope", Field::Scope),
        ("done_when", Field::DoneWhen),
        ("next", Field::Next),
        ("questions", Field::Question),
    ];
    let landed = landing::handoff(&call.recorder, call.session, call.draft(&fields)?).map_err(in_our_terms)?;
    Ok(with_remarks(said("Wrote", &landed.written), landed))
}

pub fn decide(call: &Call<'_>) -> Result<String> {
    let kind = if call.arguments.flag("discard") { Kind::Discard } else { Kind::Decision };
    call.write(kind, &[("what", Field::Title), ("why", Field::Why), ("instead_of", Field::InsteadOf)])
}

pub fn trap(call: &Call<'_>) -> Result<String> {
    let fields = [
        ("name", Field::Title),
        ("symptom", Field::Symptom),
        ("cause", Field::Cause),
        ("fix", Field::Fix),
        ("confidence", Field::Confidence),
    ];
    call.write(Kind::Trap, &fields)
}

pub fn memory(call: &Call<'_>) -> Result<String> {
    let (given, recorder) = (call.arguments, &call.recorder);
    // With no `op`, text would otherwise be passed over in silence.
    let op = if given.text("text").is_some() { given.need("op")? } else { given.text("op").unwrap_or("recall") };
    match op {
        "brief" => reading::brief(call),
        "remember" => {
            given.need("text").and_then(|_| call.write(Kind::Fact, &[("text", Field::Title), ("why", Field::Why)]))
        }
        "rule" => given
            .need("text")
            .and(given.need("why"))
            .and_then(|_| call.write(Kind::Rule, &[("text", Field::Title), ("why", Field::Why)])),
        "revise" => {
            let item = recorder.find(given.need("id")?)?;
            let content = Some(wording(call, item.kind())?).filter(|content| !content.is_empty());
            if content.is_none() {
                return Err(Error::usage("nothing to revise").hint("give `text` or `why`"));
            }
            Ok(said("Revised", &recorder.revise(&item.id.to_string(), Revision { content, ..Revision::default() })?))
        }
        "retire" => Ok(said("Retired", &recorder.retire(given.need("id")?, given.text("why"), None)?)),
        "restore" => Ok(said("Restored", &recorder.restore(given.need("id")?, given.text("why"), None)?)),
        "accept" => {
            let candidate = candidates::find(&Flights::of(recorder.repo()), given.need("id")?)?;
            Ok(said("Wrote", &candidates::accept(recorder, &candidate.id, &wording(call, candidate.kind)?)?))
        }
        "dismiss" => Ok(format!(
            "Dismissed candidate {}.",
            candidates::dismiss(&Flights::of(recorder.repo()), given.need("id")?)?.id
        )),
        _ => reading::recall(call),
    }
}

/// `text` is what an entry says and `why` is its reason. For a trap those are its fix and its cause.
fn wording(call: &Call<'_>, kind: Kind) -> Result<Content> {
    let (text, why) = match kind {
        Kind::Trap => (Field::Fix, Field::Cause),
        Kind::Handoff => (Field::Scope, Field::Why),
        _ => (Field::Title, Field::Why),
    };
    Ok(call.draft(&[("text", text), ("why", why)])?.content)
}
