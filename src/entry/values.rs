//! The fields that take one of a few words.

use serde::Serialize;
use strum::{Display, EnumString, VariantNames};

/// Ordered from best to worst.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, EnumString, VariantNames, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Health {
    Green,
    Yellow,
    Red,
}

/// How sure a trap's cause is.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames, clap::ValueEnum,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Confidence {
    #[default]
    Suspected,
    Probable,
    Confirmed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames, clap::ValueEnum)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum TrapType {
    #[default]
    Trap,
    Gotcha,
    Constraint,
}
