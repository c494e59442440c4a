//! An entry's text: named fields, each with one value or a list. Every kind uses the same shape, so that revising,
//! comparing, scanning and searching are each written once.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{EnumString, IntoStaticStr};

use super::{Confidence, Health, Kind, unknown};

/// In the order in which fields are stored and shown. A field's name is also its flag's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Field {
    /// A decision's or discard's subject, a trap's name, a fact's or rule's text, a record's first line.
    Title,
    /// A record's summary.
    Summary,
    Why,
    InsteadOf,
    Revisit,
    Type,
    Symptom,
    Cause,
    Confidence,
    Fix,
    Evidence,
    /// A regular expression for the output of a command that hit the trap.
    Error,
    Scope,
    DoneWhen,
    /// A STATE's "where we are".
    State,
    Health,
    /// Open work.
    Doing,
    /// Work closed by this record, or left ticked in an imported STATE.
    Done,
    Next,
    Question,
    /// A STATE's standing facts.
    Fact,
    /// Stated evidence.
    Tests,
    /// The command of measured evidence.
    Verify,
    /// That command's last lines.
    Output,
    Prod,
    /// The commits that a record is about, as `from..to`.
    Range,
    /// The files that those commits changed.
    File,
    Tool,
    Command,
    Input,
    Deny,
    /// Free Markdown that belongs to no other field.
    Body,
    /// `key: value` pairs from imported front matter that no other field takes.
    Meta,
    /// Globs, from the repository's root.
    Path,
    Tag,
    /// A field that a later version wrote. It may have any number of values.
    #[strum(disabled)]
    Unknown(&'static str),
}

impl Field {
    pub fn is_list(self) -> bool {
        use Field::*;
        matches!(self, InsteadOf | Doing | Done | Next | Question | Fact | File | Tool | Meta | Path | Tag | Unknown(_))
    }

    /// Whether an item of this kind may be given the field.
    pub fn belongs_to(self, kind: Kind) -> bool {
        use Field::*;
        let own: &[Field] = match kind {
            Kind::Decision => &[Why, InsteadOf],
            Kind::Trap => &[Type, Symptom, Cause, Confidence, Fix, Evidence, Error],
            Kind::Handoff => &[Scope, DoneWhen, Next, Question],
            Kind::Record => &[Summary, Doing, Done, Next, Tests, Prod, Range, File],
            Kind::Rule => &[Why, Evidence, Tool, Command, Input, Deny],
            _ => &[Why],
        };
        matches!(self, Title | Revisit | Body | Meta | Path | Tag) || own.contains(&self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Field::Unknown(name) => name,
            known => known.into(),
        }
    }

    /// The field that is stored under this name, known or not.
    pub fn stored_as(name: &str) -> Option<Self> {
        name.parse().ok().or_else(|| unknown::intern(name).map(Field::Unknown))
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Field {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::stored_as(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("not a field"))
    }
}

/// In a revision, a field with no value clears the target's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content(pub(super) BTreeMap<Field, Vec<String>>);

impl Content {
    pub fn get(&self, field: Field) -> Option<&str> {
        self.all(field).first().map(String::as_str)
    }

    pub fn all(&self, field: Field) -> &[String] {
        self.0.get(&field).map_or(&[], Vec::as_slice)
    }

    pub fn fields(&self) -> impl Iterator<Item = (Field, &[String])> {
        self.0.iter().map(|(&field, values)| (field, values.as_slice()))
    }

    /// Every value, with its field.
    pub fn values(&self) -> impl Iterator<Item = (Field, &str)> {
        self.fields().flat_map(|(field, values)| values.iter().map(move |value| (field, value.as_str())))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a value, with Unix line ends and no space around it. A blank one is dropped.
    pub fn push(&mut self, field: Field, value: impl AsRef<str>) {
        let value = value.as_ref().trim();
        if !value.is_empty() {
            self.0.entry(field).or_default().push(value.replace("\r\n", "\n"));
        }
    }

    /// Replaces a field's values. With none, the field is gone.
    pub fn set<V: AsRef<str>>(&mut self, field: Field, values: impl IntoIterator<Item = V>) {
        self.0.remove(&field);
        values.into_iter().for_each(|value| self.push(field, value));
    }

    /// [`Self::set`], for building: it takes an `Option` or a list.
    pub fn with<V: AsRef<str>>(mut self, field: Field, values: impl IntoIterator<Item = V>) -> Self {
        self.set(field, values);
        self
    }

    /// Marks a field, in a revision, to be cleared.
    pub fn clear(&mut self, field: Field) {
        self.0.insert(field, Vec::new());
    }

    pub fn apply(&mut self, revision: &Content) {
        self.0.extend(revision.0.clone());
        self.0.retain(|_, values| !values.is_empty());
    }

    /// The revision that turns this into `wanted`; empty if they are the same.
    pub fn revision_to(&self, wanted: &Content) -> Content {
        let differing = self.0.keys().chain(wanted.0.keys()).filter(|&&field| self.all(field) != wanted.all(field));
        Content(differing.map(|&field| (field, wanted.all(field).to_vec())).collect())
    }

    pub fn health(&self) -> Option<Health> {
        self.get(Field::Health)?.parse().ok()
    }

    pub fn confidence(&self) -> Confidence {
        self.get(Field::Confidence).and_then(|word| word.parse().ok()).unwrap_or_default()
    }

    /// The first hundred names in `[[double brackets]]`, once each.
    pub fn links(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for after in self.values().flat_map(|(_, text)| text.split("[[").skip(1)) {
            let name = after.split_once("]]").map(|(name, _)| name.trim());
            names.extend(name.filter(|name| !name.is_empty() && !name.contains('\n') && !names.contains(name)));
            if names.len() == 100 {
                break;
            }
        }
        names
    }
}

/// For `--json`: a list field is an array, any other a string. Unknown fields go under `unknown`, where their names
/// cannot clash with ours.
impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serde_json::json!({});
        for (field, values) in self.fields() {
            let value = if field.is_list() { values.into() } else { values.join("\n\n").into() };
            match field {
                Field::Unknown(name) => object["unknown"][name] = value,
                known => object[known.name().replace('-', "_")] = value,
            }
        }
        object.serialize(serializer)
    }
}
