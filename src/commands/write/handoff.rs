use super::input::{Common, given, one};
use crate::commands::{Context, Outcome};
use crate::entry::{Content, Field, Kind};
use crate::flight::landing;

/// Hand unfinished work to a later session
///
/// It stays in the brief until `record --done ID` closes it. Inside an agent's session, the pending steps, finished
/// steps, files and observed tests are drafted from the flight.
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
    let write = |draft| landing::handoff(&context.recorder()?, None, draft);
    let landed = args.common.gather(context, Kind::Handoff, Content::default(), given(args.fields.flags()), write)?;
    super::record::announce(&landed, context)
}
