//! A read-only reader of git's reftable format, so that a read starts no `git`.
//!
//! A stack is the tables named in `tables.list`, oldest first. Each begins with sorted ref blocks, whose records
//! share a prefix with the name before. The index, object and log blocks after them are not needed.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use gix::refs::Target;

use super::{ref_bytes, ref_text};
use crate::error::{Context, Error, Result};

/// A table vanishes when git compacts the stack between our reading the list and the table.
const READ_TRIES: usize = 50;

/// The refs in `<git_dir>/reftable` whose names begin with `prefix`.
pub fn read(git_dir: &Path, prefix: &str) -> Result<BTreeMap<String, Target>> {
    let dir = git_dir.join("reftable");
    let damaged = || Error::new(format!("cannot read the refs in {}", dir.display())).hint("run `git fsck`");
    for _ in 0..READ_TRIES {
        let list = fs::read_to_string(dir.join("tables.list")).context(|| format!("cannot read {}", dir.display()))?;
        let tables = match list.lines().map(|name| fs::read(dir.join(name))).collect::<Result<Vec<_>, _>>() {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            tables => tables?,
        };
        let mut refs = BTreeMap::new();
        for table in &tables {
            apply_table(table, &ref_bytes(prefix), &mut refs).ok_or_else(damaged)?;
        }
        return Ok(refs);
    }
    Err(damaged())
}

fn apply_table(table: &[u8], prefix: &[u8], refs: &mut BTreeMap<String, Target>) -> Option<()> {
    let (header_len, hash_len) = match table.strip_prefix(b"REFT")?.first()? {
        1 => (24, 20),
        2 => (28, if table.get(24..28)? == b"s256" { 32 } else { 20 }),
        _ => return None,
    };
    let block_size = number(table.get(5..8)?);
    // The first block's length counts the file's header.
    let (mut start, mut skip) = (0, header_len);
    while table.get(start + skip) == Some(&b'r') {
        let block = table.get(start..start + number(table.get(start + skip + 1..start + skip + 4)?))?;
        let restarts = number(block.last_chunk::<2>()?);
        let mut records = Cursor(block.get(skip + 4..block.len().checked_sub(2 + 3 * restarts)?)?);
        let mut name = Vec::new();
        while !records.0.is_empty() {
            let value = records.record(&mut name, hash_len)?;
            if name.starts_with(prefix) {
                let name = ref_text(&name);
                match value {
                    Value::Deleted => refs.remove(&name),
                    Value::Object(id) => refs.insert(name, Target::Object(gix::oid::try_from_bytes(id).ok()?.into())),
                    Value::Symbolic(to) => {
                        refs.insert(name, Target::Symbolic(gix::bstr::BStr::new(to).try_into().ok()?))
                    }
                };
            } else if name.as_slice() > prefix {
                return Some(());
            }
        }
        let is_padded = table.get(start + block.len()) == Some(&0);
        (start, skip) = (start + if is_padded { block_size.max(block.len()) } else { block.len() }, 0);
    }
    Some(())
}

fn number(big_endian: &[u8]) -> usize {
    big_endian.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

enum Value<'a> {
    Deleted,
    Object(&'a [u8]),
    Symbolic(&'a [u8]),
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// Reads one record, turning `name` from the previous record's into its own.
    fn record(&mut self, name: &mut Vec<u8>, hash_len: usize) -> Option<Value<'a>> {
        name.truncate(self.varint()?);
        let suffix_and_type = self.varint()?;
        name.extend_from_slice(self.take(suffix_and_type >> 3)?);
        let _update_index = self.varint()?;
        Some(match suffix_and_type & 7 {
            0 => Value::Deleted,
            1 => Value::Object(self.take(hash_len)?),
            2 => Value::Object(&self.take(2 * hash_len)?[..hash_len]),
            3 => {
                let len = self.varint()?;
                Value::Symbolic(self.take(len)?)
            }
            _ => return None,
        })
    }

    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    /// git's offset encoding, in which each continuation adds one.
    fn varint(&mut self) -> Option<usize> {
        let mut byte = self.take(1)?[0];
        let mut value = usize::from(byte & 0x7f);
        while byte & 0x80 != 0 {
            byte = self.take(1)?[0];
            value = value.checked_add(1)?.checked_mul(128)? | usize::from(byte & 0x7f);
        }
        Some(value)
    }
}
