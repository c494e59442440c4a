//! The command line. Each subcommand has a file that takes its arguments, calls the library and prints the result.

mod context;
mod dispatch;
mod fly;
mod guard;
mod help;
mod outcome;
mod output;
mod read;
mod recall;
mod review;
mod setup;
mod share;
mod tools;
mod write;

pub(crate) use self::context::Context;
pub use self::dispatch::{cli, main};
pub use self::help::GROUPS;
use self::outcome::exit;
pub(crate) use self::outcome::{DONE, Outcome};
