use super::input::{Common, given, one};
use crate::commands::{Context, Outcome};
use crate::entry::{Confidence, Field, Kind, TrapType};

/// Write down something that bit, and will bite again
///
/// Without --path, the trap is about the tracked files that its text names.
#[derive(clap::Args)]
pub struct Args {
    /// A short name, by which [[links]] and commands can call it
    #[arg(allow_hyphen_values = true, value_parser = super::input::text)]
    name: Option<String>,
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[group(id = "trap")]
pub struct Fields {
    /// What was seen; put the error's own words in `backticks`
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    symptom: Option<String>,
    /// The root cause
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    cause: Option<String>,
    /// The remedy; shown as a workaround until the cause is confirmed
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    fix: Option<String>,
    /// What shows the cause
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    evidence: Option<String>,
    /// How sure the cause is; a new trap's is suspected
    #[arg(long)]
    confidence: Option<Confidence>,
    /// What sort of trap it is
    #[arg(long = "type", value_name = "TYPE")]
    sort: Option<TrapType>,
    /// A pattern for the output of a command that hits it
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    error: Option<String>,
}

impl Fields {
    pub fn flags(self) -> [(Field, Vec<String>); 7] {
        [
            (Field::Symptom, one(self.symptom)),
            (Field::Cause, one(self.cause)),
            (Field::Fix, one(self.fix)),
            (Field::Evidence, one(self.evidence)),
            (Field::Confidence, one(self.confidence)),
            (Field::Type, one(self.sort)),
            (Field::Error, one(self.error)),
        ]
    }
}

pub fn run(args: Args, context: &Context) -> Outcome {
    args.common.write(
        context,
        Kind::Trap,
        given(args.fields.flags().into_iter().chain([(Field::Title, one(args.name))])),
    )
}
