//! Reads flightwake's Markdown, as people write it and as export does, into drafts of entries.
//!
//! Everything here is pure. No word of content is dropped: what has no place is kept, with a [`Notice`].

mod dates;
mod detector;
pub mod escape;
pub mod front;
pub mod layout;
pub mod lines;
mod mark;
pub mod roster;
mod sheet;
pub mod table;
#[cfg(test)]
mod tests;
mod traps;
pub mod words;

use std::fmt;

use chrono::NaiveDate;
use serde::Serialize;

pub use mark::{Mark, composed, portable, sum};

use self::lines::Line;
use crate::entry::{Content, Field, Key, Kind, MAX_BYTES, Status};
use crate::error::{Error, Result};

/// The tag on a fact that is text found between entries.
pub const UNPLACED: &str = "unplaced";

/// Enough for 100,000 traps.
const MAX_LINES: usize = 4_000_000;

/// An entry as a file has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub kind: Kind,
    pub content: Content,
    pub date: Option<NaiveDate>,
    pub status: Status,
    /// The name or the date of what supersedes it.
    pub successor: Option<String>,
    pub author: Option<String>,
    /// A STATE's latest record, as written.
    pub latest_record: Option<String>,
    pub mark: Option<Mark>,
    /// From the folder, with `/`.
    pub file: String,
    pub line: usize,
    /// The [`line_key`] of that line.
    pub line_key: Key,
}

/// Something to tell the user about a place in a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Notice {
    pub file: String,
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", escape::protect(&self.file), self.line, self.message)
    }
}

/// What was found in the files read so far.
#[derive(Debug, Default)]
pub struct Reading {
    pub drafts: Vec<Draft>,
    pub notices: Vec<Notice>,
}

/// The largest file that is read for entries of this kind.
pub fn size_limit(kind: Kind) -> usize {
    if layout::REGISTERS.iter().any(|&(many, _)| many == kind) { 256 * MAX_BYTES } else { 16 * MAX_BYTES }
}

/// A file's text, with Unix line ends and no terminal colours. It is UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(at) = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        let line = text[..at].matches('\n').count() + 1;
        return Err(Error::new(format!("line {line} is not UTF-8 text")).hint("save the file as UTF-8"));
    }
    Ok(without_colours(&text).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Only whole colour codes go. A terminal's own parser would swallow the text after a stray escape.
fn without_colours(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.flat_map(|part| {
        let after = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m');
        after.map_or(["\x1b[", part], |after| ["", after])
    });
    [first].into_iter().chain(rest).collect()
}

/// The content of one whole entry, as `-F` and the editor give it.
pub fn saved_entry(kind: Kind, bytes: &[u8]) -> Result<Content> {
    if bytes.len() > size_limit(Kind::Record) || memchr::memchr2_iter(b'\n', b'\r', bytes).count() > MAX_BYTES {
        return Err(Error::new(format!("the text is over the limit of {} MiB for an entry", MAX_BYTES >> 20)));
    }
    entry(kind, &decode(bytes)?)
}

/// The content of one whole entry. Plain text is read like a commit message.
pub fn entry(kind: Kind, text: &str) -> Result<Content> {
    let (lines, mut reading) = (checked_lines(text)?, Reading::default());
    let is_tabled = matches!(kind, Kind::Decision | Kind::Discard | Kind::Fact | Kind::Rule);
    let first = lines.iter().find(|line| !line.text.is_empty() && line.heading().is_none());
    if is_tabled && first.is_some_and(|line| line.text.starts_with('|')) {
        table::read(kind, "", &lines, &mut reading);
        match &reading.drafts[..] {
            [only] if only.kind == kind && only.date.is_some() => return Ok(only.content.clone()),
            rows if rows.iter().filter(|row| row.date.is_some()).count() > 1 => return Err(several(kind)),
            _ => {}
        }
    }
    if kind == Kind::Trap {
        traps::read("", &lines, &mut reading);
        if reading.drafts.iter().filter(|draft| draft.kind == kind).count() > 1 {
            return Err(several(kind));
        }
    }
    let mut draft = Draft::new(kind, "", &Line { number: 1, text: "", fenced: false });
    if !sheet::read(&lines, &mut draft, &mut reading) {
        draft.place_plain_text();
    }
    if kind == Kind::Rule {
        detector::lift(&mut draft.content);
    }
    Ok(draft.content)
}

fn several(kind: Kind) -> Error {
    Error::new(format!("the text holds more than one {kind}"))
        .hint("read a whole folder with: git flightwake import DIR")
}

fn checked_lines(text: &str) -> Result<Vec<Line<'_>>> {
    for (at, line) in text.split('\n').enumerate() {
        if at == MAX_LINES {
            return Err(Error::new(format!("it is over the limit of {MAX_LINES} lines")));
        }
        if line.len() > size_limit(Kind::Record) {
            return Err(Error::new(format!(
                "line {} is over the limit of {} MiB for an entry",
                at + 1,
                MAX_BYTES >> 20
            )));
        }
    }
    let lines = lines::without_boilerplate(text);
    match lines.iter().find(|line| line.bare().is_some_and(lines::is_conflict_marker)) {
        Some(line) => Err(Error::new(format!("line {} starts a merge conflict", line.number))
            .hint("resolve it, keeping the entries of both sides")),
        None => Ok(lines),
    }
}

