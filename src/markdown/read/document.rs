//! Parses one entry that is written out in full: front matter, a title, then labelled fields and sections.

use std::collections::BTreeMap;

use super::front_matter;
use super::parsed::{ParsedEntry, ParsedFiles};
use crate::entry::{Field, Kind};
use crate::markdown::id_comment::IdComment;
use crate::markdown::layout::{Cursor, Layout, Opening};
use crate::markdown::syntax::lines::{self, Line};
use crate::markdown::syntax::{escape, words};

/// A line's number and its text, still escaped.
type NumberedLine = (usize, String);

/// Fills `parsed` from the lines of one entry. Returns whether any text was explicitly labelled as notes.
pub(crate) fn read(lines: &[Line], parsed: &mut ParsedEntry, output: &mut ParsedFiles) -> bool {
    let layout = Layout::of(parsed.kind);
    // A title, a comment or an id comment may have been put above the front matter.
    let is_above = |line: &&Line| line.text.is_empty() || line.text.starts_with("<!--") || line.heading().is_some();
    let (above, rest) = lines.split_at(lines.iter().take_while(is_above).count());
    let (block, length) = front_matter::block(rest).unwrap_or_default();
    front_matter::read(block, parsed, output);

    let body = || above.iter().chain(&rest[length..]);
    let is_bold =
        |line: &Line| lines::label(line.text, false).is_some_and(|label| layout.slot_named(label.name).is_some());
    let plain = !layout.is_sectioned() && parsed.kind != Kind::Record && !body().any(is_bold);
    let mut parser = DocumentParser {
        layout,
        plain,
        parsed,
        at: Cursor::START,
        has_notes: false,
        before_bullet: None,
        texts: BTreeMap::new(),
    };
    body().for_each(|line| parser.take(line));
    parser.finish(output);
    parser.parsed.join_paragraphs();
    parser.has_notes
}

/// Goes through a document's body line by line, collecting each field's text.
struct DocumentParser<'d> {
    layout: Layout,
    /// Whether labels that are not bold count too.
    plain: bool,
    parsed: &'d mut ParsedEntry,
    at: Cursor,
    /// Whether some text was labelled as the entry's notes.
    has_notes: bool,
    /// The field that the next bullet returns to, after a label that was itself a bullet.
    before_bullet: Option<Cursor>,
    texts: BTreeMap<Field, Vec<NumberedLine>>,
}

