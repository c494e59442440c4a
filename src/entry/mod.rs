//! Entries: their kinds, their encoding, the fold from a set of them to what is current, and the secret scan.
//!
//! Everything here is pure. An entry never changes. A change is another entry that names it, and an [`Item`] is an
//! entry with its changes applied.

mod anchor;
pub mod byline;
mod carried;
mod content;
mod encoding;
mod fold;
pub mod glob;
pub mod path;
pub mod pattern;
pub mod secrets;
pub mod text;
mod unknown;
mod values;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{EnumString, IntoStaticStr};

pub use anchor::{Anchor, ChangeKey, Key, Print, Span};
pub use carried::{CARRIED, Carried, EVIDENCE, Origin, Reference};
pub use content::{Content, Field};
pub use encoding::{FORMAT, FORMAT_1, MAX_BYTES, Unreadable};
pub use fold::{Item, Status, fold, in_causal_order};
pub use unknown::UnknownKeys;
pub use values::{Confidence, Health, TrapType};

use crate::git::{Oid, Time};

/// An entry's id: that of its blob, unless its header gives another.
pub type Id = Oid;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumString, IntoStaticStr)]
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
    /// An item of a kind that a later version wrote. It can be listed, shown, retired and redacted.
    #[strum(disabled)]
    Unknown(&'static str),
    /// The same for an entry with a target. It is kept, and changes nothing.
    #[strum(disabled)]
    UnknownChange(&'static str),
}

impl Kind {
    /// The kinds that people write, as against changes and bookkeeping.
    pub const ITEMS: [Kind; 8] =
        [Kind::State, Kind::Record, Kind::Handoff, Kind::Decision, Kind::Discard, Kind::Trap, Kind::Fact, Kind::Rule];

    pub fn is_item(self) -> bool {
        Self::ITEMS.contains(&self) || matches!(self, Kind::Unknown(_))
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
        match self {
            Kind::Unknown(name) | Kind::UnknownChange(name) => name,
            known => known.into(),
        }
    }

    /// The kind that is stored under this name, known or not.
    pub fn stored_as(name: &str) -> Option<Self> {
        name.parse().ok().or_else(|| unknown::intern(name).map(Kind::Unknown))
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::stored_as(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("not a kind"))
    }
}

/// How an entry was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Via {
    /// `person`, the name of an agent's host, or `agent` where the host is not known.
    pub by: String,
    /// Nobody was watching the session.
    #[serde(default)]
    pub unattended: bool,
}

impl Via {
    pub fn person() -> Self {
        Self { by: "person".into(), unattended: false }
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
    pub format: u64,
    pub kind: Kind,
    /// An id that does not depend on the blob, so that two clones import the same text under the same id.
    /// Entries that share one are versions of a single item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    pub time: Time,
    pub author: String,
    /// None in what version 0.1 wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// The item that a change is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Id>,
    /// What the writer had seen: earlier STATEs for a STATE, else the latest changes to the same item.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub follows: Vec<Id>,
    /// Some of the STATEs before those that a STATE follows, for a clone that lacks the ones between.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestors: Vec<Id>,
    /// Values whose text is in another entry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub carries: Vec<Reference>,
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
    #[serde(flatten)]
    pub unknown: UnknownKeys,
    /// See [`Entry::keep_bytes`].
    #[serde(skip)]
    pub original: Option<String>,
}

impl Header {
    /// The earlier STATEs that a STATE names.
    pub fn replaced_states(&self) -> impl Iterator<Item = Id> + use<> {
        [&self.follows[..], &self.ancestors].concat().into_iter()
    }

    /// Adds keys that came from outside the log, leaving out any that this version gives a meaning to.
    pub fn add_unknown(&mut self, keys: &UnknownKeys) {
        for (key, value) in keys {
            let mut probe = serde_json::json!({"format": FORMAT, "kind": self.kind, "time": self.time, "author": ""});
            probe[key] = value.clone();
            self.unknown.extend(serde_json::from_value::<Self>(probe).map(|it| it.unknown).unwrap_or_default());
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub header: Header,
    pub content: Content,
}

impl Entry {
    pub fn new(kind: Kind, time: Time, author: String, anchor: Anchor, content: Content) -> Self {
        let header = Header {
            format: FORMAT,
            kind,
            id: None,
            time,
            author,
            via: None,
            target: None,
            follows: Vec::new(),
            ancestors: Vec::new(),
            carries: Vec::new(),
            supersedes: Vec::new(),
            successor: None,
            record: None,
            run: None,
            tested: None,
            erases: Vec::new(),
            redacted: false,
            anchor,
            unknown: UnknownKeys::new(),
            original: None,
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
