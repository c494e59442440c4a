use std::path::PathBuf;

use crate::commands::{Context, Outcome};
use crate::recorder::exchange;

/// How many notices are printed; `--json` has them all.
const NOTICES_SHOWN: usize = 50;

/// Read a folder of decision records or of flightwake's Markdown, or edits to an export
///
/// It adds only what the log has never heard, so it is safe to run again, and it changes no file.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder [default: .flightwake at the root]
    dir: Option<PathBuf>,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let recorder = context.recorder()?;
    let imported =
        recorder.importer().import(&args.dir.map_or_else(|| exchange::default_folder(recorder.repo()), Ok)?)?;
    crate::recall::entry_index::prepare(context.repo()?);
    imported.notices.iter().take(NOTICES_SHOWN).for_each(|notice| context.notice(notice.to_string()));
    if imported.notices.len() > NOTICES_SHOWN {
        context.notice(format!("and {} more like these", imported.notices.len() - NOTICES_SHOWN));
    }
    if imported.outdated > 0 {
        let count = imported.outdated;
        context.notice(format!(
            "The log has moved on from {count} of these entries; `git flightwake export` updates them."
        ));
    }
    context.show(|| &imported, || format!("{imported}\n"))
}
