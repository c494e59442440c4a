//! The one way in which a guard reports what it has noticed.

use crate::flight::Flight;
use crate::flight::bounded::excerpt;
use crate::flight::journal::Activity;
use crate::guard::Finding;
use crate::guard::verdict::{self, Phase, Severity, Verdict};

const MOST_PARTS: usize = 32;

/// Writes a finding to the journal and returns the verdict on it. Telling the agent is left to the caller.
pub(super) fn record_finding(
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
    flight.log(Activity::Finding(finding));
    verdict
}
