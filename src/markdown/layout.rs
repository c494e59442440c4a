//! Where each kind of entry lives in the folder, where each field goes in it, and which line starts another field.
//!
//! The reader and the writer both ask [`Layout::opening`], so the writer escapes exactly what the reader would take
//! for structure. A field with no slot goes in front matter.

use super::syntax::lines::{self, Label};
use super::syntax::words;
use crate::entry::{Field, Kind};

pub const STATE_FILE: &str = "STATE.md";
pub const RECORDS: &str = "records/";
pub const HANDOFF_SUFFIX: &str = "-CONTEXT";

/// The files that hold many entries of one kind.
pub const COLLECTION_FILES: [(Kind, &str); 5] = [
    (Kind::Decision, "DECISIONS.md"),
    (Kind::Trap, "TRAPS.md"),
    (Kind::Discard, "DISCARDS.md"),
    (Kind::Fact, "FACTS.md"),
    (Kind::Rule, "RULES.md"),
];

/// The kind of entry in the file at this path from the folder; none if it is not part of the layout.
pub fn kind_of(path: &str) -> Option<Kind> {
    let upper = path.to_ascii_uppercase();
    let stem = upper.strip_suffix(".MD").or_else(|| upper.strip_suffix(".MARKDOWN"))?;
    if upper.starts_with(&RECORDS.to_ascii_uppercase()) {
        let name = stem.rsplit('/').next().unwrap_or(stem);
        let kind = if name.ends_with(HANDOFF_SUFFIX) || name == "CONTEXT" { Kind::Handoff } else { Kind::Record };
        return (!name.starts_with("TEMPLATE") && !name.starts_with('.')).then_some(kind);
    }
    // STATEs that stand beside the newest, after a merge, are `STATE-<short id>.md`.
    let beside =
        stem.strip_prefix("STATE-").is_some_and(|id| id.len() == 8 && id.bytes().all(|b| b.is_ascii_hexdigit()));
    let register = COLLECTION_FILES.iter().find(|(_, name)| name.strip_suffix(".md") == Some(stem));
    (stem == "STATE" || beside).then_some(Kind::State).or(register.map(|&(kind, _)| kind))
}

/// A record's name: its path within `records/`, less the extension.
pub fn stem(path: &str) -> &str {
    let inside = path.split_at_checked(RECORDS.len()).filter(|(folder, _)| folder.eq_ignore_ascii_case(RECORDS));
    let name = inside.map_or(path, |(_, name)| name);
    let split = name.rsplit_once('.');
    split
        .filter(|(_, end)| ["md", "markdown"].contains(&end.to_ascii_lowercase().as_str()))
        .map_or(name, |(stem, _)| stem)
}

/// The field's key in the table of words.
pub fn word_key(field: Field) -> &'static str {
    if field == Field::Fact { "standing" } else { field.name() }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// `**Label**: text`
    Label,
    /// A heading, with text or a list under it.
    Section,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub kind: Kind,
    pub slots: &'static [(Field, Style)],
}

/// The field being read or written, and the level of the heading that it is under: 0 for none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    pub field: Field,
    pub level: usize,
}

impl Cursor {
    pub const START: Self = Self { field: Field::Body, level: 0 };
}

pub enum Opening<'a> {
    Label(Field, Label<'a>),
    /// A field's heading; `reworded` if it says more than the field's name.
    Section {
        cursor: Cursor,
        reworded: bool,
    },
    /// A heading of the author's own, which starts free text.
    Own(Cursor),
}

impl Layout {
    pub fn of(kind: Kind) -> Self {
        use Field::*;
        use Style::{Label, Section};
        let slots: &[_] = match kind {
            Kind::State => &[
                (State, Section),
                (Doing, Section),
                (Done, Section),
                (Next, Section),
                (Fact, Section),
                (Body, Section),
            ],
            Kind::Record => {
                &[(Summary, Label), (Body, Label), (State, Section), (Doing, Section), (Done, Section), (Next, Section)]
            }
            Kind::Handoff => &[
                (Scope, Section),
                (DoneWhen, Label),
                (State, Section),
                (Body, Section),
                (Next, Section),
                (Question, Section),
            ],
            Kind::Trap => &[(Symptom, Label), (Cause, Label), (Fix, Label), (Evidence, Label), (Body, Label)],
            Kind::Decision => &[(Why, Label), (InsteadOf, Label), (Revisit, Label), (Body, Label)],
            _ => &[(Why, Label), (Body, Label)],
        };
        Self { kind, slots }
    }

    /// Whether the title is a heading. A trap's is its `name`, and a STATE has none.
    pub fn is_titled(self) -> bool {
        !matches!(self.kind, Kind::State | Kind::Trap)
    }

    /// Whether its fields are mainly sections, whose headings people reword.
    pub fn is_sectioned(self) -> bool {
        matches!(self.kind, Kind::State | Kind::Handoff)
    }

    pub fn section_level(self) -> usize {
        if self.kind == Kind::State { 1 } else { 2 }
    }

    pub fn slot_named(self, name: &str) -> Option<(Field, Style)> {
        let simplified = words::simplify(name);
        self.slots.iter().copied().find(|&(field, _)| words::means(&simplified, word_key(field)))
    }

    /// What `line` starts, if anything. `plain` also takes labels that are not bold.
    pub fn opening(self, line: &str, at: Cursor, plain: bool) -> Option<Opening<'_>> {
        if let Some((level, text)) = lines::heading(line) {
            let exact = self.slot_named(text);
            let reworded = || self.slot_named(words::first_clause(text)).filter(|_| self.is_sectioned());
            // A record's own sections run on, with whatever is nested in them.
            let nested = at.level > 0 && level > at.level;
            return match exact.or_else(reworded) {
                Some((field, _)) if !(nested && self.kind == Kind::Record && level > self.section_level()) => {
                    Some(Opening::Section { cursor: Cursor { field, level }, reworded: exact.is_none() })
                }
                _ => (!nested).then_some(Opening::Own(Cursor { field: Field::Body, level })),
            };
        }
        let label = lines::label(line, plain)?;
        let (field, style) = self.slot_named(label.name)?;
        let opens = match self.kind {
            Kind::Record => at.level == 0 && style == Style::Label && !label.bulleted,
            _ => at.level == 0 || style == Style::Label,
        };
        opens.then_some(Opening::Label(field, label))
    }
}

/// The fields that a kind's table always has, after the date.
pub fn usual_fields(kind: Kind) -> &'static [Field] {
    match kind {
        Kind::Decision => &[Field::Title, Field::Why, Field::Revisit],
        Kind::Fact => &[Field::Title],
        _ => &[Field::Title, Field::Why],
    }
}
