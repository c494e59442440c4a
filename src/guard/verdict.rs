//! The one table that decides what becomes of a finding, whichever part filed it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Note,
    Warn,
    Stop,
}

/// What one part of the guards has noticed. Its text is masked, and on one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// `limiter`, `rules` and so on, or the name of a mounted tool.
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
pub enum Phase {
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

/// What the table needs to know of a flight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Posture {
    pub mode: Mode,
    pub unattended: bool,
    pub in_melee: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// Kept until the melee is left.
    Hold,
    /// Written in the journal, and no more.
    Log,
    Advise,
    /// The turn may not end yet.
    Refuse,
    /// The call may not run.
    Deny,
}

pub fn judge(severity: Severity, phase: Phase, posture: Posture) -> Verdict {
    match (posture, severity, phase) {
        (Posture { in_melee: true, .. }, ..) => Verdict::Hold,
        (Posture { mode: Mode::Cruise, unattended: false, .. }, ..) | (_, Severity::Note, _) => Verdict::Log,
        (_, Severity::Stop, Phase::Claim) => Verdict::Refuse,
        (Posture { unattended: true, .. }, Severity::Stop, Phase::Before) => Verdict::Deny,
        _ => Verdict::Advise,
    }
}
