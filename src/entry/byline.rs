//! Who said a value and when. It is shown beside carried text only where that tells the reader something new.

use super::text::short;
use super::{Field, Item};
use crate::git::Time;

/// The item's own author and day, such as `Ana, 2026-06-01`.
pub fn of_item(item: &Item) -> String {
    format(&item.header.author, item.header.time)
}

/// The author and day of the entry that first said one of the item's values.
pub fn of_value(item: &Item, field: Field, text: &str) -> String {
    item.origin_of(field, text).map_or_else(|| of_item(item), |origin| format(&origin.author, origin.time))
}

/// [`of_value`], unless it is the same as the item's own.
pub fn if_other(item: &Item, field: Field, text: &str) -> Option<String> {
    item.origin_of(field, text)?;
    Some(of_value(item, field, text)).filter(|byline| *byline != of_item(item))
}

fn format(author: &str, time: Time) -> String {
    format!("{}, {}", short(author.split(" <").next().unwrap_or_default(), 40), time.date_naive())
}
