//! An object id of either hash, as hex in JSON and as bytes in SQLite.

use std::fmt;
use std::str::FromStr;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Oid(pub gix::ObjectId);

impl Oid {
    /// A hash of `parts` that is the same in every repository. Parts are delimited, so `["ab"]` is not `["a", "b"]`.
    pub fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Self {
        let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha256);
        for part in parts {
            hasher.update(&(part.as_ref().len() as u64).to_be_bytes());
            hasher.update(part.as_ref());
        }
        let hash = hasher.try_finalize().expect("only SHA-1 reports collisions");
        Self(gix::ObjectId::from_bytes_or_panic(&hash.as_bytes()[..20]))
    }

    /// The eight digits that people and agents are shown.
    pub fn short(&self) -> String {
        self.0.to_hex_with_len(8).to_string()
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl From<gix::ObjectId> for Oid {
    fn from(id: gix::ObjectId) -> Self {
        Self(id)
    }
}

impl FromStr for Oid {
    type Err = Error;

    fn from_str(hex: &str) -> Result<Self> {
        gix::ObjectId::from_hex(hex.as_bytes()).map(Self).map_err(|_| Error::new("not a full object id"))
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl Serialize for Oid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Oid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl ToSql for Oid {
    fn to_sql(&self, slot: Assign<'_>) -> rusqlite::Result<()> {
        self.as_bytes().to_sql(slot)
    }
}

impl FromSql for Oid {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let id = gix::oid::try_from_bytes(value.as_blob()?).map_err(|_| FromSqlError::InvalidType)?;
        Ok(Self(id.to_owned()))
    }
}
