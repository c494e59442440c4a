//! Decisions, discards, facts and rules as a table: the usual columns, then one for each other field in use.

use std::collections::BTreeSet;

use super::Export;
use super::sheet::one_line;
use crate::entry::{Field, Item, Kind, Status};
use crate::import::layout::word_key;
use crate::import::table::{EMPTY_CELLS, status_prefix, usual_fields};
use crate::import::{Mark, escape, front, portable, words};

pub fn write(export: &Export, kind: Kind, items: &[&Item]) -> String {
    let usual = usual_fields(kind);
    let used: BTreeSet<_> = items.iter().flat_map(|item| item.content.values().map(|(field, _)| field)).collect();
    let fields: Vec<_> = usual.iter().copied().chain(used.into_iter().filter(|field| !usual.contains(field))).collect();
    let word = |key| words::word(export.lang, key).unwrap_or(key).to_owned();
    let name = |&field: &Field| match field {
        Field::Title => word(kind.name()),
        Field::Why | Field::Revisit | Field::InsteadOf | Field::Body | Field::Path | Field::Tag => {
            word(word_key(field))
        }
        Field::Unknown(_) => front::key_of(field, kind),
        _ => format!("`{field}`"),
    };
    let names: Vec<_> = [word("date")].into_iter().chain(fields.iter().map(name)).collect();
    let mut page = format!("| {} |\n{}|\n", names.join(" | "), "|---".repeat(names.len()));
    for item in items {
        let content = portable(&item.content);
        page += &format!("| {}", item.header.time.date_naive());
        for &field in &fields {
            let status = if field == Field::Title { status(export, item) } else { String::new() };
            page.extend([" | ", &status, &cell(field, content.all(field))]);
        }
        page += &format!(" {} |\n", Mark::of(item));
    }
    page
}

fn status(export: &Export, item: &Item) -> String {
    match (item.status, export.successor(item)) {
        (Status::Superseded, Some(successor)) => format!("[superseded→{}] ", successor.header.time.date_naive()),
        (Status::Superseded | Status::Retired, _) => format!("[{}] ", item.status),
        _ => String::new(),
    }
}

fn cell(field: Field, values: &[String]) -> String {
    let newline = escape::entity('\n');
    let item = |value: &String| match field.is_list() {
        // `<br>` parts the items, and between backticks it would be read as text.
        true => escape::join_lines(&escape::protect(value), &newline),
        false => one_line(value),
    };
    let joined = values.iter().map(item).collect::<Vec<_>>().join("<br>");
    let text = joined.replace("`<br>`", "` <br>`").replace('|', "\\|");
    let misleads = EMPTY_CELLS.contains(&text.as_str()) || status_prefix(&text).is_some() || text.starts_with("(http");
    if misleads { escape::hide_first(&text) } else { text }
}
