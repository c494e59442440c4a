//! Checks content against the table in [`schema`](super::schema) before it is written.

use super::schema::{Field, Values};
use super::text::listing;
use super::{Content, Kind, pattern};
use crate::error::{Error, ErrorKind, Missing, Result};

/// Checks that a new item has its required fields, and that every value is allowed.
pub(crate) fn new_item(kind: Kind, content: &Content) -> Result<()> {
    match kind.required_fields().into_iter().find(|&field| content.get(field).is_none()) {
        Some(field) => Err(missing_field(kind, field)),
        None => values(content),
    }
}

/// The error for a required field that has no value.
pub(crate) fn missing_field(kind: Kind, field: Field) -> Error {
    let (what, how) = match (kind, field) {
        (Kind::Record, Field::Title) => ("text", "give it with -m TEXT".to_owned()),
        (Kind::Trap, Field::Title) => ("name", "give it as the first argument".to_owned()),
        (_, Field::Title) => ("text", "give it as the first argument".to_owned()),
        _ => (field.name(), format!("give it with --{field} TEXT")),
    };
    Error::usage(format!("the {kind}'s {what} is missing or empty")).hint(how).for_lack_of(Missing::Field(field.name()))
}

/// Refuses a field that items of this kind do not have.
pub(crate) fn belongs(kind: Kind, field: Field) -> Result<()> {
    if field.belongs_to(kind) { Ok(()) } else { Err(Error::usage(format!("a {kind} has no {field} field"))) }
}

/// Checks that each value is one that its field accepts.
pub(crate) fn values(content: &Content) -> Result<()> {
    for (field, value) in content.values() {
        let expected = match field.spec().values {
            Values::OneOf(words) if !words.iter().any(|word| word.eq_ignore_ascii_case(value)) => listing(words, "or"),
            Values::Glob if !pattern::is_glob(value) => "a glob, with each [ and { closed".to_owned(),
            Values::Regex => {
                pattern::regex(value, false).map_err(|error| error.of_kind(ErrorKind::Failed))?;
                continue;
            }
            _ => continue,
        };
        return Err(Error::new(format!("the {field} field must be {expected}")).hint(format!("give another --{field}")));
    }
    Ok(())
}
