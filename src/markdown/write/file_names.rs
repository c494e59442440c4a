//! Chooses file names for records and handoffs. Entries are untrusted, so a name uses only what is safe on every
//! system.

use std::collections::{HashMap, HashSet};

use crate::entry::{Field, Id, Item, Kind};
use crate::markdown::layout::{self, HANDOFF_SUFFIX, RECORDS};

const SLUG_CHARS: usize = 40;
/// Names that Windows reserves.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// Each item's path from the folder: the one in `present`, else the one that it was imported from, else a new one.
pub(crate) fn assign(items: &[&Item], present: &HashMap<Id, String>) -> HashMap<Id, String> {
    let mut taken: HashSet<_> = present.values().map(|path| path.to_lowercase()).collect();
    let mut name = |item: &Item| {
        let wanted = [imported_name(item), Some(made_name(item, &item.id.short()))].into_iter().flatten();
        let mut paths = wanted.map(|stem| format!("{RECORDS}{stem}.md"));
        let free = paths.find(|path| layout::kind_of(path) == Some(item.kind()) && taken.insert(path.to_lowercase()));
        free.unwrap_or_else(|| format!("{RECORDS}{}.md", made_name(item, &item.id.to_string())))
    };
    // Oldest first, so that a later entry never takes an earlier one's name.
    items.iter().rev().map(|item| (item.id, present.get(&item.id).cloned().unwrap_or_else(|| name(item)))).collect()
}

fn imported_name(item: &Item) -> Option<String> {
    let meta = |key| item.content.all(Field::Meta).iter().find_map(|pair| pair.strip_prefix(key));
    let stem = meta("record_file: ").or_else(|| meta("record_id: "))?;
    let is_safe = |part: &str| {
        let lower = part.to_lowercase();
        let base = lower.split('.').next().unwrap_or_default().trim_end_matches(|c: char| c.is_ascii_digit());
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            && !DEVICES.contains(&base)
    };
    // A folder with a dot in its name could clash with a file's name.
    let folders = stem.rsplit_once('/').map_or("", |(folders, _)| folders);
    (stem.len() <= 160 && stem.split('/').count() <= 4 && stem.split('/').all(is_safe) && !folders.contains('.'))
        .then(|| stem.to_owned())
}

fn made_name(item: &Item, id: &str) -> String {
    let title = item.title().lines().next().unwrap_or_default().to_lowercase();
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(SLUG_CHARS).collect();
    let date = item.header.time.format("%y%m%d").to_string();
    let parts: Vec<_> = [&date, slug.trim_end_matches('-'), id].into_iter().filter(|part| !part.is_empty()).collect();
    parts.join("-") + if item.kind() == Kind::Handoff { HANDOFF_SUFFIX } else { "" }
}
