//! Claims. A claim names an action, a shell command (the probe) that reads its result, and what the probe must print.
//!
//! Claims belong to a worktree and not to a flight, so that the next flight can verify those that were left open.

use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::entry::secrets;
use crate::error::{Error, Result};
use crate::flight::Flights;
use crate::flight::bounded::{excerpt, keep_latest};
use crate::flight::private_file::{self, KEPT_FOR};
use crate::git::Repo;
use crate::guard::expectation::Expectation;
use crate::recorder::user_command::Job;

const MOST_CLAIMS: usize = 100;
const LONGEST_PROBE: usize = 4096;

/// An action, and how to check that it has had its effect.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    /// What is to be done, in words.
    pub action: String,
    /// The shell command that reads the action's result.
    pub probe: String,
    /// What the probe must print.
    pub expect: Expectation,
    /// Where the probe runs.
    pub dir: PathBuf,
    /// When the claim was made.
    pub made: DateTime<Utc>,
    /// The id of the agent session that made it, if any.
    pub flight: Option<String>,
    /// The worktree that it belongs to. Empty until it is saved.
    pub worktree: PathBuf,
    /// What `verify` last found.
    pub verified: Option<ProbeResult>,
}

/// The result of running a probe once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProbeResult {
    /// Whether the claim was met.
    pub result: ProbeStatus,
    /// What the probe printed, or how it failed. Masked, and cut short.
    pub evidence: String,
}

/// How a probe ended. Only `Met` counts as success.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ProbeStatus {
    /// It succeeded, and printed what was expected.
    Met,
    /// It succeeded, but printed something else.
    Unmet,
    /// It exited with an error, as it may until the action is done.
    Failed,
    /// It could not run, did not end, or printed no number where one is wanted.
    Broken,
}

impl Claim {
    /// Makes a claim whose probe will run in `dir`. It fails if a part is empty, too long or invalid, or if the probe or
    /// the expectation holds a secret.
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

    /// Runs the probe. Any failure counts as not met. Only a command in the user's or agent's own shell may call this,
    /// never a hook or the MCP server.
    pub fn probe(&self, timeout: Duration) -> ProbeResult {
        let reading = |result, evidence: &str| ProbeResult { result, evidence: excerpt(evidence, 200) };
        let dir = self.dir.to_string_lossy();
        let line = format!("cd {} || exit 126\n{}", shlex::try_quote(&dir).unwrap_or_default(), self.probe);
        let ran = match Job::shell(&line).timeout(timeout).run() {
            Ok(ran) if ran.timed_out => return reading(ProbeStatus::Broken, &format!("no answer in {timeout:?}")),
            Ok(ran) => ran,
            Err(error) => return reading(ProbeStatus::Broken, &error.message),
        };
        let failure = || format!("exit {}: {}", ran.run.exit, ran.last_lines(2));
        match ran.run.exit {
            0 if self.expect.is_met_by(&ran.stdout) => reading(ProbeStatus::Met, &ran.stdout),
            0 if self.expect.cannot_read(&ran.stdout) => {
                reading(ProbeStatus::Broken, &format!("not a number: {:?}", ran.stdout.trim()))
            }
            0 => reading(ProbeStatus::Unmet, &ran.stdout),
            126 | 127 => reading(ProbeStatus::Broken, &failure()),
            2 if ran.stderr.to_lowercase().contains("syntax error") => reading(ProbeStatus::Broken, &failure()),
            _ => reading(ProbeStatus::Failed, &failure()),
        }
    }

    /// Whether it has yet to be verified as met.
    pub fn is_open(&self) -> bool {
        self.verified.as_ref().is_none_or(|reading| reading.result != ProbeStatus::Met)
    }
}

pub(crate) struct Claims(Flights);

impl Claims {
    pub(crate) fn of(repo: &Repo) -> Self {
        Self(Flights::of(repo))
    }

    fn path(&self) -> PathBuf {
        self.0.root().join("claims.json")
    }

    fn here(&self) -> impl Iterator<Item = Claim> {
        let all: Vec<Claim> = private_file::peek(&self.path()).unwrap_or_default();
        all.into_iter().filter(|claim| claim.worktree == self.0.worktree() && Utc::now() - claim.made < KEPT_FOR)
    }

    pub(crate) fn open_in(&self, flight: &str) -> Vec<Claim> {
        self.here().filter(|claim| claim.is_open() && claim.flight.as_deref() == Some(flight)).collect()
    }

    /// A flight's own claims, and others' that have failed or that nobody is working on. The oldest first.
    pub(crate) fn relevant_to(&self, flight: Option<&str>) -> Vec<Claim> {
        let abandoned = |claim: &Claim| {
            let owner = claim.flight.as_ref().and_then(|id| self.0.get(id));
            claim.is_open()
                && (claim.verified.is_some() || owner.is_none_or(|owner| !owner.is_live() || owner.turn.waiting))
        };
        self.here().filter(|claim| claim.flight.as_deref() == flight || abandoned(claim)).collect()
    }

    /// Replaces, adds or removes the claim about `action` in this worktree.
    fn change(&self, action: &str, change: impl FnOnce(Option<Claim>) -> Option<Claim>) -> Result<()> {
        private_file::update(&self.path(), |all: &mut Vec<Claim>| {
            let at = all.iter().position(|claim| claim.worktree == self.0.worktree() && claim.action == action);
            let old = at.map(|at| all.remove(at));
            change(old).into_iter().for_each(|claim| keep_latest(all, claim, MOST_CLAIMS));
        })
    }

    pub(super) fn add(&self, claim: Claim, flight: Option<String>) -> Result<()> {
        self.change(&claim.action.clone(), |_| Some(Claim { flight, worktree: self.0.worktree().into(), ..claim }))
    }

    pub(super) fn set_result(&self, action: &str, reading: ProbeResult) -> Result<()> {
        self.change(action, |claim| Some(Claim { verified: Some(reading), ..claim? }))
    }

    pub(super) fn withdraw(&self, action: &str) -> Result<()> {
        self.change(action, |_| None)
    }
}
