//! The keys and keywords of front matter, which reading and writing share.

use strum::IntoEnumIterator;

use crate::entry::{Field, Kind, Status};

/// The value of `tests:` when the evidence is a command that was run. The original flightwake's hook requires a
/// `tests:` line.
pub(crate) const SEE_VERIFY: &str = "see verify";

/// The value of `latest_record:` in a STATE that has no record.
pub(crate) const NO_RECORD: &str = "none";

/// The key under which an exported STATE says who first wrote the text that it carries. Import ignores it.
pub(crate) const FIRST_SAID: &str = "first_said";

/// Goes before the name of an unknown field, to tell it from a key that a person made up.
pub(crate) const UNKNOWN_FIELD: &str = "flightwake_field_";

/// The key that export writes for a field.
pub(crate) fn key_of(field: Field, kind: Kind) -> String {
    match field {
        Field::Title if kind == Kind::Trap => "name".into(),
        Field::Unknown(name) => format!("{UNKNOWN_FIELD}{name}"),
        _ => field.spec().front_matter_key.map_or_else(|| field.name().replace('-', "_"), str::to_owned),
    }
}

/// The field that a front matter key stands for, if any.
pub(crate) fn field_of(key: &str, kind: Kind) -> Option<Field> {
    if let Some(name) = key.strip_prefix(UNKNOWN_FIELD) {
        return Field::stored_as(name);
    }
    let key = key.to_lowercase().replace('-', "_");
    if key == "command" && kind == Kind::Trap {
        return Some(Field::Commands);
    }
    if key == "retire_when" {
        return Some(Field::Revisit);
    }
    let is_renamed = |field: &Field| *field == Field::Title || field.spec().front_matter_key.is_some();
    Field::iter()
        .filter(is_renamed)
        .find(|&field| key_of(field, kind) == key)
        .or_else(|| key.replace('_', "-").parse().ok())
}

/// Splits a `key: value` line. A URL is not such a line.
pub(crate) fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let is_key =
        key.starts_with(char::is_alphabetic) && key.trim_end().chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    (is_key && !value.starts_with("//")).then(|| (key.trim_end(), value.trim()))
}

/// The status that a word means, including common synonyms.
pub(crate) fn status_named(word: &str) -> Option<Status> {
    match word {
        "active" | "accepted" | "open" => Some(Status::Active),
        "superseded" | "superceded" | "replaced" => Some(Status::Superseded),
        "retired" | "obsolete" | "deprecated" | "withdrawn" => Some(Status::Retired),
        _ => None,
    }
}
