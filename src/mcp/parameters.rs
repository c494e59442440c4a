//! The arguments that a tool accepts, and their JSON schemas.
//!
//! A tool's schema stays in the model's context for the whole session, so it lists only the arguments that are often
//! needed. The others are accepted too, and a description names them.

use serde_json::{Value, json};

use crate::entry::schema::KindField;
use crate::entry::{Field, Kind};

#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: String,
    pub shape: Shape,
    pub help: &'static str,
    pub is_required: bool,
    /// Whether the tool's schema has it.
    pub is_listed: bool,
    /// The field of an entry that it sets.
    pub field: Option<Field>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Text,
    List,
    /// A list that seldom has more than one value. Its schema says text, which is shorter, but a list is accepted too.
    ShortList,
    Flag,
    Number,
    OneOf(&'static [&'static str]),
}

impl Parameter {
    pub(crate) fn new(name: &str, shape: Shape, help: &'static str) -> Self {
        Self { name: name.to_owned(), shape, help, is_required: false, is_listed: true, field: None }
    }

    /// The argument that sets a field. Its description is the field's help, up to any semicolon.
    pub(crate) fn setting(field: Field) -> Self {
        let shape = match field {
            Field::Path | Field::Next => Shape::List,
            Field::Deny => Shape::Flag,
            _ if field.is_list() => Shape::ShortList,
            _ => field.choices().map_or(Shape::Text, Shape::OneOf),
        };
        let help = field.spec().help.split(';').next().unwrap_or_default();
        Self { field: Some(field), ..Self::new(&field.public_name().replace('-', "_"), shape, help) }
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub(crate) fn described(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub(crate) fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub(crate) fn optional(self) -> Self {
        Self { is_required: false, ..self }
    }

    pub(crate) fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }

    pub(crate) fn schema(&self) -> Value {
        let mut schema = match self.shape {
            Shape::Text | Shape::ShortList => json!({"type": "string"}),
            Shape::List => json!({"type": "array", "items": {"type": "string"}}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Number => json!({"type": "integer"}),
            Shape::OneOf(words) => json!({"type": "string", "enum": words}),
        };
        schema["description"] = self.help.into();
        schema
    }
}

/// The arguments that write this kind of entry: one for each flag that the command line has for it.
pub(crate) fn of_kind(kind: Kind) -> Vec<Parameter> {
    let is_settable = |it: &KindField| match kind {
        Kind::Rule => matches!(it.field, Field::Tool | Field::Command | Field::Input | Field::Deny),
        _ => it.has_flag || it.argument.is_some(),
    };
    let parameter = |it: KindField| {
        let mut parameter = Parameter::setting(it.field);
        if let Some(name) = it.argument {
            parameter = parameter.named(name);
        }
        // A required list may be left out, because a handoff's next steps are drafted from the flight.
        parameter.is_required = it.is_required && !it.field.is_list();
        match it.field {
            Field::Title => parameter.described("The point, in a line"),
            Field::Scope => parameter.described("What is in, and out"),
            Field::DoneWhen => parameter.described("A checkable result"),
            Field::Error => parameter.described("Regex for its output"),
            Field::Type => parameter.described("constraint holds command"),
            Field::Commands => parameter.described("Prefix that hits it"),
            Field::Evidence => parameter.unlisted(),
            _ => parameter,
        }
    };
    let mut own: Vec<_> = kind.fields().into_iter().filter(is_settable).map(parameter).collect();
    if matches!(kind, Kind::Decision | Kind::Trap) {
        own.push(supersedes());
    }
    with_common(own)
}

/// The arguments of `record` that change the STATE.
pub(crate) fn of_state() -> Vec<Parameter> {
    let setting = Parameter::setting;
    vec![
        setting(Field::State),
        setting(Field::Next).described("Replaces next steps"),
        setting(Field::Doing).described("Work left open"),
        setting(Field::Done).described("Open item or handoff id to close"),
        setting(Field::Health).described("Green needs tests"),
        setting(Field::Tests).described("What you checked"),
        setting(Field::Fact).named("facts").unlisted(),
    ]
}

/// Adds the arguments that every writer takes. Where two have one name, the first is kept.
pub(crate) fn with_common(own: Vec<Parameter>) -> Vec<Parameter> {
    let common = [
        Parameter::setting(Field::Path).named("paths"),
        Parameter::setting(Field::Tag).named("tags"),
        Parameter::setting(Field::Revisit),
        supersedes(),
        at(),
    ];
    let mut all = Vec::<Parameter>::new();
    for parameter in own.into_iter().chain(common.map(Parameter::unlisted)) {
        if all.iter().all(|earlier| earlier.name != parameter.name) {
            all.push(parameter);
        }
    }
    all
}

fn supersedes() -> Parameter {
    Parameter::new("supersedes", Shape::ShortList, "Id that it replaces")
}

pub(crate) fn at() -> Parameter {
    Parameter::new("at", Shape::Text, "The commit that it belongs to, in place of HEAD")
}
