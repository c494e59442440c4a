//! The guards in a flight. Every part files findings in the journal, and one verdict table decides what is said.
//!
//! No probe or mounted command is ever run from here on a hook's behalf: only the user's own alert command is.

mod assessment;
mod calls;
pub mod carbon;
pub mod claims;
mod drafts;
mod events;
pub mod filing;
pub mod habit;
pub mod handover;
pub mod melee;
pub mod rulebook;
pub mod settings;
mod stall;
mod summary;
mod words;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use assessment::{Assessment, assess};
pub use events::on_event;
pub use summary::{Summary, brief};
pub use words::unreadable_call;

use super::journal::What;
use super::{Flight, excerpt};
use crate::guard::Finding;
use crate::guard::verdict::{self, Conditions, Mode, Phase, Severity, Verdict};

/// From this share of its budget, in percent, a flight is told to land.
const LAND_AT: u64 = 70;
const MOST_PARTS: usize = 32;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub mode: Mode,
    /// Why nobody is watching, in an unattended flight.
    pub autonomy: Option<String>,
    pub score: u32,
    pub budget: Option<u64>,
    pub melee: Option<melee::Melee>,
    pub halted: bool,
    /// How many findings each part has filed.
    pub parts: BTreeMap<String, u32>,
    stall: stall::Stall,
    watch: habit::Watch,
    /// Digests of the file names in the prompts. None until a prompt has been seen.
    named: Option<Vec<u64>>,
    /// Digests of the manifests whose edit has been charged.
    manifests: Vec<u64>,
}

impl State {
    pub fn conditions(&self) -> Conditions {
        Conditions { mode: self.mode, unattended: self.autonomy.is_some(), in_melee: self.melee.is_some() }
    }

    /// A halt holds until a person lifts it, but like every denial it binds only an unattended flight.
    pub fn is_halted(&self) -> bool {
        self.halted && self.autonomy.is_some()
    }

    /// Whether `calls` have used so much of the budget that it is time to land.
    fn must_land(&self, calls: u64) -> bool {
        self.budget.is_some_and(|budget| calls.saturating_mul(100) >= budget.saturating_mul(LAND_AT))
    }
}

/// Journals a finding, and gives the verdict on it. The caller says what there is to say.
fn file(
    flight: &mut Flight,
    part: &str,
    (severity, phase): (Severity, Phase),
    subject: &str,
    observed: &str,
) -> Verdict {
    let guards = &mut flight.state.guards;
    let verdict = verdict::judge(severity, phase, guards.conditions());
    let (part, subject, observed) = (excerpt(part, 40), excerpt(subject, 200), excerpt(observed, 400));
    if guards.parts.len() < MOST_PARTS || guards.parts.contains_key(&part) {
        *guards.parts.entry(part.clone()).or_default() += 1;
    }
    let finding = Finding { part, severity, subject, observed, verdict };
    if let Some(melee) = &mut guards.melee {
        melee.hold(&finding);
    }
    flight.log(What::Finding(finding));
    verdict
}