/// What stays the same in an entry's first line while it is edited, to find the commit that first had that line.
pub fn line_key(line: &str) -> Key {
    let line = line.trim_start_matches('\u{FEFF}').trim();
    match table::cells(line, 0)[..] {
        [date, title, ..] => Key::of([date, table::status_prefix(title).map_or(title, |(_, _, title)| title)]),
        _ => Key::of([line]),
    }
}

/// The first word in Latin letters, in lower case, and the text after it.
fn first_word(text: &str) -> (String, &str) {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    (word.to_lowercase(), if rest.contains(char::is_alphanumeric) { rest } else { "" })
}

impl Reading {
    /// Reads one file of the layout, given its path from the folder.
    pub fn add_file(&mut self, kind: Kind, file: &str, text: &str) -> Result<()> {
        let lines = checked_lines(text)?;
        match kind {
            Kind::State | Kind::Record | Kind::Handoff => self.add_document(kind, file, &lines),
            Kind::Trap => traps::read(file, &lines, self),
            _ => table::read(kind, file, &lines, self),
        }
        Ok(())
    }

    fn add_document(&mut self, kind: Kind, file: &str, lines: &[Line]) {
        let mut draft = Draft::new(kind, file, &Line { number: 1, text: "", fenced: false });
        sheet::read(lines, &mut draft, self);
        if draft.mark.is_none() {
            let is_template = lines.iter().any(|line| line.text.contains("{{"));
            let says_something = |(field, text): (Field, &str)| match field {
                Field::Health | Field::Meta => !is_template,
                _ => text.lines().any(|line| !(line.is_empty() || is_template && lines::heading(line).is_some())),
            };
            if !draft.content.values().any(says_something) {
                return;
            }
            if kind == Kind::State && draft.content.get(Field::Health).is_none() {
                self.notice(file, 1, "there is no `health:` in the front matter");
            }
            if kind == Kind::State { draft.tidy_state() } else { draft.name_by_file() }
        }
        self.keep(draft);
    }

    fn keep(&mut self, mut draft: Draft) {
        draft.join_paragraphs();
        if draft.kind == Kind::Rule && draft.mark.is_none() {
            detector::lift(&mut draft.content);
        }
        self.drafts.push(draft);
    }

    pub fn notice(&mut self, file: &str, line: usize, message: impl Into<String>) {
        self.notices.push(Notice { file: file.to_owned(), line, message: message.into() });
    }

    /// Keeps each run of lines that belongs to no entry as a fact.
    fn keep_stray(&mut self, kind: Kind, file: &str, stray: &[Line]) {
        let is_title = |line: &Line| words::means(&words::fold(line.text), &format!("{kind}s"));
        let is_underline = |line: &Line| line.text.starts_with("===") && line.text.bytes().all(|b| b == b'=');
        let stray: Vec<_> = stray.iter().filter(|line| !is_title(line) && !is_underline(line)).collect();
        for run in stray.chunk_by(|line, next| line.number + 1 == next.number) {
            let Some(first) = run.iter().find(|line| line.text.contains(char::is_alphanumeric)) else { continue };
            let mut draft = Draft::new(Kind::Fact, file, first);
            draft.add(Field::Title, &run.iter().map(|line| line.text).collect::<Vec<_>>().join("\n"));
            draft.add(Field::Tag, UNPLACED);
            self.notice(
                file,
                first.number,
                format!("text that belongs to no {kind}; kept as a fact tagged {UNPLACED}"),
            );
            self.keep(draft);
        }
    }
}

