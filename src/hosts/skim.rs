//! The top level of a JSON object that is too large or too broken to parse, which is enough to answer it.

use std::io::{self, Write};

use serde_json::{Map, Value};

use super::json;

const LONGEST_MEMBER: usize = 1024;
const MOST_MEMBERS: usize = 256;

/// Takes any number of bytes through [`Write`], in constant memory.
#[derive(Default)]
pub struct Skim {
    members: Map<String, Value>,
    /// The start of the `"key": value` that is being read.
    member: Vec<u8>,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Skim {
    pub fn of(bytes: &[u8]) -> Self {
        let mut skim = Self::default();
        bytes.iter().for_each(|&byte| skim.take(byte));
        skim
    }

    /// The object so far. A value that is long or broken is given as an empty object.
    pub fn finish(mut self) -> Value {
        self.end_member();
        self.members.into()
    }

    fn take(&mut self, byte: u8) {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.in_string => self.is_escaped = true,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' if self.depth == 0 => {
                self.depth = 1;
                return self.member.clear();
            }
            b',' | b'}' if self.depth == 1 => return self.end_member(),
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.member.len() < LONGEST_MEMBER {
            self.member.push(byte);
        }
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let mut strings = serde_json::Deserializer::from_slice(&member).into_iter::<String>();
        if let Some(Ok(key)) = strings.next().filter(|_| self.members.len() < MOST_MEMBERS) {
            let value = member[strings.byte_offset()..].trim_ascii_start().strip_prefix(b":");
            let value = value.and_then(|value| json::parse(value).ok());
            self.members.insert(key, value.unwrap_or_else(|| Map::new().into()));
        }
    }
}

impl Write for Skim {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.iter().for_each(|&byte| self.take(byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
