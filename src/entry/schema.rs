//! The one table of fields, and of the fields that each kind of item has.
//!
//! Validation, the writing commands' flags, the editor's form, Markdown and the MCP tools are all derived from it. To
//! add a field, add a variant to [`Field`], describe it in [`Field::spec`], and list it in [`Kind::fields`].

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{EnumIter, EnumString, IntoStaticStr, VariantNames};

use super::kind::Kind;
use super::unknown;
use super::values::{Confidence, Health, TrapType};

/// A named part of an entry's content. Fields are stored and shown in this order, and a flag has its field's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Field {
    /// A decision's or discard's subject, a trap's name, a fact's or rule's text, a record's first line.
    Title,
    /// A record's summary.
    Summary,
    /// What was decided, where the title only names the subject.
    Choice,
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
    /// The beginnings of the commands at which a trap is shown. A rule has one pattern, [`Field::Command`].
    Commands,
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
    /// The path of the decision record that an entry was imported from.
    Source,
    /// Why a decision is not in force yet. An item that has this field is proposed.
    Pending,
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
    /// What is true of the field in every kind that has it.
    pub fn spec(self) -> FieldSpec {
        use Field::*;
        let (text, list) = (FieldSpec::text, FieldSpec::list);
        let one_of = |words, help| text(help).values(Values::OneOf(words));
        match self {
            Title => text("The subject, name or text"),
            Summary => text("The summary"),
            Choice => text("What was decided, where the title only names the subject"),
            Why => text("The reason"),
            InsteadOf => list("An option that was turned down"),
            Revisit => text("What would make it worth looking at again"),
            Type => one_of(TrapType::VARIANTS, "What sort of trap it is"),
            Symptom => text("What was seen; put the error's own words in `backticks`"),
            Cause => text("The root cause"),
            Confidence => one_of(self::Confidence::VARIANTS, "How sure the cause is; a new trap's is suspected"),
            Fix => text("The remedy; shown as a workaround until the cause is confirmed"),
            Evidence => text("What shows the cause"),
            Error => text("A pattern for the output of a command that hits it").values(Values::Regex),
            Commands => list("The start of a command at which to show it; a constraint holds that command once"),
            Scope => text("What the work is, and what it is not"),
            DoneWhen => text("What can be observed once it is done"),
            State => text("Where we are"),
            Health => one_of(self::Health::VARIANTS, "How the project stands; green needs evidence"),
            Doing => list("An open item of work"),
            Done => list("An item of work that is finished"),
            Next => list("The next step"),
            Question => list("An open question"),
            Fact => list("A standing fact").label("standing"),
            Tests => text("Stated evidence"),
            Verify => text("The command that was run as evidence"),
            Output => text("The last lines of that command's output"),
            Prod => text("What was changed in production").key("prod_changes"),
            Range => text("The commits that a record is about"),
            File => list("A file that those commits changed").key("files"),
            Tool => list("A tool that the detector watches").key("tools"),
            Command => text("A pattern for a command that would run"),
            Input => text("A pattern for a tool's input"),
            Deny => text("Deny a match in an unattended flight"),
            Source => text("The decision record that it was imported from"),
            Pending => text("Why it is not in force yet"),
            Body => text("Notes that belong to no other field"),
            Meta => list("A key and value from imported front matter"),
            Path => list("Files that it is about").values(Values::Glob).key("paths"),
            Tag => list("A tag").key("tags"),
            Unknown(_) => list("A field that a later version wrote"),
        }
    }
}

impl Kind {
    /// The fields that this kind gives a meaning to, in the order of its Markdown and its flags.
    pub fn fields(self) -> Vec<KindField> {
        use Field::*;
        let has = KindField::new;
        let paths = has(Path).argument("paths");
        let subject = has(Title).required().in_form().column();
        let why = has(Why).required().in_form().column().labelled().argument("why");
        let notes = has(Body).labelled();
        match self {
            Kind::Decision => vec![
                subject.argument("what"),
                why.flag(),
                has(InsteadOf).in_form().labelled().flag().argument("instead_of"),
                has(Revisit).in_form().column().labelled(),
                has(Choice),
                has(Source),
                has(Pending),
                notes,
                paths,
            ],
            Kind::Discard => {
                vec![subject.argument("what"), why, has(Choice), has(Source), notes, paths]
            }
            Kind::Fact => vec![subject, has(Why).labelled(), notes],
            Kind::Rule => vec![subject, why, notes, has(Evidence), has(Tool), has(Command), has(Input), has(Deny)],
            Kind::Trap => vec![
                has(Title).required().in_form().argument("name"),
                has(Symptom).required().in_form().labelled().flag().argument("symptom"),
                has(Cause).required().in_form().labelled().flag().argument("cause"),
                has(Fix).in_form().labelled().flag().argument("fix"),
                has(Evidence).in_form().labelled().flag(),
                has(Confidence).in_form().flag().argument("confidence"),
                has(Type).flag(),
                has(Error).flag(),
                has(Commands).flag(),
                notes,
                paths,
            ],
            Kind::Handoff => vec![
                has(Scope).required().in_form().section().flag().argument("scope"),
                has(DoneWhen).required().in_form().labelled().flag().argument("done_when"),
                has(State).section().not_revisable(),
                has(Body).section(),
                has(Next).required().in_form().section().flag().argument("next"),
                has(Question).in_form().section().flag().argument("questions"),
            ],
            Kind::Record => vec![
                has(Title).required().in_form().argument("summary"),
                has(Summary).in_form().labelled().flag(),
                notes,
                has(Health).in_form().not_revisable(),
                has(State).in_form().section().not_revisable(),
                has(Doing).in_form().section(),
                has(Done).in_form().section(),
                has(Next).in_form().section(),
                has(Tests).in_form().flag(),
                has(Prod).flag().argument("prod"),
                has(Range),
                has(File),
            ],
            // A STATE is never revised: a later one replaces it.
            Kind::State => vec![
                has(Health).in_form(),
                has(Tests).in_form(),
                has(State).in_form().section(),
                has(Doing).in_form().section(),
                has(Done).section(),
                has(Next).in_form().section(),
                has(Fact).in_form().section(),
                has(Body).section(),
            ],
            _ => vec![has(Title).in_form().column(), has(Why).in_form().column().labelled(), notes],
        }
    }