impl DocumentParser<'_> {
    fn push(&mut self, line: &Line, text: &str) {
        if !text.is_empty() || self.has_text(self.at.field) {
            self.texts.entry(self.at.field).or_default().push((line.number, text.to_owned()));
        }
    }

    fn has_text(&self, field: Field) -> bool {
        self.texts.contains_key(&field)
    }

    fn take(&mut self, line: &Line) {
        let Some(text) = line.outside_fence() else { return self.push(line, line.text) };
        if let Some((id_comment, rest)) = IdComment::take(text) {
            self.parsed.id_comment.get_or_insert(id_comment);
            if !rest.is_empty() {
                self.push(line, &rest);
            }
            return;
        }
        match self.layout.opening(text, self.at, self.plain) {
            Some(Opening::Label(field, label)) => {
                self.has_notes |= field == Field::Body;
                self.before_bullet = label.bulleted.then(|| self.before_bullet.unwrap_or(self.at));
                self.at = Cursor { field, level: if self.layout.is_sectioned() { self.at.level } else { 0 } };
                let rest = if lines::is_placeholder(label.rest) { "" } else { label.rest };
                match field {
                    // Keep a second label for the same field as text, as when "Fix" is followed by "Workaround".
                    _ if !field.is_list() && self.has_text(field) => self.push(line, text),
                    _ => self.push(line, format!("{} {rest}", label.qualifier).trim()),
                }
            }
            Some(Opening::Own(_)) if self.is_title(line) => {}
            Some(Opening::Section { cursor, reworded }) => {
                self.has_notes |= cursor.field == Field::Body;
                (self.at, self.before_bullet) = (cursor, None);
                if let Some((_, heading)) = line.heading().filter(|_| reworded) {
                    self.parsed.note("heading", heading);
                }
            }
            Some(Opening::Own(cursor)) => {
                (self.at, self.before_bullet) = (cursor, None);
                self.push(line, text);
            }
            None => {
                if lines::list_item(text).is_some() {
                    self.at = self.before_bullet.take().unwrap_or(self.at);
                }
                let is_unfilled = lines::list_item(text)
                    .is_some_and(|item| lines::is_placeholder(lines::checkbox(item).1))
                    || (text.contains("}}..{{") && lines::is_placeholder(text));
                if !is_unfilled {
                    self.push(line, if escape::is_backslashed(text) { &text[1..] } else { text });
                }
            }
        }
    }

    /// Consumes the line as the title, if it is the first heading and names no field.
    fn is_title(&mut self, line: &Line) -> bool {
        let Some((level, text)) = line.heading().filter(|_| self.at == Cursor::START && !self.has_notes) else {
            return false;
        };
        if self.parsed.kind == Kind::State {
            return level == 1 && words::means(&words::simplify(text), "states");
        }
        let is_title = match self.parsed.content.get(Field::Title) {
            Some(title) => return title == text,
            // A handoff may have no title, and start with a section of its own.
            None => level == 1 || self.parsed.kind != Kind::Handoff,
        };
        if is_title && !lines::is_placeholder(text) {
            self.parsed.add(Field::Title, &escape::restore(&escape::split_lines(text)));
        }
        is_title
    }

    fn finish(&mut self, output: &mut ParsedFiles) {
        let mut unplaced = Vec::new();
        for (field, pieces) in std::mem::take(&mut self.texts) {
            if field.is_list() {
                self.add_items(field, &pieces, &mut unplaced);
                continue;
            }
            let text = pieces.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n");
            if !lines::is_placeholder(text.trim()) {
                self.parsed.add(field, &escape::restore(&text));
            }
            let first = pieces.first();
            if let (Field::Body, Kind::State, None, Some((line, _))) =
                (field, self.parsed.kind, &self.parsed.id_comment, first)
            {
                output.notice(&self.parsed.file, *line, "text outside the known sections; kept in the STATE's notes");
            }
        }
        for (line, text) in unplaced {
            output.notice(&self.parsed.file, line, "text in a list that is not one of its items; kept in the notes");
            self.parsed.add(Field::Body, &escape::restore(&text));
        }
    }

    fn add_items(&mut self, field: Field, pieces: &[NumberedLine], unplaced: &mut Vec<NumberedLine>) {
        for ListPart { line, text, is_item } in items(pieces.iter().map(|(line, text)| (*line, text.as_str()))) {
            let (ticked, text) =
                if matches!(field, Field::Doing | Field::Done) { lines::checkbox(&text) } else { (false, &*text) };
            let introduces = text.ends_with([':', '：']) || text.starts_with("<!--") || lines::heading(text).is_some();
            if !is_item && introduces {
                unplaced.push((line, text.to_owned()));
            } else if is_item || !(lines::is_placeholder(text) || lines::is_horizontal_rule(text)) {
                self.parsed.add(if ticked { Field::Done } else { field }, &escape::restore(text));
            }
        }
    }
}

/// A list's item, or a paragraph among its items.
pub(crate) struct ListPart {
    pub line: usize,
    pub text: String,
    pub is_item: bool,
}

/// Splits lines into list items. An item may wrap, with or without an indent, and may have blank lines in it.
pub(crate) fn items<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Vec<ListPart> {
    let mut found: Vec<ListPart> = Vec::new();
    let (mut margin, mut blanks) = (0, 0);
    for (line, text) in lines {
        if text.is_empty() {
            blanks += 1;
            continue;
        }
        let unindented = text.trim_start_matches([' ', '\t']);
        let indent = text.len() - unindented.len();
        let item = lines::list_item(unindented);
        let nested = indent > 0
            && (item.is_none() || (margin > 0 && indent + 1 >= margin && indent > 1) || text.starts_with('\t'));
        let wraps = blanks == 0 && item.is_none() && lines::heading(text).is_none();
        match found.last_mut() {
            Some(last) if nested || wraps => {
                last.text.extend(["\n".repeat(blanks + 1).as_str(), &text[indent.min(margin)..]])
            }
            _ => {
                margin = item.map_or(0, |item| text.len() - item.len());
                found.push(ListPart { line, text: item.unwrap_or(text).to_owned(), is_item: item.is_some() });
            }
        }
        blanks = 0;
    }
    found
}
