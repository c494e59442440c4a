use crate::commands::{Context, Outcome};

/// Take an entry out of force; it stays in the log
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Retire a trap only where this commit, which fixed its cause, is in history
    #[arg(long)]
    fixed: bool,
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

pub fn run(Args { target, fixed }: Args, context: &Context) -> Outcome {
    let recorder = context.recorder()?;
    let (writer, why, at) = (recorder.writer(), target.why.as_deref(), target.at.as_deref());
    let written = if fixed { writer.retire_fixed(&target.id, why, at) } else { writer.retire(&target.id, why, at) };
    context.wrote("Retired", &written?)
}
