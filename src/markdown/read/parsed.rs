//! What parsing produces: entries as the files have them, and notices for the user.

use std::fmt;

use chrono::NaiveDate;
use serde::Serialize;

use super::detector;
use crate::entry::text::short;
use crate::entry::{Content, Field, Item, Key, Kind, Status};
use crate::markdown::cells::line_key;
use crate::markdown::id_comment::IdComment;
use crate::markdown::normalize::normalized;
use crate::markdown::syntax::lines::{self, Line};
use crate::markdown::syntax::{dates, escape, words};
use crate::markdown::{keys, layout};

/// The tag on a fact that is text found between entries.
pub const UNPLACED: &str = "unplaced";

/// An entry as it was read from a file, before it is matched with the log.
#[derive(Clone, Debug, PartialEq)]
pub struct ParsedEntry {
    pub kind: Kind,
    pub content: Content,
    pub date: Option<NaiveDate>,
    pub status: Status,
    /// The name or the date of what supersedes it.
    pub successor: Option<String>,
    pub author: Option<String>,
    /// A STATE's latest record, as written.
    pub latest_record: Option<String>,
    pub id_comment: Option<IdComment>,
    /// The file's path from the folder, with forward slashes.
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

impl Notice {
    /// Says that an item was retired because it is gone from `file`.
    pub fn deleted(file: &str, item: &Item) -> Self {
        let (title, id) = (short(item.title(), 60), item.id.short());
        let message = format!("'{title}' was deleted, and is now retired; to undo that: git flightwake restore {id}");
        Self { file: file.to_owned(), line: 1, message }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", escape::protect(&self.file), self.line, self.message)
    }
}

/// The entries and notices from all the files that were read so far.
#[derive(Debug, Default)]
pub struct ParsedFiles {
    pub entries: Vec<ParsedEntry>,
    pub notices: Vec<Notice>,
}

impl ParsedFiles {
    /// Finishes an entry and adds it to the result.
    pub(super) fn keep(&mut self, mut parsed: ParsedEntry) {
        parsed.join_paragraphs();
        if parsed.kind == Kind::Rule && parsed.id_comment.is_none() {
            detector::move_to_fields(&mut parsed.content);
        }
        self.entries.push(parsed);
    }

    pub fn notice(&mut self, file: &str, line: usize, message: impl Into<String>) {
        self.notices.push(Notice { file: file.to_owned(), line, message: message.into() });
    }

    /// Keeps each run of lines that belongs to no entry as a fact.
    pub(super) fn keep_stray(&mut self, kind: Kind, file: &str, stray: &[Line]) {
        let is_title = |line: &Line| words::means(&words::simplify(line.text), &format!("{kind}s"));
        let is_underline = |line: &Line| line.text.starts_with("===") && line.text.bytes().all(|b| b == b'=');
        let stray: Vec<_> = stray.iter().filter(|line| !is_title(line) && !is_underline(line)).collect();
        for run in stray.chunk_by(|line, next| line.number + 1 == next.number) {
            let Some(first) = run.iter().find(|line| line.text.contains(char::is_alphanumeric)) else { continue };
            let mut parsed = ParsedEntry::new(Kind::Fact, file, first);
            parsed.add(Field::Title, &run.iter().map(|line| line.text).collect::<Vec<_>>().join("\n"));
            parsed.add(Field::Tag, UNPLACED);
            self.notice(
                file,
                first.number,
                format!("text that belongs to no {kind}; kept as a fact tagged {UNPLACED}"),
            );
            self.keep(parsed);
        }
    }
}

impl ParsedEntry {
    pub(super) fn new(kind: Kind, file: &str, line: &Line) -> Self {
        Self {
            kind,
            content: Content::default(),
            date: None,
            status: Status::Active,
            successor: None,
            author: None,
            latest_record: None,
            id_comment: None,
            file: file.to_owned(),
            line: line.number,
            line_key: line_key(line.text),
        }
    }

    /// Adds a list item or a paragraph to a field. [`Self::join_paragraphs`] later joins the paragraphs.
    pub(super) fn add(&mut self, field: Field, text: &str) {
        self.content.push(field, text);
    }

    pub(super) fn join_paragraphs(&mut self) {
        if self.content.fields().any(|(field, values)| values.len() > 1 && !field.is_list()) {
            self.content = normalized(&self.content);
        }
    }

    /// Keeps a `key: value` pair that matches no field, in [`Field::Meta`].
    pub(super) fn note(&mut self, key: &str, text: &str) {
        if !text.trim().is_empty() {
            self.content.push(Field::Meta, format!("{key}: {}", text.trim()));
        }
    }

    /// Sets the date. Returns a message for the user if the text is not a date.
    pub(super) fn set_date(&mut self, text: &str) -> Option<String> {
        let found = dates::leading(text);
        self.date = found.map(|(date, _)| date);
        // An id comment has the exact time, so any other text here need not be kept.
        if self.id_comment.is_none() {
            self.note("date_note", found.map_or(text, |(_, rest)| rest));
        }
        (found.is_none() && !text.is_empty())
            .then(|| "the date is unclear (write YYYY-MM-DD); kept as a note, and the commit's date is used".into())
    }

    /// Sets the status. Returns a message for the user if the text is not a status.
    pub(super) fn set_status(&mut self, text: &str) -> Option<String> {
        let (word, rest) = words::first_word(text);
        let status = keys::status_named(&word);
        self.status = status.unwrap_or(self.status);
        self.note("status_note", if status.is_some() { rest } else { text });
        (status.is_none() && !text.is_empty())
            .then(|| "status is not active, superseded or retired; kept as a note, and the entry stays active".into())
    }

    /// Reads unlabelled text like a commit message: the subject becomes the title, and the body the kind's main field.
    pub(super) fn place_plain_text(&mut self) {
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

    /// Moves open items such as "nothing in progress" to the notes, or they would be carried forward for ever. If
    /// [`Field::State`] ("Where we are") is empty, the existing notes ([`Field::Body`]) are first moved into it.
    pub(super) fn tidy_state(&mut self) {
        let is_nothing = |item: &String| words::means(&words::simplify(words::first_clause(item)), "nothing");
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
    pub(super) fn name_by_file(&mut self) {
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
