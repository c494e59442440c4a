//! Findings, and the one function that decides what is done about them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Note,
    Warn,
    Stop,
}

/// Something that a guard has noticed. Its text is on one line, with secrets masked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// The guard that noticed it, such as `limiter` or `rules`, or the name given to `mount`.
    pub part: String,
    pub severity: Severity,
    pub subject: String,
    pub observed: String,
    pub verdict: Verdict,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}: {}", self.part, self.subject, self.observed)
    }
}

/// When a finding is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Before a call, which can still be denied.
    Before,
    After,
    /// When the work is said to be done.
    Claim,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    /// Finish the work: the guards advise
    #[default]
    Strike,
    /// Explore: the guards are quiet, and drafts are kept
    Cruise,
}

/// What [`judge`] needs to know about the flight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    pub mode: Mode,
    pub unattended: bool,
    pub in_melee: bool,
}

/// What is done about a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// Say nothing now, and judge it when the melee ends.
    Hold,
    /// Only write it in the journal.
    Log,
    /// Tell the agent, and let it go on.
    Advise,
    /// The turn may not end yet.
    Refuse,
    /// The call may not run.
    Deny,
}

pub(crate) fn judge(severity: Severity, phase: Phase, conditions: Conditions) -> Verdict {
    match (conditions, severity, phase) {
        (Conditions { in_melee: true, .. }, ..) => Verdict::Hold,
        (Conditions { mode: Mode::Cruise, unattended: false, .. }, ..) | (_, Severity::Note, _) => Verdict::Log,
        (_, Severity::Stop, Phase::Claim) => Verdict::Refuse,
        (Conditions { unattended: true, .. }, Severity::Stop, Phase::Before) => Verdict::Deny,
        _ => Verdict::Advise,
    }
}
