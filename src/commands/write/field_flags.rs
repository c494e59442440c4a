//! Command-line flags that are built from the table of fields in [`crate::entry::schema`].

use std::marker::PhantomData;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::input::given;
use crate::entry::schema::Values;
use crate::entry::{Content, Field, Kind};

/// Names a kind in a type, because clap builds a command's flags from types alone.
pub(crate) trait KindMarker {
    const KIND: Kind;
}

/// Flatten this into a command's arguments to get a flag for each field of `K` that the table gives one.
pub(crate) struct FieldFlags<K> {
    /// The fields whose flags were given.
    pub content: Content,
    kind: PhantomData<K>,
}

pub(crate) enum Decision {}

impl KindMarker for Decision {
    const KIND: Kind = Kind::Decision;
}

pub(crate) enum Record {}

impl KindMarker for Record {
    const KIND: Kind = Kind::Record;
}

pub(crate) enum Trap {}

impl KindMarker for Trap {
    const KIND: Kind = Kind::Trap;
}

pub(crate) enum Handoff {}

impl KindMarker for Handoff {
    const KIND: Kind = Kind::Handoff;
}

fn flag(field: Field) -> Arg {
    let spec = field.spec();
    let flag = Arg::new(field.public_name()).long(field.public_name());
    let flag = match spec.is_list {
        true => flag.action(ArgAction::Append).help(format!("{}; may be given again", spec.help)),
        false => flag.help(spec.help),
    };
    match spec.values {
        Values::Text if field == Field::Commands => flag.value_name("PREFIX"),
        Values::Text => flag.value_name("TEXT").allow_hyphen_values(true),
        Values::Regex => flag.value_name("REGEX").allow_hyphen_values(true),
        Values::Glob => flag.value_name("GLOB"),
        // clap borrows the name for the life of the process.
        Values::OneOf(words) => {
            flag.value_name(&*field.name().to_uppercase().leak()).value_parser(PossibleValuesParser::new(words))
        }
    }
}

impl<K: KindMarker> clap::Args for FieldFlags<K> {
    /// A flag that the command already has is skipped, since `revise` takes the flags of several kinds.
    fn augment_args(command: Command) -> Command {
        K::KIND.fields_where(|it| it.has_flag).into_iter().fold(command, |command, field| {
            let is_defined = command.get_arguments().any(|arg| arg.get_id() == field.public_name());
            if is_defined { command } else { command.arg(flag(field)) }
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<K: KindMarker> clap::FromArgMatches for FieldFlags<K> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values =
            |field: Field| matches.get_many::<String>(field.public_name()).into_iter().flatten().cloned().collect();
        let fields = K::KIND.fields_where(|it| it.has_flag);
        Ok(Self { content: given(fields.into_iter().map(|field| (field, values(field)))), kind: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
