use super::retire::Target;
use crate::commands::{Context, Outcome};

/// Bring back a retired or superseded entry
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
}

pub fn run(Args { target }: Args, context: &Context) -> Outcome {
    context.wrote(
        "Restored",
        &context.recorder()?.writer().restore(&target.id, target.why.as_deref(), target.at.as_deref())?,
    )
}
