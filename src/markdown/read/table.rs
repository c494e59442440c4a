//! Parses decisions, discards, facts and rules. Each is a table row, a list item, or a dated heading with text under
//! it.
//!
//! Rows are read line by line, and not as a Markdown table, because people leave blank lines between them.

use chrono::NaiveDate;

use super::document;
use super::parsed::{ParsedEntry, ParsedFiles};
use crate::entry::text::clip;
use crate::entry::{Field, Kind};
use crate::markdown::cells::{EMPTY_CELLS, cells, status_prefix};
use crate::markdown::id_comment::IdComment;
use crate::markdown::keys;
use crate::markdown::syntax::lines::{self, Line};
use crate::markdown::syntax::{dates, escape, words};

#[derive(Clone, Debug, PartialEq)]
enum Column {
    Date,
    Status,
    Field(Field),
    Other(String),
}

fn usual_columns(kind: Kind) -> Vec<Column> {
    [Column::Date]
        .into_iter()
        .chain(kind.fields_where(|it| it.is_column).iter().map(|&field| Column::Field(field)))
        .collect()
}

fn column_named(name: &str, kind: Kind) -> Column {
    let simplified = words::simplify(words::qualified(name).0);
    let worded = [Field::Why, Field::Revisit, Field::InsteadOf, Field::Body, Field::Path, Field::Tag];
    let field = worded.into_iter().find(|&field| words::means(&simplified, field.label_key()));
    match field.or_else(|| name.strip_prefix('`')?.strip_suffix('`')?.parse().ok()) {
        Some(field) => Column::Field(field),
        None if words::means(&simplified, kind.name()) => Column::Field(Field::Title),
        None if words::means(&simplified, "date") => Column::Date,
        None if words::means(&simplified, "status") => Column::Status,
        // The name is copied into every row's entry, so its length is limited.
        None => keys::field_of(name, kind).map_or_else(|| Column::Other(clip(name, 80).into()), Column::Field),
    }
}

/// The columns that a header row names. An unrecognised name in one of the first three is taken to be the usual column
/// there.
fn header(cells: &[&str], kind: Kind) -> Vec<Column> {
    let mut columns: Vec<_> = cells.iter().map(|name| column_named(name, kind)).collect();
    for (at, usual) in usual_columns(kind).into_iter().enumerate().take(3) {
        if !columns.contains(&usual) && matches!(columns.get(at), Some(Column::Other(_))) {
            columns[at] = usual;
        }
    }
    columns
}

fn is_divider(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

pub(crate) fn read(kind: Kind, file: &str, all: &[Line], output: &mut ParsedFiles) {
    let mut table = TableParser { kind, file, columns: usual_columns(kind), day: None, output };
    let has_rows = all.iter().any(|line| line.text.starts_with('|') && table.is_dated_row(line.text));
    let (mut at, mut stray) = (0, Vec::new());
    while let Some(line) = all.get(at) {
        let rest = &all[at + 1..];
        let text = line.outside_fence().unwrap_or_default();
        let (dated, item) = (line.heading().and_then(|(_, text)| dates::leading(text)), lines::list_item(text));
        let mut length = 0;
        if text.contains('|') && rest.first().is_some_and(|next| is_divider(next.text)) && !table.is_dated_row(text) {
            table.columns = header(&cells(text, 0), kind);
        } else if is_divider(text) || line.is_horizontal_rule() {
        } else if text.trim_start().starts_with('|') || (item.is_none() && dated.is_none() && table.is_dated_row(text))
        {
            // A row that was wrapped goes on until a line ends with a pipe.
            let open = cells(text, table.columns.len()).len() < table.columns.len() + usize::from(!text.ends_with('|'));
            let wrapped = rest.iter().take_while(|line| open && !line.text.is_empty() && !table.starts_row(line.text));
            length = wrapped.clone().position(|line| line.text.ends_with('|')).map_or(0, |last| last + 1);
            let row = all[at..=at + length].iter().map(|line| line.text.trim()).collect::<Vec<_>>().join(" ");
            if !table.row(line, &row) {
                stray.extend(&all[at..=at + length]);
            }
        } else if let Some((date, "")) = dated {
            table.day = Some(date);
        } else if let (Some((date, title)), Some((level, _))) = (dated, line.heading()) {
            let ends = |line: &Line| line.heading().is_some_and(|(other, _)| other <= level);
            length = rest.iter().take_while(|line| !ends(line) && !table.is_dated_row(line.text)).count();
            table.prose(line, Some(date), title, &rest[..length]);
        } else if let Some(item) = item.filter(|item| !has_rows || dates::leading(item).is_some()) {
            let goes_on = |line: &&Line| line.text.starts_with([' ', '\t']) && !line.text.trim_start().starts_with('|');
            length = rest.iter().take_while(goes_on).count();
            table.item(line, item, &rest[..length]);
        } else {
            stray.push(*line);
        }
        at += length + 1;
    }
    table.output.keep_stray(kind, file, &stray);
}

struct TableParser<'a> {
    kind: Kind,
    file: &'a str,
    columns: Vec<Column>,
    /// The date of the heading above.
    day: Option<NaiveDate>,
    output: &'a mut ParsedFiles,
}

