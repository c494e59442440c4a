//! The arguments that a tool accepts, and their JSON schemas.

use serde_json::{Value, json};

use self::Shape::{Flag, List, Number, OneOf, Required, Text, Texts};
use crate::entry::schema::KindField;
use crate::entry::{Field, Kind};

/// An argument's name and type.
pub type Parameter = (&'static str, Shape);

/// The arguments that set the fields of this kind of entry.
pub fn of_kind(kind: Kind) -> impl Iterator<Item = Parameter> {
    kind.fields().into_iter().filter_map(|it| Some((it.argument?, Shape::of(&it))))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Text that must be given.
    Required,
    Text,
    List,
    /// A list that seldom has more than one value. Its schema says text, which is shorter, but a list is accepted too.
    Texts,
    Flag,
    Number,
    OneOf(&'static [&'static str]),
}

impl Shape {
    fn of(field: &KindField) -> Self {
        match field.field.choices() {
            Some(words) => OneOf(words),
            None if field.field == Field::Path => List,
            // A required list may be left out, because a handoff's next steps are drafted from the flight.
            None if field.field.is_list() => Texts,
            None if field.is_required => Required,
            None => Text,
        }
    }

    pub fn schema(self) -> Value {
        match self {
            Required | Text | Texts => json!({"type": "string"}),
            List => json!({"type": "array", "items": {"type": "string"}}),
            Flag => json!({"type": "boolean"}),
            Number => json!({"type": "integer"}),
            OneOf(words) => json!({"type": "string", "enum": words}),
        }
    }
}
