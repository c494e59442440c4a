//! The tools that write entries.

use super::call::{Call, field_arguments};
use super::reading;
use crate::entry::{Content, Field, Kind};
use crate::error::{Error, Missing, Result};
use crate::flight::wrap_up::{self, WrappedUp};
use crate::flight::{Flights, candidates};
use crate::recorder::{Revision, StateChange, Wrapup, Written};

fn confirmation(verb: &str, written: &Written) -> String {
    let ready =
        if written.is_ready { " Its work is pushed already: publish it with `git flightwake sync`." } else { "" };
    let waits = if written.waits_for_commit { format!(" {}", written.waiting_notice()) } else { String::new() };
    format!("{verb} {} {}.{ready}{waits}", written.kind, written.id.short())
}

fn with_remarks(first: String, WrappedUp { remarks, .. }: WrappedUp) -> String {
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
    let draft = call.draft(Kind::Record, &field_arguments(Kind::Record))?;
    let wrapped_up = wrap_up::record(&call.recorder, call.session, Wrapup { draft, change })
        .map_err(|error| with_tool_hint(Kind::Record, error))?;
    let standing = call.recorder.standing()?;
    let health = standing.health().map(|health| health.to_string()).unwrap_or_default();
    let first = format!(
        "{} Health: {health} ({}).",
        confirmation("Wrote", &wrapped_up.written),
        standing.evidence_text(call.recorder.lang())
    );
    Ok(with_remarks(first, wrapped_up))
}

pub fn handoff(call: &Call<'_>) -> Result<String> {
    let draft = call.draft(Kind::Handoff, &field_arguments(Kind::Handoff))?;
    let wrapped_up =
        wrap_up::handoff(&call.recorder, call.session, draft).map_err(|error| with_tool_hint(Kind::Handoff, error))?;
    Ok(with_remarks(confirmation("Wrote", &wrapped_up.written), wrapped_up))
}

pub fn decide(call: &Call<'_>) -> Result<String> {
    let kind = if call.arguments.flag("discard") { Kind::Discard } else { Kind::Decision };
    write(call, kind, &field_arguments(Kind::Decision))
}

pub fn trap(call: &Call<'_>) -> Result<String> {
    write(call, Kind::Trap, &field_arguments(Kind::Trap))
}

pub fn memory(call: &Call<'_>) -> Result<String> {
    let (given, recorder) = (call.arguments, &call.recorder);
    // Require `op` along with `text`, since the default operation would silently ignore the text.
    let op = if given.text("text").is_some() { given.need("op")? } else { given.text("op").unwrap_or("recall") };
    match op {
        "brief" => reading::brief(call),
        "remember" => {
            given.need("text").and_then(|_| write(call, Kind::Fact, &[("text", Field::Title), ("why", Field::Why)]))
        }
        "rule" => given
            .need("text")
            .and(given.need("why"))
            .and_then(|_| write(call, Kind::Rule, &[("text", Field::Title), ("why", Field::Why)])),
        "revise" => {
            let item = recorder.find(given.need("id")?)?;
            let content = Some(wording(call, item.kind())?).filter(|content| !content.is_empty());
            if content.is_none() {
                return Err(Error::usage("nothing to revise").hint("give `text` or `why`"));
            }
            Ok(confirmation(
                "Revised",
                &recorder.writer().revise(&item.id.to_string(), Revision { content, ..Revision::default() })?,
            ))
        }
        "retire" => Ok(confirmation("Retired", &recorder.writer().retire(given.need("id")?, given.text("why"), None)?)),
        "restore" => {
            Ok(confirmation("Restored", &recorder.writer().restore(given.need("id")?, given.text("why"), None)?))
        }
        "accept" => {
            let candidate = candidates::find(&Flights::of(recorder.repo()), given.need("id")?)?;
            Ok(confirmation("Wrote", &candidates::accept(recorder, &candidate.id, &wording(call, candidate.kind)?)?))
        }
        "dismiss" => Ok(format!(
            "Dismissed candidate {}.",
            candidates::dismiss(&Flights::of(recorder.repo()), given.need("id")?)?.id
        )),
        _ => reading::recall(call),
    }
}

/// Maps the `memory` tool's `text` and `why` to this kind's fields. For a trap they are its fix and its cause.
fn wording(call: &Call<'_>, kind: Kind) -> Result<Content> {
    let (text, why) = match kind {
        Kind::Trap => (Field::Fix, Field::Cause),
        Kind::Handoff => (Field::Scope, Field::Why),
        _ => (Field::Title, Field::Why),
    };
    Ok(call.draft(kind, &[("text", text), ("why", why)])?.content)
}

fn write(call: &Call<'_>, kind: Kind, fields: &[(&str, Field)]) -> Result<String> {
    Ok(confirmation("Wrote", &call.recorder.writer().write(kind, call.draft(kind, fields)?)?))
}

/// Words the hint in terms of tool arguments, if the error says what was missing.
fn with_tool_hint(kind: Kind, error: Error) -> Error {
    let hint = match error.missing {
        // No tool runs a command, so the agent's own shell has to run the tests.
        Some(Missing::Evidence) => {
            Some("run the tests after your last edit and call again, or say in `tests` what you checked".to_owned())
        }
        Some(Missing::Field(missing)) => {
            let argument = field_arguments(kind).into_iter().find(|(_, field)| field.name() == missing);
            argument.map(|(name, _)| format!("give it in `{name}`"))
        }
        None => None,
    };
    Error { hints: hint.map_or(error.hints, |hint| vec![hint]), ..error }
}