impl TableParser<'_> {
    fn is_dated_row(&self, line: &str) -> bool {
        line.contains('|') && dates::leading(line.trim_start_matches(['|', ' '])).is_some()
    }

    fn starts_row(&self, line: &str) -> bool {
        line.trim_start().starts_with('|') || self.is_dated_row(line)
    }

    /// Reads a row. Returns false if it has text but no subject, and so is not an entry.
    fn row(&mut self, line: &Line, row: &str) -> bool {
        let mut parsed = ParsedEntry::new(self.kind, self.file, line);
        let unmarked = IdComment::take(row).map(|(id_comment, rest)| {
            parsed.id_comment = Some(id_comment);
            // The id comment may be all that a cell holds.
            rest.strip_suffix("||").map_or(rest.clone(), |start| format!("{start}| |"))
        });
        let cells = cells(unmarked.as_deref().unwrap_or(row), self.columns.len());
        let mut notices = Vec::new();
        for (at, &cell) in cells.iter().enumerate() {
            if cell.is_empty() || EMPTY_CELLS.contains(&cell) || lines::is_placeholder(cell) {
                continue;
            }
            let mut text = escape::split_lines(&cell.replace("\\|", "|"));
            let column = self.columns.get(at).unwrap_or_else(|| {
                notices.push("the row has more cells than the table; the rest is kept in the entry's notes".into());
                &Column::Field(Field::Body)
            });
            if *column == Column::Field(Field::Title) {
                text = take_status(&mut parsed, &text).to_owned();
            }
            match column {
                Column::Date => notices.extend(parsed.set_date(&text)),
                Column::Status => notices.extend(parsed.set_status(&text)),
                Column::Other(name) => parsed.note(name, &escape::restore(&text)),
                Column::Field(field) if field.is_list() => {
                    text.split('\n').for_each(|item| parsed.add(*field, &escape::restore(item)));
                }
                Column::Field(field) => parsed.add(*field, &escape::restore(&text)),
            }
        }
        if parsed.id_comment.is_none() && parsed.content.get(Field::Title).is_none() {
            return parsed.content.is_empty();
        }
        notices.dedup();
        notices.into_iter().for_each(|notice| self.output.notice(self.file, line.number, notice));
        parsed.date = parsed.date.or(self.day);
        self.output.keep(parsed);
        true
    }

    /// `- 2026-08-01 | what | why`, or `- 2026-08-01: what — why`, or labelled lines under the item.
    fn item(&mut self, line: &Line, item: &str, under: &[Line]) {
        let unindent =
            |line: &Line<'_>| lines::list_item(line.text.trim()).is_some() || line.text.contains([':', '：']);
        let (wrapped, under) = under.split_at(under.iter().take_while(|line| !unindent(line)).count());
        let item = wrapped.iter().fold(item.to_owned(), |item, line| item + " " + line.text.trim());
        if under.is_empty() && self.is_dated_row(&item) && cells(&item, 0).len() > 1 && self.row(line, &item) {
            return;
        }
        let (date, title) = dates::leading(&item).map_or((self.day, item.as_str()), |(date, rest)| (Some(date), rest));
        let under: Vec<_> = under.iter().map(|line| Line { text: line.text.trim(), ..*line }).collect();
        self.prose(line, date, title, &under);
    }

    /// Reads an entry that is written as a title, which may include its reason, with lines under it.
    fn prose(&mut self, line: &Line, date: Option<NaiveDate>, title: &str, under: &[Line]) {
        let mut parsed = ParsedEntry { date, ..ParsedEntry::new(self.kind, self.file, line) };
        let title = take_status(&mut parsed, title.trim_start_matches([':', '：', '—', '–', '-', '|', ' ']));
        let joints = [
            " Why:",
            " why:",
            " — ",
            " – ",
            " -- ",
            "——",
            "為什麼:",
            "為什麼：",
            "为什么:",
            "为什么：",
            "理由:",
            "理由：",
        ];
        let has_why = self.kind != Kind::Fact;
        let split =
            joints.iter().find_map(|joint| title.split_once(joint)).filter(|(what, _)| has_why && !what.is_empty());
        let (title, why) = split.filter(|_| line.heading().is_none()).unwrap_or((title, ""));
        if !lines::is_placeholder(title) {
            parsed.add(Field::Title, title.trim_end_matches([' ', '—', '–']));
            parsed.add(Field::Why, why);
        }
        if !document::read(under, &mut parsed, self.output) {
            parsed.place_plain_text();
        }
        if !parsed.content.is_empty() {
            self.output.keep(parsed);
        }
    }
}

/// Applies a prefix such as `[retired]` to the entry, and returns the title without it.
fn take_status<'t>(parsed: &mut ParsedEntry, cell: &'t str) -> &'t str {
    let Some((status, note, title)) = status_prefix(cell) else { return cell };
    let date = dates::leading(note);
    (parsed.status, parsed.successor) = (status, date.map(|(date, _)| date.to_string()));
    // Export writes the bare date from the successor.
    if parsed.id_comment.is_none() || date.is_none_or(|(_, rest)| !rest.is_empty()) {
        parsed.note(status.into(), note);
    }
    title
}