    /// Those of [`Self::fields`] that pass `test`.
    pub fn fields_where(self, test: impl Fn(&KindField) -> bool) -> Vec<Field> {
        self.fields().into_iter().filter(test).map(|it| it.field).collect()
    }

    /// The fields that an item of this kind cannot do without.
    pub fn required_fields(self) -> Vec<Field> {
        self.fields_where(|it| it.is_required)
    }
}

/// Fields that an item of any kind may have, whether or not [`Kind::fields`] lists them.
const IN_EVERY_KIND: [Field; 6] = [Field::Title, Field::Revisit, Field::Body, Field::Meta, Field::Path, Field::Tag];

impl Field {
    pub fn is_list(self) -> bool {
        self.spec().is_list
    }

    /// The words that the field is limited to, if it is.
    pub fn choices(self) -> Option<&'static [&'static str]> {
        if let Values::OneOf(words) = self.spec().values { Some(words) } else { None }
    }

    /// Whether a writer may set this field on an item of this kind.
    pub fn belongs_to(self, kind: Kind) -> bool {
        IN_EVERY_KIND.contains(&self) || kind.fields_where(|it| it.is_revisable).contains(&self)
    }

    /// The name under which the field is stored.
    pub fn name(self) -> &'static str {
        match self {
            Field::Unknown(name) => name,
            known => known.into(),
        }
    }

    /// The name of the field's flag, and of its key in JSON.
    pub fn public_name(self) -> &'static str {
        if self == Field::Commands { "command" } else { self.name() }
    }

    /// The key of the field's Markdown label in `templates/*/export.txt`.
    pub fn label_key(self) -> &'static str {
        self.spec().label_key.unwrap_or(self.name())
    }

    /// The field that is stored under this name, known or not.
    pub fn stored_as(name: &str) -> Option<Self> {
        name.parse().ok().or_else(|| unknown::intern(name).map(Field::Unknown))
    }
}

/// A row of [`Field::spec`].
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    /// One line that says what to put in the field. For a list, it describes one value.
    pub help: &'static str,
    pub is_list: bool,
    pub values: Values,
    /// Its key in front matter, where that is not its name.
    pub front_matter_key: Option<&'static str>,
    label_key: Option<&'static str>,
}

/// The values that a field accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Values {
    Text,
    OneOf(&'static [&'static str]),
    Regex,
    Glob,
}

impl FieldSpec {
    fn text(help: &'static str) -> Self {
        Self { help, is_list: false, values: Values::Text, front_matter_key: None, label_key: None }
    }

    fn list(help: &'static str) -> Self {
        Self { is_list: true, ..Self::text(help) }
    }

    fn values(self, values: Values) -> Self {
        Self { values, ..self }
    }

    fn key(self, key: &'static str) -> Self {
        Self { front_matter_key: Some(key), ..self }
    }

    fn label(self, key: &'static str) -> Self {
        Self { label_key: Some(key), ..self }
    }
}

/// A row of [`Kind::fields`]: how one kind uses one field.
#[derive(Clone, Copy, Debug)]
pub struct KindField {
    pub field: Field,
    pub is_required: bool,
    /// False for a field that the kind's Markdown has a place for, but that `revise` refuses.
    pub is_revisable: bool,
    /// The editor's form shows it even when it is empty.
    pub is_in_form: bool,
    /// The kind's Markdown table always has a column for it.
    pub is_column: bool,
    /// How it appears in the body of a Markdown document. With none, it goes in the front matter.
    pub placement: Option<Placement>,
    /// Its command-line flag is built from this table. Other flags are declared by their command.
    pub has_flag: bool,
    /// The name of the MCP argument that sets it.
    pub argument: Option<&'static str>,
}

/// How a field appears in the body of a Markdown document.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// `**Label**: text`
    Label,
    /// A heading, with text or a list under it.
    Section,
}

impl KindField {
    fn new(field: Field) -> Self {
        Self {
            field,
            is_required: false,
            is_revisable: true,
            is_in_form: false,
            is_column: false,
            placement: None,
            has_flag: false,
            argument: None,
        }
    }

    fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    fn not_revisable(self) -> Self {
        Self { is_revisable: false, ..self }
    }

    fn in_form(self) -> Self {
        Self { is_in_form: true, ..self }
    }

    fn column(self) -> Self {
        Self { is_column: true, ..self }
    }

    fn labelled(self) -> Self {
        Self { placement: Some(Placement::Label), ..self }
    }

    fn section(self) -> Self {
        Self { placement: Some(Placement::Section), ..self }
    }

    fn flag(self) -> Self {
        Self { has_flag: true, ..self }
    }

    fn argument(self, name: &'static str) -> Self {
        Self { argument: Some(name), ..self }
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
