//! What is known about command-line programs, as data: their options, which other commands they run, which files they
//! write and what they risk. Users add rows with the `flightwake.tariff` setting.

mod arguments;
mod parse;
mod pattern;
mod row;
mod table;
mod tool;

pub use arguments::Arguments;
pub use pattern::wildcard;
pub use row::{Directive, Risk};
pub use table::CommandTable;
pub use tool::{Effects, Tool};
