//! Under Codex's sandbox the agent's shell cannot write to the git dir, but hooks can. So a command that ran a probe
//! there prints its result on one line, and the post-tool hook files it. The hook itself runs nothing.
//!
//! The line is signed with a key from the flight's journal, so a line that a test, a file or `echo` printed is only
//! text. This is no defence against an agent that sets out to read the key.

use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::filing::Filing;
use crate::entry::{Content, Field};
use crate::error::{Error, ErrorKind, Result};
use crate::flight::journal::What;
use crate::flight::pipeline::Moment;
use crate::flight::{Flights, excerpt};
use crate::git::{Oid, Repo};
use crate::recorder::{Draft, Measured, Recorder, StateChange, Wrapup};

const MARK: &str = "flightwake-result: ";
/// The subcommands that print such a line.
const VERBS: [&str; 6] = ["claim", "verify", "mount", "melee", "mode", "record"];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Parcel {
    Filing(Filing),
    Record(Box<Record>),
}

/// A [`Wrapup`] whose evidence has been measured.
#[derive(Serialize, Deserialize)]
pub struct Record {
    fields: Vec<(String, String)>,
    supersedes: Vec<String>,
    at: Option<String>,
    state: Option<String>,
    /// Next, doing, done and facts.
    lists: [Vec<String>; 4],
    health: Option<String>,
    tests: Option<String>,
    measured: Option<Measured>,
}

impl From<Wrapup> for Parcel {
    fn from(Wrapup { draft, change }: Wrapup) -> Self {
        Self::Record(Box::new(Record {
            fields: draft.content.values().map(|(field, value)| (field.to_string(), value.to_owned())).collect(),
            supersedes: draft.supersedes,
            at: draft.at,
            state: change.state,
            lists: [change.next, change.doing, change.done, change.facts],
            health: change.health.map(|health| health.to_string()),
            tests: change.tests,
            measured: change.measured,
        }))
    }
}

impl Record {
    fn into_wrapup(self) -> Result<Wrapup> {
        let Self { fields, supersedes, at, state, lists: [next, doing, done, facts], health, tests, measured } = self;
        let mut content = Content::default();
        for (field, value) in fields {
            content.push(field.parse::<Field>()?, value);
        }
        let health = health.map(|health| health.parse()).transpose()?;
        let change = StateChange { state, next, doing, done, facts, health, tests, measured, replacement: None };
        Ok(Wrapup { draft: Draft { content, supersedes, at }, change })
    }
}

impl Parcel {
    /// The time makes each line one of a kind, so that a line which is printed again is not filed again.
    pub fn line(&self, key: u64) -> Result<String> {
        let json = serde_json::to_string(&(chrono::Utc::now().timestamp_micros(), self))?;
        Ok(format!("{MARK}{} {json}", signature(key, &json)))
    }

    /// The line to print in place of `error`, if that is a sandbox's doing and a hook is there to read the line.
    pub fn instead_of(&self, error: Error, repo: &Repo) -> Result<String> {
        let key = || Flights::of(repo).own()?.handover_key;
        (error.kind == ErrorKind::ReadOnly).then(key).flatten().map_or(Err(error), |key| self.line(key))
    }
}

/// The standard library seeds each hasher from the operating system.
pub fn new_key() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

fn signature(key: u64, json: &str) -> String {
    let key = key.to_string();
    Oid::digest([key.as_str(), json, key.as_str()]).to_string()
}

/// Files the results in a finished command's output. What any other command prints is only text.
pub(super) fn collect(moment: &mut Moment<'_>, output: &str) -> Result<()> {
    let mut commands = moment.facts.ran.iter().flat_map(|ran| &ran.script.commands);
    if !commands.any(|command| {
        command.program == "git-flightwake"
            && command.arguments.operands.first().is_some_and(|verb| VERBS.contains(&&**verb))
    }) {
        return Ok(());
    }
    for line in output.lines().filter_map(|line| line.strip_prefix(MARK)) {
        if moment.flight.first_time(line)
            && let Err(error) = receive(moment, line)
        {
            let cause = excerpt(&error.to_string(), 400);
            moment.reply.context.push(super::words::not_filed(moment.lang, &cause));
        }
    }
    Ok(())
}

fn receive(moment: &mut Moment<'_>, line: &str) -> Result<()> {
    let (signed, json) = line.trim_end().split_once(' ').unwrap_or_default();
    let is_signed_by = |key: Option<u64>| key.is_some_and(|key| signature(key, json) == signed);
    // A command may take another flight in this worktree for its own.
    if !is_signed_by(moment.flight.state.handover_key)
        && !moment.flights.here().iter().any(|flight| is_signed_by(flight.handover_key))
    {
        return Err(Error::new("the line is not as flightwake printed it"));
    }
    match serde_json::from_str::<(i64, Parcel)>(json)?.1 {
        Parcel::Filing(filing) if filing.is_reserved() && moment.flight.state.guards.autonomy.is_some() => {
            Err(Error::new("only a person may loosen the guards of an unattended flight"))
        }
        Parcel::Filing(filing) => filing.apply(&moment.repo, Some(&mut moment.flight)),
        Parcel::Record(record) => {
            let via = crate::flight::via::of_agent(Some(&moment.flight.state));
            let written =
                Recorder::of(Rc::clone(&moment.repo))?.via(via).state_writer().record(record.into_wrapup()?)?;
            moment.flight.log(What::Recorded { id: written.id });
            Ok(())
        }
    }
}
