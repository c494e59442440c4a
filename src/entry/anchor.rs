//! The commit that an entry belongs to, with what is needed to know that commit after a rewrite.
//!
//! Fingerprints are hashes, so an anchor repeats no subject, path or line of the code.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::git::Oid;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Anchor {
    /// The branch that it was written on; none when HEAD was detached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Unless it is the main line: what tells that branch from another of its name, and knows it after a rename.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub birth: Option<Key>,
    /// That branch is the repository's main line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trunk: bool,
    /// That branch had no commit of its own, so the entry belongs to the branch and not to the commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub bound: bool,
    /// It was written from that branch onto a commit that is not the branch's own. It is published only with the
    /// branch, and unless it is a STATE it holds with the commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guest: bool,
    /// It was written over uncommitted work, so it is not published until a link moves it to the next commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uncommitted: bool,
    /// The entries that were written on the branch `birth` before it had a commit belong to this commit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pins: bool,
    /// The anchored commit, then those ancestors that may be rewritten with it, children before parents.
    /// Empty before the first commit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<Print>,
    /// The parents of `commits` that are not among them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub floors: Vec<Oid>,
    /// Sets of `commits` that may be squashed into one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
    /// The anchored commit's tree, unless `commits` add up to no change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<Oid>,
    /// When the anchored commit was made, in Unix seconds, to place it against a shallow clone's boundary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub committed: Option<i64>,
    /// Keys that a later version wrote.
    #[serde(flatten)]
    pub unknown: serde_json::Map<String, serde_json::Value>,
}

impl Anchor {
    pub fn commit(&self) -> Option<Oid> {
        self.commits.first().map(|print| print.id)
    }
}

/// One commit's fingerprints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Print {
    pub id: Oid,
    /// Its author, author time and subject.
    pub who: Key,
    /// Its `change-id` header.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change_id: Option<Key>,
    /// None for a merge, and for a commit that changes nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<ChangeKey>,
    /// It is a `fixup!` or the like, meant to vanish into another commit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixup: bool,
    /// Commits that it is known to be a rewrite of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub was: Vec<Oid>,
}

/// The whole change made by several of an anchor's commits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// Their positions in the anchor's list, newest first.
    pub commits: Vec<usize>,
    pub change: ChangeKey,
}

/// A change, whatever it is applied to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeKey {
    /// The set of paths, which is cheap to find and is compared first.
    pub paths: Key,
    /// A bit for each path, by its hash: changes with no bit in common share no file.
    pub mask: Key,
    /// Each path with its old and new blob.
    pub blobs: Key,
    /// Each file's net added and removed lines, with no context. None if they are not to be had, or say nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Key>,
}

impl ChangeKey {
    /// False only if the change does not touch the path.
    pub fn may_touch(&self, path: &str) -> bool {
        self.mask.0 & Key::path_bit(path) != 0
    }
}

/// 64 bits of a hash, written as hex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

impl Key {
    /// FNV-1a with a final mix, so that sums of hashes are well spread. It is part of the stored format.
    pub fn quick(bytes: &[u8]) -> u64 {
        let fnv = bytes
            .iter()
            .fold(0xcbf2_9ce4_8422_2325, |sum: u64, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let mixed = (fnv ^ fnv >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        mixed ^ mixed >> 32
    }

    /// A path's bit in a [`ChangeKey::mask`].
    pub fn path_bit(path: &str) -> u64 {
        1 << (Self::quick(path.as_bytes()) % 64)
    }

    pub fn of<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        Self(Oid::digest(parts).as_bytes()[..8].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:016x}", self.0))
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::from_str_radix(&String::deserialize(deserializer)?, 16).map(Self).map_err(serde::de::Error::custom)
    }
}
