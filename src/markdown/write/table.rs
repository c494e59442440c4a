//! Writes decisions, discards, facts and rules as a table: the usual columns, then one for each other field in use.

use std::collections::{BTreeSet, HashMap};

use super::document::one_line;
use crate::entry::{Field, Id, Item, Kind, Status};
use crate::markdown::cells::{EMPTY_CELLS, status_prefix};
use crate::markdown::id_comment::IdComment;
use crate::markdown::keys;
use crate::markdown::normalize::normalized;
use crate::markdown::syntax::{escape, words};

pub(crate) fn write(kind: Kind, items: &[&Item], lang: &str, by_id: &HashMap<Id, &Item>) -> String {
    let usual = kind.fields_where(|it| it.is_column);
    let used: BTreeSet<_> = items.iter().flat_map(|item| item.content.values().map(|(field, _)| field)).collect();
    let fields: Vec<_> = usual.iter().copied().chain(used.into_iter().filter(|field| !usual.contains(field))).collect();
    let word = |key| words::word(lang, key).unwrap_or(key).to_owned();
    let name = |&field: &Field| match field {
        Field::Title => word(kind.name()),
        Field::Why | Field::Revisit | Field::InsteadOf | Field::Body | Field::Path | Field::Tag => {
            word(field.label_key())
        }
        Field::Unknown(_) => keys::key_of(field, kind),
        _ => format!("`{field}`"),
    };
    let names: Vec<_> = [word("date")].into_iter().chain(fields.iter().map(name)).collect();
    let mut page = format!("| {} |\n{}|\n", names.join(" | "), "|---".repeat(names.len()));
    for item in items {
        let content = normalized(&item.content);
        page += &format!("| {}", item.header.time.date_naive());
        for &field in &fields {
            let status = if field == Field::Title { status(item, by_id) } else { String::new() };
            page.extend([" | ", &status, &cell(field, content.all(field))]);
        }
        page += &format!(" {} |\n", IdComment::of(item));
    }
    page
}

fn status(item: &Item, by_id: &HashMap<Id, &Item>) -> String {
    match (item.status, item.superseded_by.and_then(|id| by_id.get(&id))) {
        (Status::Superseded, Some(successor)) => format!("[superseded→{}] ", successor.header.time.date_naive()),
        (Status::Superseded | Status::Retired, _) => format!("[{}] ", item.status),
        _ => String::new(),
    }
}

fn cell(field: Field, values: &[String]) -> String {
    let newline = escape::entity('\n');
    let item = |value: &String| match field.is_list() {
        // `<br>` separates a list's items, so a newline within an item is written as an entity.
        true => escape::join_lines(&escape::protect(value), &newline),
        false => one_line(value),
    };
    let joined = values.iter().map(item).collect::<Vec<_>>().join("<br>");
    let text = joined.replace("`<br>`", "` <br>`").replace('|', "\\|");
    let misleads = EMPTY_CELLS.contains(&text.as_str()) || status_prefix(&text).is_some() || text.starts_with("(http");
    if misleads { escape::hide_first(&text) } else { text }
}
