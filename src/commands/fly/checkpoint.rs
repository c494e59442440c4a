use std::path::PathBuf;

use serde_json::json;

use crate::commands::{Context, DONE, Outcome};
use crate::error::Error;
use crate::flight::checkpoint::Checkpoints;
use crate::flight::checkpoint::format::{self, Since};
use crate::flight::compaction;
use crate::flight::journal::Amendment;
use crate::hosts::HostId;
use crate::messages::Lang;

/// Save where this session stands, or list and restore such saves
///
/// With no arguments it saves a draft made from the flight. A flag replaces its own field, and an empty value clears
/// it. Checkpoints stay in this clone, 20 for each worktree.
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// The flight; by default this session's own
    #[arg(long, value_name = "ID", global = true)]
    flight: Option<String>,
    #[command(flatten)]
    save: Save,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Save a checkpoint (the default)
    Save(Box<Save>),
    /// List this worktree's checkpoints; 0 is the newest
    List,
    /// Print a checkpoint, and what has changed in git since
    Restore {
        /// Its number in the list; by default this session's newest, or else the newest
        n: Option<usize>,
    },
    /// What the compaction plugin asks
    #[command(hide = true)]
    Compaction { question: Question },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Question {
    Ready,
    Due,
}

#[derive(clap::Args, Default, PartialEq)]
struct Save {
    /// What the work is
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    task: Option<String>,
    /// The current step
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    step: Option<String>,
    /// A finished step; may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    done: Option<Vec<String>>,
    /// A step still to do; may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pending: Option<Vec<String>>,
    /// A file in play; may be given again
    #[arg(long, value_name = "PATH")]
    file: Option<Vec<String>>,
    /// Something to beware of; may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    warning: Option<Vec<String>>,
    /// Something that whoever goes on must know or read; may be given again
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<Vec<String>>,
    /// A note to whoever goes on
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    handoff: Option<String>,
    /// Draft from this transcript, for a session whose hooks did not run
    #[arg(long, value_name = "FILE", requires = "host")]
    transcript: Option<PathBuf>,
    /// The host that wrote the transcript
    #[arg(long, requires = "transcript")]
    host: Option<HostId>,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    let repo = context.repo()?;
    let lang = Lang::of(&repo);
    let checkpoints = Checkpoints::open(&repo, args.flight.as_deref())?;
    match args.action {
        None => save(args.save, checkpoints, lang, context),
        Some(_) if args.save != Save::default() => {
            Err(Error::usage("a checkpoint's fields go after `save`")
                .hint("git flightwake checkpoint save --task TEXT"))
        }
        Some(Action::Save(fields)) => save(*fields, checkpoints, lang, context),
        Some(Action::List) => {
            let saved = checkpoints.list();
            context.show(|| &saved, || format::listed(&repo, &saved, lang) + "\n")
        }
        Some(Action::Restore { n }) => {
            let checkpoint = checkpoints.restore(n)?;
            let since = Since::of(&repo, &checkpoint);
            let mut data = json!(checkpoint);
            data["since"] = json!(since);
            context.show(|| data, || format::restored(&checkpoint, &since, lang) + "\n")
        }
        Some(Action::Compaction { question: Question::Ready }) => {
            compaction::ready(&mut checkpoints.flight()?).and(DONE)
        }
        Some(Action::Compaction { question: Question::Due }) => {
            context.print(&compaction::due(&mut checkpoints.flight()?, lang)?.unwrap_or_default())
        }
    }
}

fn save(fields: Save, checkpoints: Checkpoints<'_>, lang: Lang, context: &Context) -> Outcome {
    let checkpoints =
        if fields.transcript.is_some() { checkpoints } else { checkpoints.or_only_flight(fields != Save::default()) };
    let Save { task, step, done, pending, file: files, warning: warnings, context: needed, handoff, transcript, host } =
        fields;
    let mut flight = checkpoints.flight()?;
    if let Some((host, transcript)) = host.zip(transcript) {
        checkpoints.draft_from(&mut flight, host, &transcript)?;
    }
    let given = Amendment { task, step, done, pending, files, warnings, context: needed, handoff };
    let checkpoint = checkpoints.save(&mut flight, given)?;
    let mut data = json!(checkpoint);
    data["context_percent"] = flight.state.fill().into();
    context.show(|| data, || format::saved(&checkpoint, flight.state.fill(), lang) + "\n")
}
