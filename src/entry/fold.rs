//! What is current, as a function of the set of entries alone: causal links first, then time, then id.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr};

use super::{Anchor, Carried, Content, Field, Header, Id, Kind, Origin, Stored};
use crate::git::{Oid, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Active,
    /// Written on a branch that is not in this history: listed, but not in force.
    Proposed,
    Superseded,
    Retired,
}

impl Status {
    pub fn is_live(self) -> bool {
        matches!(self, Status::Active | Status::Proposed)
    }
}

/// An entry with its changes applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: Id,
    /// As first written, except that the anchor is the latest link's.
    pub header: Header,
    pub content: Content,
    pub status: Status,
    pub superseded_by: Option<Id>,
    /// The time of the last change that holds.
    pub updated: Time,
    /// The changes that no other follows, which the next change must follow.
    pub heads: Vec<Id>,
    /// Empty until its references are resolved. Until then `content` has only its own text.
    pub carried: Carried,
}

impl Item {
    pub fn kind(&self) -> Kind {
        self.header.kind
    }

    pub fn anchor(&self) -> &Anchor {
        &self.header.anchor
    }

    /// Why a proposed item is not in force.
    pub fn reason(&self) -> Option<&'static str> {
        (self.status == Status::Proposed).then_some("not in this history")
    }

    /// The field that says what it is. It may run to many lines.
    pub fn title(&self) -> &str {
        let fields = [Field::Title, Field::Scope, Field::State, Field::Summary, Field::Health];
        fields.into_iter().find_map(|field| self.content.get(field)).unwrap_or_default()
    }

    /// Where a value came from; none if this item said it first.
    pub fn origin_of(&self, field: Field, text: &str) -> Option<&Origin> {
        self.carried.origins.iter().find(|origin| origin.field == field && origin.text == text)
    }

    /// The author's name, without the address.
    pub fn author(&self) -> &str {
        self.header.author.split(" <").next().unwrap_or_default()
    }
}

/// Folds the entries that are, change or supersede the item `id`; none if the item itself is not among them.
///
/// `holds` says whether an anchor is in the history looked from, for an entry of the given kind. An item that does
/// not hold is shown as its own branch has it, with all its changes.
pub fn fold(id: Id, entries: &[Stored], holds: &dyn Fn(&Anchor, Kind) -> bool) -> Option<Item> {
    let ordered = in_causal_order(entries);
    let mut versions: Vec<_> = ordered.iter().filter(|e| e.header.kind.is_item() && e.id() == id).collect();
    // Imports of one item from different commits share its date.
    versions.sort_by_key(|version| (version.header.time, version.header.anchor.committed, version.blob));
    let kind = versions.first()?.header.kind;
    let changes = || ordered.iter().filter(|e| e.header.target == Some(id) || e.header.supersedes.contains(&id));

    let link = changes().rfind(|change| change.header.kind == Kind::Link);
    let in_force = |anchor: &Anchor, kind_of_entry| !kind.follows_history() || holds(anchor, kind_of_entry);
    let holding = versions.iter().rfind(|version| in_force(&link.unwrap_or(version).header.anchor, kind));
    let base = holding.or(versions.last())?;

    let mut item = Item {
        id,
        header: Header { kind, anchor: link.unwrap_or(base).header.anchor.clone(), ..base.header.clone() },
        content: base.content.clone(),
        status: Status::Active,
        superseded_by: None,
        updated: base.header.time,
        heads: changes().map(|change| change.id()).collect(),
        carried: Carried::default(),
    };
    let followed: HashSet<_> = changes().flat_map(|change| &change.header.follows).collect();
    item.heads.retain(|head| !followed.contains(head));
    let links = ordered.iter().filter(|e| e.header.kind == Kind::Link);
    let latest_links: HashMap<_, _> = links.filter_map(|link| Some((link.header.target?, link))).collect();
    for change in changes().filter(|change| change.header.kind != Kind::Link) {
        // A successor that a link has moved takes its effect along.
        let moved = latest_links.get(&change.id()).copied();
        if holding.is_none() || in_force(&moved.unwrap_or(change).header.anchor, change.header.kind) {
            item.apply(change);
        }
    }
    if holding.is_none() && item.status == Status::Active {
        item.status = Status::Proposed;
    }
    Some(item)
}

impl Item {
    fn apply(&mut self, change: &Stored) {
        match change.header.kind {
            Kind::Revise => {
                self.content.apply(&change.content);
                self.header.carries.retain(|it| change.content.fields().all(|(field, _)| field != it.field));
            }
            Kind::Retire if change.header.supersedes.contains(&self.id) => {
                (self.status, self.superseded_by) = (Status::Superseded, change.header.successor);
            }
            Kind::Retire => self.status = Status::Retired,
            Kind::Restore => (self.status, self.superseded_by) = (Status::Active, None),
            kind if kind.is_item() && change.id() != self.id => {
                (self.status, self.superseded_by) = (Status::Superseded, Some(change.id()));
            }
            _ => return,
        }
        self.updated = change.header.time;
    }
}

/// Each entry after those that it follows, and otherwise by time, then by blob. Forged cycles are broken by time.
pub fn in_causal_order(entries: &[Stored]) -> Vec<&Stored> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|entry| (entry.header.time, entry.blob));
    sorted.dedup_by_key(|entry| entry.blob);
    let position: HashMap<Oid, usize> = sorted.iter().enumerate().map(|(at, entry)| (entry.id(), at)).collect();
    let mut waits_for = vec![0_usize; sorted.len()];
    let mut followers = vec![Vec::new(); sorted.len()];
    for (at, entry) in sorted.iter().enumerate() {
        for &earlier in entry.header.follows.iter().filter_map(|id| position.get(id)) {
            waits_for[at] += 1;
            followers[earlier].push(at);
        }
    }
    let (mut ready, mut blocked): (BTreeSet<_>, BTreeSet<_>) = (0..sorted.len()).partition(|&at| waits_for[at] == 0);
    let mut ordered = Vec::with_capacity(sorted.len());
    while let Some(at) = ready.pop_first().or_else(|| blocked.pop_first()) {
        ordered.push(sorted[at]);
        for &follower in &followers[at] {
            waits_for[follower] -= 1;
            if waits_for[follower] == 0 && blocked.remove(&follower) {
                ready.insert(follower);
            }
        }
    }
    ordered
}

impl Origin {
    /// Records that `owner` is the item that first said `text`.
    pub fn new(field: Field, text: &str, owner: &Item) -> Self {
        let (author, time) = (owner.header.author.clone(), owner.header.time);
        Self { field, text: text.to_owned(), id: owner.id, author, time }
    }
}