impl Draft {
    fn new(kind: Kind, file: &str, line: &Line) -> Self {
        Self {
            kind,
            content: Content::default(),
            date: None,
            status: Status::Active,
            successor: None,
            author: None,
            latest_record: None,
            mark: None,
            file: file.to_owned(),
            line: line.number,
            line_key: line_key(line.text),
        }
    }

    /// Adds an item to a list, or a paragraph to any other field, for [`Self::join_paragraphs`].
    fn add(&mut self, field: Field, text: &str) {
        self.content.push(field, text);
    }

    fn join_paragraphs(&mut self) {
        if self.content.fields().any(|(field, values)| values.len() > 1 && !field.is_list()) {
            self.content = portable(&self.content);
        }
    }

    /// Keeps a value that no field takes.
    fn note(&mut self, key: &str, text: &str) {
        if !text.trim().is_empty() {
            self.content.push(Field::Meta, format!("{key}: {}", text.trim()));
        }
    }

    /// Returns what to tell the user if it is no date.
    fn set_date(&mut self, text: &str) -> Option<String> {
        let found = dates::leading(text);
        self.date = found.map(|(date, _)| date);
        // Beside a mark, the date is only for show.
        if self.mark.is_none() {
            self.note("date_note", found.map_or(text, |(_, rest)| rest));
        }
        (found.is_none() && !text.is_empty())
            .then(|| "the date is unclear (write YYYY-MM-DD); kept as a note, and the commit's date is used".into())
    }

    /// Returns what to tell the user if it is no status.
    fn set_status(&mut self, text: &str) -> Option<String> {
        let (word, rest) = first_word(text);
        let status = front::status_named(&word);
        self.status = status.unwrap_or(self.status);
        self.note("status_note", if status.is_some() { rest } else { text });
        (status.is_none() && !text.is_empty())
            .then(|| "status is not active, superseded or retired; kept as a note, and the entry stays active".into())
    }

    /// Gives text that had no labels to the fields that a commit message's subject and body would be.
    fn place_plain_text(&mut self) {
        let starts_with_heading = |text: &str| text.lines().next().and_then(lines::heading).is_some();
        let Some(text) = self.content.get(Field::Body).filter(|text| !starts_with_heading(text)).map(str::to_owned)
        else {
            return;
        };
        let (subject, body) = match self.kind {
            Kind::State => (None, Field::State),
            Kind::Handoff => (None, Field::Scope),
            Kind::Fact => (None, Field::Title),
            Kind::Record => (Some("\n"), Field::Summary),
            Kind::Trap => (Some("\n"), Field::Symptom),
            _ => (Some("\n\n"), Field::Why),
        };
        let mut rest = text.as_str();
        if let Some(end) = subject.filter(|_| self.content.get(Field::Title).is_none()) {
            let (title, after) = text.split_once(end).unwrap_or((&text, ""));
            self.add(Field::Title, title);
            rest = after.trim();
        }
        if self.content.get(body).is_none() && !starts_with_heading(rest) {
            self.add(body, std::mem::take(&mut rest));
        }
        self.content.set(Field::Body, [rest]);
    }

    /// An open item that says there is no open work would otherwise be carried forward for ever.
    fn tidy_state(&mut self) {
        let is_nothing = |item: &String| words::means(&words::fold(words::first_clause(item)), "nothing");
        let (nothing, open): (Vec<_>, Vec<_>) = self.content.all(Field::Doing).iter().cloned().partition(is_nothing);
        self.content.set(Field::Doing, open);
        if self.content.get(Field::State).is_none() {
            // The brief shows this field, and a STATE with headings of its own has everything in its notes.
            let notes = self.content.get(Field::Body).map(str::to_owned);
            self.content = std::mem::take(&mut self.content).with(Field::State, notes).with(Field::Body, [""]);
        }
        nothing.iter().for_each(|item| self.add(Field::Body, item));
    }

    /// Keeps what a record's file name says: its date, and the name that links use.
    fn name_by_file(&mut self) {
        let stem = layout::stem(&self.file).to_owned();
        let name = stem.rsplit('/').next().unwrap_or(&stem);
        self.date = self.date.or_else(|| dates::in_file_name(name));
        if !self.content.all(Field::Meta).contains(&format!("record_id: {stem}")) {
            self.note("record_file", &stem);
        }
        if [Field::Title, Field::Scope].iter().all(|&field| self.content.get(field).is_none()) {
            self.add(Field::Title, name);
        }
    }
}
