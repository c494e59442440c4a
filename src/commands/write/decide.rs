use super::input::{Common, given, one};
use crate::commands::{Context, Outcome};
use crate::entry::{Field, Kind};

/// Write down a choice that closed off other options
#[derive(clap::Args)]
pub struct Args {
    /// What was decided
    #[arg(allow_hyphen_values = true, value_parser = super::input::text)]
    what: Option<String>,
    /// The reason
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,
    /// An option that was turned down; may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instead_of: Vec<String>,
    #[command(flatten)]
    common: Common,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let flags = [(Field::Title, one(args.what)), (Field::Why, one(args.why)), (Field::InsteadOf, args.instead_of)];
    args.common.write(context, Kind::Decision, given(flags))
}
