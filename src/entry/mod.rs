//! Entries: their kinds, their encoding, the fold from a set of them to what is current, and the secret scan.
//!
//! Everything here is pure. An entry never changes. A change is another entry that names it, and an [`Item`] is an
//! entry with its changes applied.

mod anchor;
mod content;
mod encoding;
mod fold;
pub mod glob;
pub mod path;
pub mod pattern;
pub mod secrets;
pub mod text;
mod values;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

pub use anchor::{Anchor, ChangeKey, Key, Print, Span};
pub use content::{Content, Field};
pub use encoding::{FORMAT, MAX_BYTES, Unreadable};
pub use fold::{Item, Status, fold, in_causal_order};
pub use values::{Confidence, Health, TrapType};

use crate::git::{Oid, Time};

/// An entry's id: that of its blob, unless its header gives another.
pub type Id = Oid;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    State,
    Record,
    Handoff,
    Decision,
    Discard,
    Trap,
    Fact,
    Rule,
    /// Replaces the fields that it has, in its target.
    Revise,
    Retire,
    Restore,
    /// Moves its target to its own anchor.
    Link,
    /// A tombstone: the blobs that it erases may never come back.
    Redact,
    /// Only an anchor: it describes a pushed or rewritten branch, so that its commits are known again later.
    Tip,
}

impl Kind {
    /// The kinds that people write, as against changes and bookkeeping.
    pub const ITEMS: [Kind; 8] =
        [Kind::State, Kind::Record, Kind::Handoff, Kind::Decision, Kind::Discard, Kind::Trap, Kind::Fact, Kind::Rule];

    pub fn is_item(self) -> bool {
        Self::ITEMS.contains(&self)
    }

    /// Whether we write it for our own needs, so that no count or listing shows it.
    pub fn is_bookkeeping(self) -> bool {
        matches!(self, Kind::Link | Kind::Tip)
    }

    /// Whether it holds only where its commit is in history, as a tracked file would. Other items hold everywhere.
    pub fn follows_history(self) -> bool {
        !matches!(self, Kind::Trap | Kind::Fact | Kind::Discard)
    }

    /// Whether it speaks of a whole branch, so that a lone cherry-pick does not bring it along.
    pub fn needs_whole_branch(self) -> bool {
        matches!(self, Kind::State | Kind::Record | Kind::Handoff)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A command that we ran or saw run. The command and its last lines are in the entry's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub exit: i32,
    pub millis: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub kind: Kind,
    /// An id that does not depend on the blob, so that two clones import the same text under the same id.
    /// Entries that share one are versions of a single item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    pub time: Time,
    pub author: String,
    /// The item that a change is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Id>,
    /// What the writer had seen: earlier STATEs for a STATE, else the latest changes to the same item.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub follows: Vec<Id>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supersedes: Vec<Id>,
    /// In a retirement that `supersedes` its target: the existing item, if any, that takes its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub successor: Option<Id>,
    /// A STATE's latest record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<Id>,
    /// Measured evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Run>,
    /// The tree that the evidence, measured or stated, is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tested: Option<Oid>,
    /// The blobs that a tombstone erases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub erases: Vec<Oid>,
    /// It stands in for an erased entry with the same id, or changes such a stand-in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub redacted: bool,
    #[serde(default)]
    pub anchor: Anchor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub header: Header,
    pub content: Content,
}

impl Entry {
    pub fn new(kind: Kind, time: Time, author: String, anchor: Anchor, content: Content) -> Self {
        let header = Header {
            kind,
            id: None,
            time,
            author,
            target: None,
            follows: Vec::new(),
            supersedes: Vec::new(),
            successor: None,
            record: None,
            run: None,
            tested: None,
            erases: Vec::new(),
            redacted: false,
            anchor,
        };
        Self { header, content }
    }
}

/// An entry in the log.
#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub blob: Oid,
    pub entry: Entry,
}

impl Stored {
    pub fn id(&self) -> Id {
        self.header.id.unwrap_or(self.blob)
    }

    /// Where it is in the log's tree.
    pub fn path(&self) -> String {
        let hex = self.blob.to_string();
        format!("{}/{}/{}.md", self.header.kind, &hex[..2], &hex[2..])
    }
}

impl std::ops::Deref for Stored {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}
