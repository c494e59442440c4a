//! Recovering the short top-level members of a JSON object that is too large or too broken to parse.
//!
//! They are enough to tell which host sent a payload, and whether it announces a tool call.

use std::io::{self, Write};

use serde_json::{Map, Value};

use super::json;

const MAX_MEMBER_BYTES: usize = 1024;
const MAX_MEMBERS: usize = 256;

/// Takes any number of bytes through [`Write`], in constant memory.
#[derive(Default)]
pub(crate) struct TopLevelScanner {
    members: Map<String, Value>,
    /// The start of the `"key": value` that is being read.
    member: Vec<u8>,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl TopLevelScanner {
    /// A scanner that has already been given `bytes`.
    pub(crate) fn starting_with(bytes: &[u8]) -> Self {
        let mut scanner = Self::default();
        bytes.iter().for_each(|&byte| scanner.scan(byte));
        scanner
    }

    /// The object so far. A value that is long or broken is given as an empty object.
    pub(crate) fn finish(mut self) -> Value {
        self.end_member();
        self.members.into()
    }

    fn scan(&mut self, byte: u8) {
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
        if self.member.len() < MAX_MEMBER_BYTES {
            self.member.push(byte);
        }
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let mut strings = serde_json::Deserializer::from_slice(&member).into_iter::<String>();
        if let Some(Ok(key)) = strings.next().filter(|_| self.members.len() < MAX_MEMBERS) {
            let value = member[strings.byte_offset()..].trim_ascii_start().strip_prefix(b":");
            let value = value.and_then(|value| json::parse(value).ok());
            self.members.insert(key, value.unwrap_or_else(|| Map::new().into()));
        }
    }
}

impl Write for TopLevelScanner {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.iter().for_each(|&byte| self.scan(byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
