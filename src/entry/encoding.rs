//! An entry as a blob: one line of JSON, then a Markdown section for each value.
//!
//! ```text
//! {"format":2,"kind":"decision","time":"2027-01-02T09:00:00Z","author":"…","anchor":{…}}
//!
//! ## title
//! Queue jobs in Postgres
//!
//! ## why
//! One service fewer to run
//! ```
//!
//! A line of text that would read as a section's heading gets a backslash, as does one that already has backslashes
//! there, so any text comes back exactly. A heading with no text clears that field.

use serde::Deserialize;

use super::{Content, Entry, FORMAT, FORMAT_1, Field, Header, Kind};

/// The limit on an encoded entry. A long record is about 7 KB.
pub(crate) const MAX_BYTES: usize = 1 << 20;

/// How our own entries begin. For these, the header need not be parsed a first time just to find its version.
const USUAL_STARTS: [&[u8]; 2] = [br#"{"format":1,"#, br#"{"format":2,"#];
const HEADING: &str = "## ";

/// Why a blob cannot be read as an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Malformed(String),
    Oversized,
    Newer(u64),
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Malformed(reason) => write!(f, "is malformed: {reason}"),
            Self::Oversized => write!(f, "is over the limit of {} MiB", MAX_BYTES >> 20),
            Self::Newer(format) => write!(f, "is in the newer format {format}: upgrade git flightwake to read it"),
        }
    }
}

#[derive(Deserialize)]
struct FormatOnly {
    format: u64,
}

impl Entry {
    pub fn encode(&self) -> String {
        let header = serde_json::to_string(&self.header).expect("a header has only string keys");
        let encoded = format!("{header}\n{}", self.content.encode());
        let says_the_same = |text: &&String| Self::decode(text.as_bytes()).is_ok_and(|it| it.encode() == encoded);
        self.header.original.as_ref().filter(says_the_same).cloned().unwrap_or(encoded)
    }

    /// Remembers the bytes that the entry was read from, so that it encodes to the same blob, and so the same id, while
    /// it is unchanged. Encoding it afresh could differ, because another version may order or nest keys differently.
    pub fn keep_bytes(&mut self, bytes: Vec<u8>) {
        self.header.original = String::from_utf8(bytes).ok();
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        if bytes.len() > MAX_BYTES {
            return Err(Unreadable::Oversized);
        }
        // The parser's own message would quote the blob's text.
        let bad_header = |_| Unreadable::Malformed("its first line is not an entry's header".into());
        let read_version = || serde_json::Deserializer::from_slice(bytes).into_iter::<FormatOnly>().next().transpose();
        if !USUAL_STARTS.iter().any(|start| bytes.starts_with(start)) {
            match read_version().map_err(bad_header)?.map_or(0, |version| version.format) {
                FORMAT_1 | FORMAT => {}
                0 => return Err(Unreadable::Malformed("it has no format version".into())),
                newer => return Err(Unreadable::Newer(newer)),
            }
        }
        let text = str::from_utf8(bytes).map_err(|_| Unreadable::Malformed("it is not UTF-8".into()))?;
        let (header, body) = text.split_once('\n').unwrap_or((text, ""));
        let mut header: Header = serde_json::from_str(header).map_err(bad_header)?;
        if let (Kind::Unknown(name), Some(_)) = (header.kind, header.target) {
            header.kind = Kind::UnknownChange(name);
        }
        let listed = header.anchor.commits.len();
        if header.anchor.spans.iter().any(|span| span.commits.iter().max().is_none_or(|&last| last >= listed)) {
            return Err(Unreadable::Malformed("its anchor names commits that it does not list".into()));
        }
        Ok(Self { header, content: Content::decode(body)? })
    }
}

impl Content {
    /// The Markdown body, which is also what revisions are compared by.
    pub fn encode(&self) -> String {
        let mut body = String::new();
        for (field, values) in self.fields() {
            if values.is_empty() {
                body += &format!("\n{HEADING}{field}\n");
            }
            for value in values {
                body += &format!("\n{HEADING}{field}\n");
                for line in value.split('\n') {
                    body.extend([if looks_like_heading(line) { "\\" } else { "" }, line, "\n"]);
                }
            }
        }
        body
    }

    fn decode(body: &str) -> Result<Self, Unreadable> {
        let mut sections = body.split("\n## ");
        if sections.next().is_some_and(|before| !before.trim().is_empty()) {
            return Err(Unreadable::Malformed("it has text outside any section".into()));
        }
        let mut content = Content::default();
        for section in sections {
            let (name, text) = section.split_once('\n').unwrap_or((section, ""));
            let bad_name = || Unreadable::Malformed("a section's heading is not the name of a field".into());
            let field = Field::stored_as(name).ok_or_else(bad_name)?;
            let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
            let unescaped: Vec<_> =
                lines.map(|line| if looks_like_heading(line) { &line[1..] } else { line }).collect();
            let value = unescaped.join("\n");
            content.0.entry(field).or_default().extend((!value.is_empty()).then_some(value));
        }
        Ok(content)
    }
}

fn looks_like_heading(line: &str) -> bool {
    line.trim_start_matches('\\').starts_with(HEADING)
}
