//! The concerns that can be seen in one item alone.

use super::concern::{Cause, Concern};
use super::sayings::Sayings;
use crate::entry::{Confidence, Field, Finding, Item, Kind, Status, error_text};
use crate::git::Time;

/// A trap is `old` once its cause has been only suspected for this many days.
const LONG_SUSPECTED_DAYS: i64 = 60;
/// It is also `old` if agents were reminded of it this often, and it has not changed for [`UNCHANGED_DAYS`].
const MANY_REMINDERS: u64 = 20;
const UNCHANGED_DAYS: i64 = 30;

pub(super) fn concerns_of(item: &Item, sayings: &Sayings, now: Time) -> Vec<Concern> {
    let mut causes = Vec::new();
    if item.has_open_proposals() {
        causes.push(Cause::Unapproved);
    }
    // A record tells of the past, which stays true.
    if item.status.is_live() && item.kind() != Kind::Record {
        let (reverts, gone): (Vec<_>, Vec<_>) = (item.findings.iter().filter(|finding| finding.is_doubt()).cloned())
            .partition(|finding| matches!(finding, Finding::Reverted { .. }));
        causes.extend(reverts.into_iter().next().map(Cause::Reverted));
        causes.extend((!gone.is_empty()).then_some(Cause::Gone(gone)));
    }
    if item.kind() == Kind::Trap && item.status == Status::Active {
        causes.extend((!has_something_to_match(item)).then_some(Cause::Unreachable));
        let (days, reminders) = ((now - item.updated).num_days(), sayings.of(item.id).reminders);
        if reminders >= MANY_REMINDERS && days >= UNCHANGED_DAYS {
            causes.push(Cause::SaidOften(reminders));
        } else if item.content.confidence() == Confidence::Suspected && days >= LONG_SUSPECTED_DAYS {
            causes.push(Cause::LongSuspected(days));
        }
    }
    causes.into_iter().map(|cause| Concern { item: item.clone(), cause }).filter(Concern::is_open).collect()
}

fn has_something_to_match(trap: &Item) -> bool {
    let symptom = trap.content.get(Field::Symptom).unwrap_or_default();
    // A whole symptom is searched for too, but a sentence of prose will never appear in a command's output.
    let is_prose = |text: &str| symptom.trim().starts_with(text) && text.contains(' ') && !text.contains(": ");
    let quotes_an_error = error_text::quoted_in(symptom).into_iter().any(|text| !is_prose(text));
    [Field::Path, Field::Commands, Field::Error].iter().any(|&field| trap.content.get(field).is_some())
        || !trap.cited_files.is_empty()
        || quotes_an_error
}
