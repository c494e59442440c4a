//! The HTML comment that export adds to each entry. Import uses it to tell which item the text belongs to, and whether
//! it was edited.
//!
//! `<!-- fw ID SUM TIME [STATUS] [changed=TIME/HEADS] [by=ID] [run=EXIT/MILLIS] [record=KEY] [keys=BASE64] -->`

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use chrono::SecondsFormat;

use super::normalize::checksum;
use super::syntax::lines::ID_COMMENT_START;
use crate::entry::{Id, Item, Key, Run, Status, UnknownKeys};
use crate::git::{Oid, Time};

/// What the log knew about an item when it was exported.
#[derive(Clone, Debug, PartialEq)]
pub struct IdComment {
    pub id: Id,
    /// The [`checksum`] of the content as exported.
    pub checksum: Key,
    pub time: Time,
    pub status: Status,
    /// When it was last changed, and a hash of those changes, which tells two exports of the same text apart.
    pub changed: Option<(Time, Key)>,
    pub superseded_by: Option<Id>,
    pub run: Option<Run>,
    /// A hash of a STATE's `latest_record` as exported.
    pub record: Option<Key>,
    /// Header keys that a later version wrote.
    pub unknown: UnknownKeys,
}

impl IdComment {
    pub fn of(item: &Item) -> Self {
        Self {
            id: item.id,
            checksum: checksum(&item.content),
            time: item.header.time,
            status: item.status,
            changed: (!item.heads.is_empty()).then(|| (item.updated, Key::of(item.heads.iter().map(Oid::as_bytes)))),
            superseded_by: item.superseded_by,
            run: item.header.run,
            record: None,
            unknown: item.header.unknown.clone(),
        }
    }

    /// The time of the item's last change, or else of its creation.
    pub fn updated(&self) -> Time {
        self.changed.map_or(self.time, |(time, _)| time)
    }

    /// Finds the id comment in a line, and returns it with the rest of the line. A damaged one is left in the text.
    pub fn take(line: &str) -> Option<(Self, String)> {
        let (before, rest) = line.split_once(ID_COMMENT_START)?;
        let (inside, after) = rest.split_once("-->")?;
        Some((Self::parse(inside)?, format!("{}{after}", before.trim_end())))
    }

    fn parse(text: &str) -> Option<Self> {
        let key = |hex| u64::from_str_radix(hex, 16).ok().map(Key);
        let mut words = text.split_whitespace();
        let (id, checksum, time) = (words.next()?.parse().ok()?, key(words.next()?)?, words.next()?.parse().ok()?);
        let mut id_comment = Self {
            id,
            checksum,
            time,
            status: Status::Active,
            changed: None,
            superseded_by: None,
            run: None,
            record: None,
            unknown: UnknownKeys::new(),
        };
        for word in words {
            match word.split_once('=').map(|(name, value)| (name, value, value.split_once('/'))) {
                None => id_comment.status = word.parse().ok()?,
                Some(("record", hex, _)) => id_comment.record = Some(key(hex)?),
                Some(("keys", json, _)) => {
                    id_comment.unknown = serde_json::from_slice(&STANDARD_NO_PAD.decode(json).ok()?).ok()?;
                }
                Some(("by", id, _)) => id_comment.superseded_by = Some(id.parse().ok()?),
                Some(("changed", _, Some((time, heads)))) => {
                    id_comment.changed = Some((time.parse().ok()?, key(heads)?))
                }
                Some(("run", _, Some((exit, millis)))) => {
                    id_comment.run = Some(Run { exit: exit.parse().ok()?, millis: millis.parse().ok()? });
                }
                Some(_) => {}
            }
        }
        Some(id_comment)
    }
}

impl fmt::Display for IdComment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stamp = |time: Time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true);
        write!(f, "{ID_COMMENT_START}{} {:x} {}", self.id, self.checksum.0, stamp(self.time))?;
        if self.status != Status::Active {
            write!(f, " {}", self.status)?;
        }
        if let Some((time, heads)) = self.changed {
            write!(f, " changed={}/{:x}", stamp(time), heads.0)?;
        }
        if let Some(id) = self.superseded_by {
            write!(f, " by={id}")?;
        }
        if let Some(run) = self.run {
            write!(f, " run={}/{}", run.exit, run.millis)?;
        }
        if let Some(record) = self.record {
            write!(f, " record={:x}", record.0)?;
        }
        if !self.unknown.is_empty() {
            write!(f, " keys={}", STANDARD_NO_PAD.encode(serde_json::Value::from(self.unknown.clone()).to_string()))?;
        }
        f.write_str(" -->")
    }
}
