//! Reads architecture decision records in the Nygard, MADR and log4brains forms.

mod outline;
mod parse;
mod status;
mod vocabulary;

pub(crate) use parse::{DecisionRecord, may_be_record, number_in_name, parse};
pub(crate) use status::RecordName;
pub(crate) use vocabulary::RecordStatus;
