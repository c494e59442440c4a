//! One reason to look at one item again.

use crate::entry::{Finding, Id, Item, Key};

#[derive(Clone, Debug)]
pub(crate) struct Concern {
    pub item: Item,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The item has proposals that wait for a person.
    Unapproved,
    Reverted(Finding),
    /// Files or symbols that it cites were removed.
    Gone(Vec<Finding>),
    /// This older item in force says much the same, or the opposite.
    Similar(Box<Item>),
    /// This later record seems to have done what a handoff or a "where we are" describes.
    OvertakenBy(Box<Item>),
    /// This many records have been written since a handoff or a "where we are".
    LeftBehind(usize),
    /// A trap has nothing that an edit, a command or an error could match.
    Unreachable,
    /// A trap's cause has been only suspected for this many days.
    LongSuspected(i64),
    /// Agents were reminded of a trap this many times, and nobody has acted on it.
    SaidOften(u64),
}

/// How many records must follow a handoff or a "where we are" before that alone is a concern.
pub(super) const MANY_RECORDS: usize = 10;

impl Concern {
    /// The words for the findings, most urgent first.
    const FINDINGS: [&str; 7] = ["unapproved", "reverted", "gone", "similar", "overtaken", "unreachable", "old"];

    /// The word that `review` shows, and that `--json` gives as `finding`.
    pub(crate) fn finding(&self) -> &'static str {
        Self::FINDINGS[self.rank()]
    }

    pub(super) fn rank(&self) -> usize {
        match self.cause {
            Cause::Unapproved => 0,
            Cause::Reverted(_) => 1,
            Cause::Gone(_) => 2,
            Cause::Similar(_) => 3,
            Cause::OvertakenBy(_) | Cause::LeftBehind(_) => 4,
            Cause::Unreachable => 5,
            Cause::LongSuspected(_) | Cause::SaidOften(_) => 6,
        }
    }

    /// The other item of a similar pair.
    pub(crate) fn other(&self) -> Option<&Item> {
        if let Cause::Similar(older) = &self.cause { Some(older) } else { None }
    }

    pub(crate) fn involves(&self, id: Id) -> bool {
        self.item.id == id || self.other().is_some_and(|other| other.id == id)
    }

    /// What a "still true" answer stores. A proposal has none, since it must be accepted or refused.
    pub(crate) fn keys(&self) -> Vec<Key> {
        let version = |item: &Item| format!("{} {}", item.id, item.updated.timestamp_micros());
        let key = |detail: String| vec![Key::of([self.finding(), &detail])];
        match &self.cause {
            Cause::Unapproved => Vec::new(),
            Cause::Reverted(finding) => vec![finding.key()],
            Cause::Gone(findings) => findings.iter().map(Finding::key).collect(),
            Cause::Similar(older) => key(version(&self.item) + &version(older)),
            Cause::OvertakenBy(record) => key(record.id.to_string()),
            Cause::LeftBehind(records) => key((records / MANY_RECORDS).to_string()),
            Cause::Unreachable | Cause::LongSuspected(_) | Cause::SaidOften(_) => key(version(&self.item)),
        }
    }

    /// Whether nobody has answered it yet.
    pub(super) fn is_open(&self) -> bool {
        let keys = self.keys();
        keys.is_empty() || keys.iter().any(|key| !self.item.confirmed.contains(key))
    }
}
