//! Reads architecture decision records in the Nygard, MADR and log4brains forms.

mod outline;
mod parse;
mod status;
mod vocabulary;

pub use parse::{DecisionRecord, may_be_record, number_in_name, parse};
pub use status::RecordName;
pub use vocabulary::RecordStatus;
