use serde_json::json;

use crate::commands::output::Sink;
use crate::commands::{Context, DONE, Outcome};
use crate::entry::text::one_line;
use crate::flight::guards::carbon::{Carbon, Carbons};

/// List, show or restore the copies kept of drafts
///
/// In cruise, an untracked file is copied before the agent overwrites it.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the copies, the newest first
    List,
    /// Print a copy's bytes
    Show {
        /// A prefix of its id, or a path for that file's newest copy
        id: String,
    },
    /// Put a copy back, keeping a copy of what it replaces
    Restore {
        /// A prefix of its id, or a path for that file's newest copy
        id: String,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let repo = context.repo()?;
    let carbons = Carbons::of(&repo);
    match args.action.unwrap_or(Action::List) {
        Action::List => {
            let copies = carbons.list();
            if copies.is_empty() {
                context.notice("No copies. They are kept in cruise: `git flightwake mode cruise`.");
            }
            context.page(|| &copies, || copies.iter().map(line).collect())
        }
        Action::Show { id } => {
            let copy = carbons.find(&id)?;
            let bytes = carbons.bytes(&copy)?;
            if context.json {
                return context.show(
                    || json!({"id": copy.id, "path": copy.path, "text": str::from_utf8(&bytes).ok()}),
                    String::new,
                );
            }
            // Colour is forced on so that nothing is stripped from the bytes.
            Sink::open(None, Some(clap::ColorChoice::Always), false).finish(&bytes).and(DONE)
        }
        Action::Restore { id } => {
            let copy = carbons.find(&id)?;
            let replaced = carbons.restore(&copy)?.map(|replaced| replaced.id);
            let kept = replaced.as_ref().map_or(String::new(), |id| format!(" What was there is kept as {id}."));
            context.show(
                || json!({"id": copy.id, "path": copy.path, "replaced": replaced}),
                || format!("Restored {}.{kept}\n", one_line(&copy.path)),
            )
        }
    }
}

fn line(copy: &Carbon) -> String {
    let at = copy.at.with_timezone(&chrono::Local).format("%Y-%m-%d %H:%M");
    format!("{} {at} {:>9} {}\n", copy.id, copy.bytes, one_line(&copy.path))
}
