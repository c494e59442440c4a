use super::input::{Common, given, one};
use crate::commands::{Context, Outcome};
use crate::entry::{Field, Kind};

/// Write down an idea that was dropped on purpose
#[derive(clap::Args)]
pub(crate) struct Args {
    /// What was tried or considered
    #[arg(allow_hyphen_values = true, value_parser = super::input::text)]
    idea: Option<String>,
    /// Why it was dropped
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    why: Option<String>,
    #[command(flatten)]
    common: Common,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    args.common.write(context, Kind::Discard, given([(Field::Title, one(args.idea)), (Field::Why, one(args.why))]))
}
