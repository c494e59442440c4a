use crate::commands::{Context, Outcome};

/// Take an entry out of force; it stays in the log
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
pub struct Target {
    /// Any unique prefix of the id, or a trap's name
    pub id: String,
    /// The reason
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub why: Option<String>,
    /// Anchor the change to this commit in place of HEAD
    #[arg(long, value_name = "REV")]
    pub at: Option<String>,
}

pub fn run(Args { target }: Args, context: &Context) -> Outcome {
    context.wrote(
        "Retired",
        &context.recorder()?.writer().retire(&target.id, target.why.as_deref(), target.at.as_deref())?,
    )
}
