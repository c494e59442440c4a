use super::input::{Common, given, one};
use crate::commands::{Context, Outcome};
use crate::entry::{Field, Kind};

/// Hand unfinished work to a later session
///
/// It stays in the brief until `record --done ID` closes it.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[group(id = "handoff")]
pub struct Fields {
    /// What the work is, and what it is not
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    scope: Option<String>,
    /// What can be observed once it is done
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    done_when: Option<String>,
    /// The next step; may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Vec<String>,
    /// An open question; may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    question: Vec<String>,
}

impl Fields {
    pub fn flags(self) -> [(Field, Vec<String>); 4] {
        [
            (Field::Scope, one(self.scope)),
            (Field::DoneWhen, one(self.done_when)),
            (Field::Next, self.next),
            (Field::Question, self.question),
        ]
    }
}

pub fn run(args: Args, context: &Context) -> Outcome {
    args.common.write(context, Kind::Handoff, given(args.fields.flags()))
}
