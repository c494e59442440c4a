//! The completion gate: an action, a probe that reads its result, and what the probe must print.
//!
//! Claims belong to a worktree rather than to a flight, so that the next flight can see and settle what one left unmet.

use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::entry::secrets;
use crate::error::{Error, Result};
use crate::flight::journal::locked;
use crate::flight::{Flights, excerpt, keep_latest};
use crate::git::Repo;
use crate::guard::expectation::Expectation;
use crate::recorder::user_command::Job;

const MOST_CLAIMS: usize = 100;
const LONGEST_PROBE: usize = 4096;
const KEPT_FOR: TimeDelta = TimeDelta::days(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub action: String,
    pub probe: String,
    pub expect: Expectation,
    /// Where the probe runs.
    pub dir: PathBuf,
    pub made: DateTime<Utc>,
    pub flight: Option<String>,
    pub worktree: PathBuf,
    /// What `verify` last found.
    pub verified: Option<Reading>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub result: Probed,
    /// What the probe printed, or how it failed. Masked, and cut short.
    pub evidence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Probed {
    Met,
    Unmet,
    /// It exited with an error, as it may until the action is done.
    Failed,
    /// It could not run, did not end, or printed no number where one is wanted.
    Broken,
}

impl Claim {
    pub fn new(action: &str, probe: &str, expect: Expectation, dir: &Path) -> Result<Self> {
        expect.validate()?;
        if action.trim().is_empty() || probe.trim().is_empty() || probe.len() + expect.to_string().len() > LONGEST_PROBE
        {
            return Err(Error::usage(format!(
                "a claim needs an action, and a probe and expectation of at most {LONGEST_PROBE} bytes"
            ))
            .hint("for example: claim 'tag v1' --probe 'git ls-remote origin v1' --nonempty"));
        }
        if let Some(secret) = secrets::find(&format!("{probe}\n{expect}")).first() {
            return Err(Error::new(format!("the claim holds {}, so it was not kept", secret.what))
                .hint("have the probe read it from a variable, inside single quotes"));
        }
        let (action, probe, dir) = (excerpt(action, 160), probe.into(), dir.into());
        Ok(Self {
            action,
            probe,
            expect,
            dir,
            made: Utc::now(),
            flight: None,
            worktree: PathBuf::new(),
            verified: None,
        })
    }

    /// Runs the probe, and fails closed. This is for the caller's own shell only, never a hook or MCP.
    pub fn probe(&self, timeout: Duration) -> Reading {
        let reading = |result, evidence: &str| Reading { result, evidence: excerpt(evidence, 200) };
        let dir = self.dir.to_string_lossy();
        let line = format!("cd {} || exit 126\n{}", shlex::try_quote(&dir).unwrap_or_default(), self.probe);
        let ran = match Job::shell(&line).timeout(timeout).run() {
            Ok(ran) if ran.timed_out => return reading(Probed::Broken, &format!("no answer in {timeout:?}")),
            Ok(ran) => ran,
            Err(error) => return reading(Probed::Broken, &error.message),
        };
        let failure = || format!("exit {}: {}", ran.run.exit, ran.last_lines(2));
        match ran.run.exit {
            0 if self.expect.is_met_by(&ran.stdout) => reading(Probed::Met, &ran.stdout),
            0 if self.expect.cannot_read(&ran.stdout) => {
                reading(Probed::Broken, &format!("not a number: {:?}", ran.stdout.trim()))
            }
            0 => reading(Probed::Unmet, &ran.stdout),
            126 | 127 => reading(Probed::Broken, &failure()),
            2 if ran.stderr.to_lowercase().contains("syntax error") => reading(Probed::Broken, &failure()),
            _ => reading(Probed::Failed, &failure()),
        }
    }

    pub fn is_open(&self) -> bool {
        self.verified.as_ref().is_none_or(|reading| reading.result != Probed::Met)
    }
}

pub struct Claims(Flights);

impl Claims {
    pub fn of(repo: &Repo) -> Self {
        Self(Flights::of(repo))
    }

    fn path(&self) -> PathBuf {
        self.0.root().join("claims.json")
    }

    fn here(&self) -> impl Iterator<Item = Claim> {
        let all: Vec<Claim> = locked::peek(&self.path()).unwrap_or_default();
        all.into_iter().filter(|claim| claim.worktree == self.0.worktree() && Utc::now() - claim.made < KEPT_FOR)
    }

    pub fn open_in(&self, flight: &str) -> Vec<Claim> {
        self.here().filter(|claim| claim.is_open() && claim.flight.as_deref() == Some(flight)).collect()
    }

    /// A flight's own claims, and others' that have failed or that nobody is working on. The oldest first.
    pub fn facing(&self, flight: Option<&str>) -> Vec<Claim> {
        let abandoned = |claim: &Claim| {
            let owner = claim.flight.as_ref().and_then(|id| self.0.get(id));
            claim.is_open() && (claim.verified.is_some() || owner.is_none_or(|owner| !owner.is_live() || owner.waiting))
        };
        self.here().filter(|claim| claim.flight.as_deref() == flight || abandoned(claim)).collect()
    }

    /// Changes the claims about one action in this worktree.
    fn change(&self, action: &str, change: impl FnOnce(Option<Claim>) -> Option<Claim>) -> Result<()> {
        locked::update(&self.path(), |all: &mut Vec<Claim>| {
            let at = all.iter().position(|claim| claim.worktree == self.0.worktree() && claim.action == action);
            let old = at.map(|at| all.remove(at));
            change(old).into_iter().for_each(|claim| keep_latest(all, claim, MOST_CLAIMS));
        })
    }

    pub(super) fn add(&self, claim: Claim, flight: Option<String>) -> Result<()> {
        self.change(&claim.action.clone(), |_| Some(Claim { flight, worktree: self.0.worktree().into(), ..claim }))
    }

    pub(super) fn settle(&self, action: &str, reading: Reading) -> Result<()> {
        self.change(action, |claim| Some(Claim { verified: Some(reading), ..claim? }))
    }

    pub(super) fn withdraw(&self, action: &str) -> Result<()> {
        self.change(action, |_| None)
    }
}
