use super::retire::Change;
use crate::commands::{Context, Outcome};

/// Bring back a retired or superseded entry
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Any unique prefix of the id, or a trap's name
    id: String,
    #[command(flatten)]
    change: Change,
}

pub(crate) fn run(Args { id, change }: Args, context: &Context) -> Outcome {
    context.wrote("Restored", &context.recorder()?.writer().restore(&id, change.why.as_deref(), change.at.as_deref())?)
}
