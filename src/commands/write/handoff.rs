use super::field_flags::{FieldFlags, Handoff};
use super::input::Common;
use crate::commands::{Context, Outcome};
use crate::entry::{Content, Kind};
use crate::flight::wrap_up;

/// Hand unfinished work to a later session
///
/// It stays in the brief until `record --done ID` closes it. Inside an agent's session, the pending steps, finished
/// steps, files and observed tests are drafted from the flight.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    fields: FieldFlags<Handoff>,
    #[command(flatten)]
    common: Common,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let write = |draft| wrap_up::handoff(&context.recorder()?, None, draft);
    let wrapped_up = args.common.gather(context, Kind::Handoff, Content::default(), args.fields.content, write)?;
    super::record::announce(&wrapped_up, context)
}
