//! Where each kind of entry lives in the folder, where each field goes in it, and which line starts another field.
//!
//! Reading and writing both use [`Layout::opening`], so writing escapes exactly the lines that reading would take for
//! structure. A field with no place in the body goes in the front matter.

use super::syntax::lines::{self, Label};
use super::syntax::words;
use crate::entry::schema::Placement;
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
    // After a merge several STATEs can be current. All but the newest are named `STATE-<short id>.md`.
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

/// The structure of a Markdown document for one kind of entry.
pub struct Layout {
    pub kind: Kind,
    /// The fields that go in the body, in order.
    pub slots: Vec<(Field, Placement)>,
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

/// A line that starts a new part of a document.
pub enum Opening<'a> {
    /// A field's label, as in `**Why**: text`.
    Label(Field, Label<'a>),
    /// A field's heading; `reworded` if it says more than the field's name.
    Section { cursor: Cursor, reworded: bool },
    /// A heading of the author's own, which starts free text.
    Own(Cursor),
}

impl Layout {
    pub fn of(kind: Kind) -> Self {
        Self { kind, slots: kind.fields().iter().filter_map(|it| Some((it.field, it.placement?))).collect() }
    }

    /// Whether the title is a heading. A trap's is its `name`, and a STATE has none.
    pub fn is_titled(&self) -> bool {
        !matches!(self.kind, Kind::State | Kind::Trap)
    }

    /// Whether its fields are mainly sections, whose headings people reword.
    pub fn is_sectioned(&self) -> bool {
        matches!(self.kind, Kind::State | Kind::Handoff)
    }

    pub fn section_level(&self) -> usize {
        if self.kind == Kind::State { 1 } else { 2 }
    }

    /// The field that has this label or heading, in any language.
    pub fn slot_named(&self, name: &str) -> Option<(Field, Placement)> {
        let simplified = words::simplify(name);
        // A field that the templates have no word for is labelled with its name.
        let is_label_of = |field: Field| match words::has(field.label_key()) {
            true => words::means(&simplified, field.label_key()),
            false => simplified == field.name(),
        };
        self.slots.iter().copied().find(|&(field, _)| is_label_of(field))
    }

    /// What `line` starts, if anything. `plain` also takes labels that are not bold.
    pub fn opening<'l>(&self, line: &'l str, at: Cursor, plain: bool) -> Option<Opening<'l>> {
        if let Some((level, text)) = lines::heading(line) {
            let exact = self.slot_named(text);
            let reworded = || self.slot_named(words::first_clause(text)).filter(|_| self.is_sectioned());
            // In a record, a heading that is nested under another is part of that section's text.
            let nested = at.level > 0 && level > at.level;
            return match exact.or_else(reworded) {
                Some((field, _)) if !(nested && self.kind == Kind::Record && level > self.section_level()) => {
                    Some(Opening::Section { cursor: Cursor { field, level }, reworded: exact.is_none() })
                }
                _ => (!nested).then_some(Opening::Own(Cursor { field: Field::Body, level })),
            };
        }
        let label = lines::label(line, plain)?;
        let (field, placement) = self.slot_named(label.name)?;
        let opens = match self.kind {
            Kind::Record => at.level == 0 && placement == Placement::Label && !label.bulleted,
            _ => at.level == 0 || placement == Placement::Label,
        };
        opens.then_some(Opening::Label(field, label))
    }
}
