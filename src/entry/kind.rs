//! The kinds of entry.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{EnumString, IntoStaticStr};

use super::unknown;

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
